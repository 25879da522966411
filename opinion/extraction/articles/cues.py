"""What a line is, going by its words: prose, small print, a button, or the sign that an article is over."""

import re

from opinion.extraction.layout import Line

QUOTED = re.compile(r"[“\"「『‘《][^”\"」』’》]{0,200}[”\"」』’》]")

# A search is several times faster when its pattern opens with one set of characters, hence the looks behind.
_SENTENCE = re.compile(
    r"[。，！？；,;!?.](?:(?<=[。，！？；])|(?<=[一-龥][,;!?])"
    r"|(?<=[a-z)\d][.!?])[\"”’')]?(?: [A-Z“\"]|$)|(?<=[a-z],) [a-z])"
)
_LEGAL = re.compile(
    r"版[权權](?:所有|[均都]?[归歸属屬]|[声聲申]明|与免责)|免[责責][声聲申]明|ICP[备證证]|公网安备|网站标识码"
    r"|不得[转轉][载載]|转载请[注联]|轉載請|禁止[转轉复][载載制]|严禁转载|谢绝转载|凡本[网站]注明|文责自负"
    r"|仅代表(?:该|原)?(?:作者|网友)|僅代表|不代表本[网站網平]|不构成(?:任何)?投资建议|如有侵权|侵权请联系"
    r"|主办(?:单位)?[：:].*(?:承办|技术支持)[^：:]{0,4}[：:].*(?:地址|备)|建议使用.*(?:分辨率|浏览器)"
    r"|本网站?(?:转载|无关|不承担)|信息存储空间|互联网新闻信息服务许可|©|Copyright (?:\d|\(c)|All [Rr]ights [Rr]eserved"
    r"|uses? cookies|may not be (?:published|reproduced)|affiliate links|do(?:es)? not necessarily re(?:flect|present)"
)
_OWN_SITE = re.compile(r"本(?:站|网|網|平台|文|号|公众号|频道)")
_LIABILITY = re.compile(
    r"版权|著作权|转载|观点|立场|仅供参考|风险自担|联系|侵[权犯]|法律责任|核实|真实性|授权|权利人|不承担|保证|刊载"
)
# A line that begins so says that the article is over.
_SIGN_OFF = re.compile(
    r"\W{0,3}(?:(?:[责責]任?[编編][辑輯]?|[编編][辑輯]|值班主任|[审審][核校]|校对|[初一二三终]审|监制|[标標][签籤]"
    r"|[上下]一[篇条條则則]|关键[词字]|關鍵[詞字])\s?[：:|/｜】\]](?!.{8,}[。？]$)"
    r"|(?:特别|郑重|免责|版权|本[网站文])[声申聲]明\s?[：:】\]]"
    r"|责任编辑|[上下]一[篇条](?!\w*[，。])|打印本[页文]|关闭(?:窗口|本页)|扫一扫在手机|分享[到至]|返回(?:顶部|列表))"
)
_MORE_HEADING = re.compile(
    r"\W{0,3}(?:(?:相[关關]|推[荐薦]|延伸|[热熱][门門点點]|精彩|更多|往期|最新)+"
    r"(?:[阅閱][读讀]|新[闻聞]|文章|[报報][道導]|[链鏈連][接結]|推[荐薦]|[资資][讯訊]|回顾|稿件|专题|内容|排行|视频)"
    r"|猜你(?:喜欢|想看|感兴趣)|大家都在看|为[你您]推荐|(?:点击|阅读|新闻)?排行榜?|related(?: \w+)?|don.t miss"
    r"|more (?:from|on|stories)[\w ]{0,25}|you (?:may|might) (?:also )?like|recommended(?: for you)?|read (?:next|more)"
    r"|share(?: this(?: \w+)?)?|tags|about the author|most (?:read|popular))\W{0,4}",
    re.IGNORECASE,
)
_COMMENTS_HEADING = re.compile(
    r"\W{0,2}(?:(?:网友|網友|读者|讀者|用户|最新|热门|全部|精彩|精选|发表|我要|文章){0,2}(?:评论|評論|留言|跟[帖贴])"
    r"(?:区|列表)?|网友热议|(?:\d+ |readers?'? |all |leave a )?(?:comments?|responses|reply))[\W\d条]{0,10}",
    re.IGNORECASE,
)
_CONTROL = re.compile(
    r"(?:[\W\d]|[上下前后後]一[页頁]|[首尾末][页頁]|[共第][\d\s]+[页頁]|当前|[余剩]下全文|全文阅读|在本页|本文导航"
    r"|(?:点击)?(?:阅读|查看|展开|显示)(?:剩余)?(?:全文|全部|原文|更多)|分享|收藏|打印|关闭|字[号体]|[大中小]|举报|反馈"
    r"|纠错|[点首抢]?赞|广告|廣告|(?:正在)?加载中?|请稍[候后等]|正文|回复|引用|支持|反对|评论|跳?转到|页|未完|请翻"
    r"|下页|点击(?:图片)?(?:进入下一页|查看大图)"
    r"|(?:advert(?:isement)?|sponsored|loading|reply|quote|share|like|report|expand|next|previous|page|of"
    r"|(?:story |article )?continues below|continue reading)\b)++",
    re.IGNORECASE,
)
_LABEL = re.compile(
    r"(?:[来來稿]源|作者|[时時][间間]|日期|[浏瀏][览覽](?:次数|量)?|点击(?:数|量|次数)?|阅读(?:量|次数)?|字[号体號]|供稿"
    r"|发布(?:人|者|机构)|索\s?引\s?号)\s?[：:]|(?:19|20)\d\d[-/.年] ?\d\d?[-/.月] ?\d\d?日? ?\d\d?:\d\d"
)
_ENGLISH_LABELS = ("By ", "Published", "Posted", "Updated", "Last updated", "First published", "PUBLISHED")
_WHEN = re.compile(r"[\W\d一二三四五]{0,3}(?!发布|更新)\w{0,4}(?:时\s?间|日\s?期)[：:]|(?:Date|When|Time): ")
_WHERE = re.compile(r".{0,7}(?:地\s?[点址]|主讲|对象|范围|区域|报告人)|(?:Venue|Where|Location): ")


