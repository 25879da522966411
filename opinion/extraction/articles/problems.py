"""Pages that answer "200 OK" with no article: missing, blocked, behind a login, or waiting for scripts."""

import re

from opinion.extraction.articles.cues import QUOTED, is_prose
from opinion.extraction.articles.kinds import count_stories
from opinion.extraction.articles.outline import Outline
from opinion.extraction.articles.teasers import row_around
from opinion.extraction.layout import Line
from opinion.extraction.markup import bare_text
from opinion.model import Reason

_THING = "(?:[页頁]面|[网網][页頁]|文章|[内內]容|稿件|新[闻聞]|信息|资讯|帖子|主题|链接|资源|文件|视频|[本该此]文|地址)"
_LOG_IN = "登[录錄陆入]"
_PHRASES = {  # Compiled at first use, since only a page with little text is searched for them.
    Reason.BLOCKED: (
        r"(?:安全|人机|滑动|滑块|访问)[验驗][证證]|完成(?:下方|以下|身份)?验证|拖动.{0,6}滑块|环境异常|不是机器人|是真人"
        r"|[输輸]入(?:下[图方]中?的?|图中的?)?[验驗][证證][码碼]|异常的?(?:流量|访问|请求)|(?:拒绝|禁止)访问"
        r"|(?:访问|请求|操作|訪問)(?:过于|太|過於|次数|频率|行为)*(?:频繁|頻繁|过多|过快|过高|异常|受限)"
        r"|(?:访问|请求).{0,30}[被已].{0,10}(?:拒绝|拦截|阻断|限制|禁止)|ip.{0,20}(?:封禁|封锁|限制|黑名单)"
        r"|(?:网站|应用)防火墙|(?:检查|检测|验证)您?的?浏览器|just a moment|attention required|checking (?:if|your)"
        r"|access (?:to this page has been |is )?(?:denied|blocked)|are you a (?:robot|human)|403 forbidden|captcha"
        r"|(?:verify(?:ing)?|confirm|prove) (?:that )?you(?: are|['’]re) (?:a human|human|not a)|too many requests"
        r"|unusual (?:traffic|activity)|you(?: have|['’]ve) been (?:blocked|rate.limited)|pardon our interruption"
        r"|request (?:was |has been )?(?:blocked|rejected|unsuccessful)|security (?:check|verification)"
    ),
    Reason.NOT_FOUND: (
        rf"{_THING}.{{0,12}}(?:不存在|[删刪]除|下[线架線]|撤[下回稿销除]|失效|过期|移除|[丢走][失丢]|不见了|找不到"
        rf"|[未没]有?找到|无法(?:查看|找到|访问|显示))|(?:找不到|未找到|没有?找到|无法找到|不存在).{{0,10}}{_THING}"
        r"|^\W*404(?!\w)|404\s?(?:错误|页面|error|not found)|error\s?404|已撤稿|^not found$|nothing (?:was )?found"
        r"|(?:page|article|story|content|post|file|url)\b.{0,45}(?:not (?:be )?found|n['’]t (?:be found|exist)"
        r"|not exist|(?:no longer|n['’]t) (?:available|exists)|has expired"
        r"|(?:has been|was) (?:removed|deleted|withdrawn|retracted|taken down))"
        r"|(?:n['’]t|cannot|could not|unable to) (?:seem to )?find (?:the|that|this|what)"
    ),
    Reason.LOGIN_WALL: (
        rf"(?:{_LOG_IN}|订阅|付费|开通会员)[后後]?(?:才[能可]以?|[即方]可|可以?|以)?(?:继续|繼續)?"
        rf"(?:查看|[阅閱][读讀]|[浏瀏][览覽]|访问)|(?:[请請]先?|需要?|尚未|没有){_LOG_IN}(?:\W|$|后再|账号|才能)"
        rf"|[没无]有?权限?(?:访问|查看|浏览)|仅(?:限|允许).{{0,8}}(?:会员|ip|访问)|^(?:用户|会员|账号)?{_LOG_IN}$"
        r"|^统一身份认证|(?:sign|log) ?in (?:is )?(?:to (?:continue|read|view|see|access)|required)|^(?:sign|log) ?in$"
        r"|subscribe (?:now )?to (?:continue|read|keep)|(?:subscribers|members) only"
        r"|must (?:be )?(?:logged|signed|log|sign) in to (?!post|comment|reply)"
    ),
}
_TO_THE_READER = re.compile(
    r"您|你(?:访问|要|所)|\byour?\b|本文|[该此](?:文|稿|内容|页面)|^\W*(?:很?抱歉|[对對]不起|哎呀|提示|[请請该該此]|当前|指定"
    r"|内容|文章|稿件|信息|页面|登[录錄]|订阅|sorry|oops|this |the (?:page|requested)|please|sign|log|subscribe)"
)
_COMMENTING = re.compile(r"评论|留言|发表|回[复帖]|附件|comment|reply")
_FILLER = re.compile(
    r"很?抱歉|对不起|哎呀|[您你请請该此的了]|访问|所?要?查?找|完成|已经?|sorry|oops|please|this|the|\W"
)
_TITLE_SUFFIX = re.compile(r" [-–] |[|_]")
_SCRIPT_NOTE = re.compile(r"javascript|脚本|加[载載]中|正在加[载載]|载入中|loading|\{\{.+\}\}", re.IGNORECASE)
_APP_ROOT = re.compile(r"""<(?:app-root|div[^>]{0,80} id=["']?(?:app|root|__next|__nuxt|main-app)\b)""")
_LONGEST_NOTICE = 260
_MOST_STORIES = 12  # With more in its main column, a page is a list whatever it says.


