"""The words by which a page's furniture gives itself away, in class names and in text."""

import re
from enum import Enum
from functools import lru_cache

from opinion.extraction.layout import HIDING_STYLE, Box, Line


class Role(Enum):
    """What a box is for, going by its tag and names."""

    PLAIN = "plain"
    CONTENT = "content"
    TITLE = "title"
    CAPTION = "caption"
    COMMENTS = "comments"
    FURNITURE = "furniture"
    HIDDEN = "hidden"


ASIDE = (Role.COMMENTS, Role.FURNITURE, Role.HIDDEN)
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})

_TAG_ROLES = {
    **dict.fromkeys(["aside", "dialog", "footer", "marquee", "menu", "nav"], Role.FURNITURE),
    "figcaption": Role.CAPTION,
    "article": Role.CONTENT,
}
_HIDING_CLASSES = frozenset({"hidden", "hide", "d-none", "dn", "none", "visually-hidden", "sr-only"})
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
_MODIFIER = re.compile(r"(?<!\S)(?:has|with|no|is|tag|category|topic|format)[-_]\S+|\S+[-_](?:has|with|no)[-_]\S+")
_NAME_ROLES = {
    Role.COMMENTS: r"comment(?!ar)|pinglun|liuyan|disqus|\b(?:cmt|repl(?:y|ies)|discuss|pl)\b",
    Role.FURNITURE: (
        r"footer|copyright|sidebar|\brelat(?:e|ed)?\b|related|recommend|breadcrumb|newsletter|subscri(?:be|ption)|advert|sponsor|promo"
        r"|disclaimer|statement|mianze|shengming|xiangguan|tuijian|toolbar|pagination|popup|popover|tooltip|cookie|consent|qrcode"
        r"|outbrain|taboola|trending|popular|sharing|author (?:bio|info|box|desc|profile)|about author|read (?:more|next)"
        r"|\b(?:foot|side|share|social|nav|navbar|menu|crumbs?|ads?|gg|modal|dialog|login|signup|tags|bio|rank|ranking"
        r"|pager|ewm|qr|banquan|tools?|byline|teaser|gallery|slideshow|carousel|player|paywall|cta|vote|survey|poll|diaocha)\b"
    ),
    Role.CAPTION: r"caption|\bcredits?\b",
    Role.TITLE: r"title|headline|biaoti|\b(?:tit|bt|subject|h1)\b",
    Role.CONTENT: r"content|article|zhengwen|editor|\b(?:zoom|text|txt|body|entry|story|post|detail|zw|nr)\b",
}
_NAME_PATTERNS = {role: re.compile(pattern) for role, pattern in _NAME_ROLES.items()}

