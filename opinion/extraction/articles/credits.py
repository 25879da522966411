"""Who wrote an article, and which outlet it is credited to."""

import re

from opinion.extraction.articles.outline import Outline
from opinion.extraction.layout import Line
from opinion.urls import host_of

_NEXT_LABEL = (
    r"(?:[来來]源|作者|[责責]任?[编編][辑輯]?|[编編][辑輯]|(?:发布|更新)?(?:时间|日期)"
    r"|浏览|点击|阅读|字[号体]|分享|我要|记者)"
)
_NAME = rf"((?:(?!{_NEXT_LABEL}|(?:19|20)\d\d\W|\d\d?:\d\d)[^\s|｜：:,，;；()（）\[\]【】]){{2,30}})"
_CREDIT = re.compile(
    rf"(?:(?<!图片)(?<!数据)[来來]源[于於]?\s?[：:/]|本文来源于|稿源[：:]|出[处處][：:]|[转轉][载載]?自[：:])\s?{_NAME}"
    r"|\bSource\s?:\s?([A-Z][\w.&'-]*(?: [A-Z][\w.&'-]*(?![\w:])){0,4})"
)
_BYLINE = re.compile(
    rf"(?:作者\s?[：:/]|撰[稿文]人?\s?[：:/]|(?<![一-龥])文\s?[/／|]|[记記]者\s?[：:])\s?{_NAME}"
    r"|(?:^|[\s(（])(?:[一-龥]{0,6})[记記]者 "
    r"([一-龥]{2,3}(?:[ 、][一-龥]{2,3}(?<!报道)(?<!報導)(?<!通讯员)(?<!实习生))*)(?=[\s)）]|$)"
    r"|(?:^|\s)[Bb]y:? ([A-Z][\w.'’-]+(?: (?:and )?(?!Published|Updated|Posted)[A-Z][a-z.'’-]+(?![\w.]* \d)){1,4})"
)
# Far quicker to look for than the patterns above, each of which needs one of these.
_HINTS = {_CREDIT: re.compile("源|处|處|自|Source"), _BYLINE: re.compile("者|撰|文|By|by")}
_NOBODY = frozenset({"未知", "佚名", "admin", "本站", "原创", "本站原创", "不详"})


def find_credit(outline: Outline, small_print: list[Line]) -> str:
    return _first(_CREDIT, small_print) or _declared(outline, "contentsource", "source", "mediaid") or _account(outline)


def find_byline(outline: Outline, small_print: list[Line]) -> str:
    return _first(_BYLINE, small_print) or _declared(outline, "ld:author", "author", "article:author")


def _first(pattern: re.Pattern[str], lines: list[Line]) -> str:
    for line in lines:
        text = line.spaced if line.size < 90 else line.text[:40]
        found = _HINTS[pattern].search(text) and pattern.search(text)
        if found and (name := found[found.lastindex or 0].strip("《》。")) not in _NOBODY:
            return name
    return ""


def _declared(outline: Outline, *names: str) -> str:
    values = outline.metadata.all(*names)
    return next((value for value in values if len(value) < 60 and value not in _NOBODY and "//" not in value), "")


def _account(outline: Outline) -> str:
    """The Official Account that posted a WeChat article."""
    if host_of(outline.page.url) != "mp.weixin.qq.com":
        return ""
    return " ".join(outline.page.root.xpath("string(//*[@id='js_name'])").split())