def find_problem(outline: Outline, title: str, text: list[Line], dated: bool) -> Reason | None:
    """`dated` says that the page has a headline with a dateline, as an article that only quotes such words does."""
    size = sum(line.size for line in text)
    if size > _LONGEST_NOTICE:
        return None
    for name in (title, outline.metadata.first("<title>")):
        reason, other_words = _named_problem(name)
        if reason and (not other_words or (other_words <= 15 and (not dated or _stated_problem(text)))):
            return reason
    if dated:
        found = _stated_problem(text if size < 50 else text[-2:]) if size < 160 else None
        return found if size < 50 or found is Reason.LOGIN_WALL else None
    if size > 130 or len(outline.lines) > 300 or count_stories(outline) > _MOST_STORIES:
        return None
    shown = [line for line in outline.lines if not line.linked and line.size < 130 and not outline.aside(line.box)]
    return _stated_problem(text + [line for line in shown if line.size > 6 and not row_around(line, None)])


def needs_scripts(outline: Outline) -> bool:
    """For a page with no text and no list: whether a browser would go on to fill it."""
    page = outline.page
    if (
        page.root.find(".//script") is None
        or sum(line.size for line in outline.lines if is_prose(line)) > 2 * _LONGEST_NOTICE
    ):
        return False
    if sum(line.size for line in outline.lines) < 30 or _APP_ROOT.search(page.text):
        return True
    notes = map(bare_text, page.root.iter("noscript"))
    return shows_loading_note(outline.lines) or any(map(_SCRIPT_NOTE.search, notes))


def shows_loading_note(lines: list[Line]) -> bool:
    return any(line.size < 30 and _SCRIPT_NOTE.search(line.text) for line in lines)


def _named_problem(title: str) -> tuple[Reason | None, int]:
    """The problem that a title names, and how many bytes of other words it has."""
    name = QUOTED.sub("a quotation and so a story", _TITLE_SUFFIX.split(title.lower())[0])
    for reason, phrases in _PHRASES.items():
        if re.search(phrases, name):
            return reason, len(_FILLER.sub("", re.sub(phrases, "", name)).encode())
    return None, 0


def _stated_problem(lines: list[Line]) -> Reason | None:
    for line in lines:
        said = QUOTED.sub("", line.text).lower()
        if len(said) > 5 and _TO_THE_READER.search(said):
            for reason, phrases in _PHRASES.items():
                if re.search(phrases, said) and not (reason is not Reason.NOT_FOUND and _COMMENTING.search(said)):
                    return reason
    return None