_SENTENCE = re.compile(r"[。，！？；]|[一-龥][,;!?]|[a-z)\d][.!?][\"”’')]?(?: [A-Z“\"]|$)|[a-z], [a-z]")
_LEGAL = re.compile(
    r"版[权權]所有|版[权權][均都]?[归歸属屬]|免[责責][声聲申]明|版[权權](?:[声聲申]明|与免责)|ICP[备證证]|公网安备|不得[转轉][载載]|[转轉][载載]请[注联]"
    r"|禁止[转轉复][载載制]|严禁转载|谢绝转载|[仅僅]代表(?:该|原)?(?:作者|网友|發言)|不代表本[网站網平]|不构成(?:任何)?投资建议|如有侵权|侵权请联系|凡本[网站]注明|文责自负"
    r"|网站标识码|[主承]办单位[：:].*(?:地址|承办|技术支持)|分辨率|本网站?(?:转载|无关|不承担)|信息存储空间|互联网新闻信息服务许可"
    r"|©|Copyright (?:\d|\(c)|All [Rr]ights [Rr]eserved|uses? cookies|may not be (?:published|reproduced)|affiliate links"
)
# A line that begins so says that the article is over.
_CLOSING = re.compile(
    r"\W{0,3}(?:(?:责任?编辑?|責任?編輯?|[编編][辑輯]|值班主任|[审審][核校]|校对|初审|一审|监制|[上下]一[篇条條则則]|[标標][签籤]|关键[词字]|關鍵[詞字]|分享[到至]"
    r"|(?:特别|郑重|重要|免责|版权)?[声申聲]明)\s?[：:|/｜】\]]|责任编辑|[上下]一[篇条]|打印本[页文]|关闭(?:窗口|本页)|扫一扫在手机|分享到|返回(?:顶部|列表)"
    r"|(?:(?:相[关關]|推[荐薦]|延伸|[热熱][门門点點]|精彩|更多|往期|最新)+(?:[阅閱][读讀]|新[闻聞]|文章|[报報][道導]|[链鏈連][接結]|推[荐薦]|[资資][讯訊]|回顾|稿件|专题|内容|排行|视频)"
    r"|猜你(?:喜欢|想看|感兴趣)|大家都在看|为[你您]推荐|(?i:related(?: \w+)?|more (?:from|on|stories)[\w ]{0,25}|you (?:may|might) (?:also )?like"
    r"|recommended(?: for you)?|read (?:next|more)|share(?: this(?: \w+)?)?|tags|about the author|most (?:read|popular)))\W{0,4}$)"
)
_COMMENTS_HEADING = re.compile(
    r"\W{0,2}(?:(?:网友|網友|读者|讀者|用户|最新|热门|全部|精彩|精选|发表|我要|文章)?(?:评论|評論|留言|跟[帖贴])(?:区|列表)?"
    r"|(?i:(?:\d+ |readers?'? |all |leave a )?(?:comments?|responses|reply)))[\W\d条]{0,10}$"
)
_CONTROL = re.compile(
    r"(?:[\W\d]|[上下前后後]一[页頁]|[首尾末][页頁]|[共第][\d\s]+[页頁]|当前|[余剩]下全文|(?:阅读|查看|展开|显示)(?:剩余)?(?:全文|全部|原文|更多)|全文阅读|在本页|本文导航"
    r"|分享|收藏|打印|关闭|字[号体]|[大中小]|举报|反馈|纠错|点赞|广告|廣告|(?:正在)?加载中?|正文|回复|[首抢]赞|引用|支持|反对|评论|赞|点击(?:图片)?进入下一页"
    r"|(?i:advert(?:isement)?|reply|quote|share|like|report|sponsored|loading|(?:story |article )?continues below|continue reading|next|previous|page|of)\b)++"
)
_LABEL = re.compile(
    r"(?:[来來稿]源|作者|[时時][间間]|日期|[浏瀏][览覽](?:次数|量)?|点击(?:数|量|次数)?|阅读(?:量|次数)?|字[号体號]|供稿|发布(?:人|者|机构)|索\s?引\s?号)\s?[：:]"
    r"|(?:19|20)\d\d[-/.年] ?\d\d?[-/.月] ?\d\d?日? ?\d\d?:\d\d|^(?:By|Published|Posted|Updated)\b"
)


def role_of(box: Box) -> Role:
    element = box.element
    style = element.get("style")
    if (style and HIDING_STYLE.search(style)) or element.get("hidden") is not None:
        return Role.HIDDEN
    if box.tag == "form" and box.end - box.start < 60 and any(i.get("type") == "radio" for i in element.iter("input")):
        return Role.FURNITURE  # A poll.
    return _named_role(box.tag, element.get("class"), element.get("id"))


@lru_cache(maxsize=4096)
def _named_role(tag: str, classes: str | None, identifier: str | None) -> Role:
    by_tag = _TAG_ROLES.get(tag, Role.PLAIN)
    if by_tag is Role.FURNITURE or not (classes or identifier) or tag in ("body", "html"):
        return by_tag
    if classes and _HIDING_CLASSES.intersection(classes.split()) and ":" not in classes and "-block" not in classes:
        return Role.HIDDEN
    names = _MODIFIER.sub("", f"{classes or ''} {identifier or ''}")
    words = re.sub(r"[^a-z]+", " ", _WORD_START.sub(" ", names).lower())
    return next((role for role, pattern in _NAME_PATTERNS.items() if pattern.search(words)), by_tag)


def is_prose(line: Line) -> bool:
    return line.linked < 0.6 and line.size >= 8 and (line.size > 70 or _SENTENCE.search(line.text) is not None)


def is_story_link(line: Line) -> bool:
    """A link that reads like another page's headline."""
    return line.linked > 0.5 and line.size >= 7


def is_legal(line: Line) -> bool:
    return line.size < 320 and _LEGAL.search(line.text) is not None


def is_closing(line: Line) -> bool:
    return _CLOSING.match(line.text) is not None or is_comments_heading(line)


def is_comments_heading(line: Line) -> bool:
    return line.size < 14 and _COMMENTS_HEADING.match(line.text) is not None


def is_dateline(line: Line) -> bool:
    """The line of small print beside a headline: time, outlet, author, views."""
    return line.size < 90 and "。" not in line.text and _LABEL.search(line.text) is not None and "，" not in line.text


def is_control(line: Line) -> bool:
    """Nothing but the words of buttons and pagers."""
    return line.size < 60 and _CONTROL.fullmatch(line.text) is not None