def is_prose(line: Line) -> bool:
    return line.linked < 0.6 and line.size >= 8 and (line.size > 70 or _SENTENCE.search(line.text) is not None)


def is_story_link(line: Line) -> bool:
    """A link long enough to be another page's headline."""
    return line.linked > 0.5 and line.size >= 7


def is_legal(line: Line) -> bool:
    """A copyright notice or disclaimer, and not a story that quotes one."""
    if line.size > 320:
        return False
    if _LEGAL.search(line.text):
        return _LEGAL.search(QUOTED.sub("", line.text)) is not None
    return bool("本" in line.text and _OWN_SITE.search(line.text)) and len(set(_LIABILITY.findall(line.text))) > 2


def is_closing(line: Line) -> bool:
    if _SIGN_OFF.match(line.text):
        return True
    return line.size < 16 and (_MORE_HEADING.fullmatch(line.text) is not None or is_comments_heading(line))


def is_comments_heading(line: Line) -> bool:
    return line.size < 14 and _COMMENTS_HEADING.fullmatch(line.text) is not None


def is_control(line: Line) -> bool:
    """Nothing but the words of buttons and pagers."""
    return line.size < 60 and _CONTROL.fullmatch(line.text) is not None


def is_dateline(line: Line) -> bool:
    """The small print beside a headline: time, outlet, author, views."""
    text = line.text
    if line.size < 25 and text.startswith(("发布于", "发表于", "本文发表于", "本文发布于")):
        return True
    if line.size > 90 or "。" in text or "，" in text:
        return False
    if line.size < 40 and text.startswith(_ENGLISH_LABELS):
        return True
    return ("：" in text or ":" in text) and _LABEL.search(text) is not None


def is_event_time(lines: list[Line], index: int) -> bool:
    """A time with a place beside it, as in the notice of a lecture."""
    beside = lines[max(index - 1, 0) : index + 3]
    return _WHEN.match(lines[index].text) is not None and any(_WHERE.match(line.text) for line in beside)
