"""Pages that answer "200 OK" with no article: missing, blocked, behind a login, or waiting for scripts."""

import re

from opinion.extraction.layout import Line
from opinion.extraction.outline import Outline
from opinion.model import Reason

_THING = (
    r"(?:页面|頁面|网页|網頁|文章|内容|內容|稿件|新闻|新聞|信息|资讯|帖子|主题|链接|资源|文件|视频|本文|该文|此文|地址)"
)
_PHRASES = {
    Reason.BLOCKED: (
        r"(?:安全|人机|身份|滑动|滑块|访问)[验驗][证證]|完成(?:下方|以下)?验证|[输輸]入(?:下[图方]中?的?|图中的?)?[验驗][证證][码碼]|拖动.{0,6}滑块|环境异常"
        r"|(?:访问|请求|操作|訪問)(?:过于|太|過於|次数|频率)?(?:频繁|頻繁|过多|过快|过高|异常|受限)|(?:访问|请求)(?:已?被|已)(?:拒绝|拦截|阻断|限制|禁止)|(?:拒绝|禁止)访问"
        r"|异常(?:流量|访问|请求)|IP.{0,20}(?:封禁|封锁|限制|黑名单)|(?:网站|应用)防火墙|(?:正在)?(?:检查|检测|验证)您?的?浏览器|不是机器人|是真人"
        r"|access (?:to this page has been |is )?(?:denied|blocked)|just a moment|attention required|checking (?:if|your)"
        r"|(?:verify(?:ing)?|confirm|prove) (?:that )?you(?: are|['’]re) (?:a human|human|not a)|are you a (?:robot|human)"
        r"|unusual (?:traffic|activity)|too many requests|you(?: have|['’]ve) been (?:blocked|rate.limited)|403 forbidden"
        r"|request (?:was |has been )?(?:blocked|rejected|unsuccessful)|security (?:check|verification)|captcha"
        r"|pardon our interruption"
    ),
    Reason.NOT_FOUND: (
        rf"{_THING}.{{0,12}}(?:不存在|[删刪]除|下[线架線]|撤[下回稿销除]|失效|过期|移除|丢失|走丢|不见了|[未没]有?找到|找不到|无法(?:查看|找到|访问|显示))"
        rf"|(?:找不到|未找到|没有?找到|无法找到|不存在).{{0,10}}{_THING}|^\W*404(?!\w)|404\s?(?:错误|页面|error|not found)|error\s?404|已撤稿"
        r"|(?:page|article|story|content|post|file|url)\b.{0,45}(?:not (?:be )?found|n['’]t (?:be found|exist|available)"
        r"|not exist|no longer (?:available|exists)|(?:has been|was) (?:removed|deleted|withdrawn|retracted|taken down)|has expired)"
        r"|(?:n['’]t|cannot|could not|unable to) (?:seem to )?find (?:the|that|this|what)|^not found$|nothing (?:was )?found"
    ),
    Reason.LOGIN_WALL: (
        r"(?:登[录錄陆入]|订阅|付费|开通会员)[后後]?(?:才[能可]以?|[即方]可|可以?|以)?(?:继续|繼續)?(?:查看|[阅閱][读讀]|[浏瀏][览覽]|访问)|[请請]先?登[录錄陆入](?!.{0,8}(?:评论|留言|发表|网站|www|http))"
        r"|需要?登[录錄陆]|(?:尚未|还没有|没有)登[录陆]|[没无]有?权限?(?:访问|查看|浏览)|仅限.{0,8}(?:用户|会员|IP|访问)|统一身份认证|^(?:用户|会员|账号)?登[录錄陆入]$"
        r"|(?:sign|log) ?in (?:is )?(?:to (?:continue|read|view|see|access)|required)|subscribe (?:now )?to (?:continue|read|keep)"
        r"|must (?:be )?(?:logged|signed|log|sign) in to (?!post|comment|reply)|(?:subscribers|members) only|^(?:sign|log) ?in$"
    ),
}
_PATTERNS = {reason: re.compile(phrases) for reason, phrases in _PHRASES.items()}
_QUOTED = re.compile(r"[“\"「『‘《][^”\"」』’》]*[”\"」』’》]")
_TO_THE_READER = re.compile(
    r"您|^\W*(?:很?抱歉|对不起|對不起|哎呀|提示|[请請]|[该該此]|本文|当前|内容|文章|稿件|登[录錄]|订阅|sorry|oops|this |the (?:page|requested)|please|sign|log|subscribe)"
    r"|你(?:访问|要|所)|\byour?\b"
)
_FILLER = re.compile(r"很?抱歉|对不起|[您你请请该此的了]|访问|所?要?查?找|完成|已经?|sorry|oops|please|the|this|\W")
_SCRIPT_NOTE = re.compile(r"javascript|脚本|加[载載]中|正在加[载載]|载入中|loading|\{\{.+\}\}", re.IGNORECASE)
_APP_ROOT = re.compile(r"""<(?:app-root|div[^>]{0,80} id=["']?(?:app|root|__next|__nuxt|main-app)\b)""")
_LONGEST_NOTICE = 260


def find_problem(outline: Outline, title: str, text: list[Line], dated: bool) -> Reason | None:
    """`dated` says that the page has a headline with a dateline, as an article that only quotes such words does."""
    size = sum(line.size for line in text)
    if size > _LONGEST_NOTICE:
        return None
    for name in (title, outline.metadata.first("<title>").split("_")[0]):
        if (reason := _named_problem(name.lower())) and (not dated or _stated_problem(text)):
            return reason
    if not dated and size < 130:
        return _stated_problem(text, plainly=size < 25)
    if size < 60:
        return _stated_problem(text[:1])
    wall = _stated_problem(text[-2:]) if size < 160 else None
    return wall if wall is Reason.LOGIN_WALL else None


def needs_scripts(outline: Outline) -> bool:
    """For a page with no text and no list: whether a browser would go on to fill it."""
    page = outline.page
    if page.root.find(".//script") is None:
        return False
    if sum(line.size for line in outline.lines) < 30 or _APP_ROOT.search(page.text):
        return True
    notes = ["".join(element.itertext()) for element in page.root.iter("noscript")]
    return shows_loading_note(outline.lines) or any(map(_SCRIPT_NOTE.search, notes))


def shows_loading_note(lines: list[Line]) -> bool:
    return any(line.size < 30 and _SCRIPT_NOTE.search(line.text) for line in lines)


def _named_problem(name: str) -> Reason | None:
    """A title that says little but the problem."""
    name = _QUOTED.sub("〓" * 9, re.split(r" [-|–] |\|", name)[0] if len(name) > 30 or not name.isascii() else name)
    for reason, pattern in _PATTERNS.items():
        if pattern.search(name) and len(_FILLER.sub("", pattern.sub("", name).replace("〓", "字")).encode()) <= 15:
            return reason
    return None


def _stated_problem(text: list[Line], plainly: bool = False) -> Reason | None:
    for line in text:
        said = _QUOTED.sub("", line.text).lower()
        if plainly or _TO_THE_READER.search(said):
            for reason, pattern in _PATTERNS.items():
                if pattern.search(said) and len(said) > 6:
                    return reason
    return None
