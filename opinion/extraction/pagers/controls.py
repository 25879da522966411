"""The controls of a pager, known by their words, signs, labels or icons."""

import re

from opinion.extraction.markup import Element, bare_text, has_siblings, names_of

_WORDS = re.compile(
    r"\W*(?:(?P<number>(?:第|page)? ?[0-9]{1,5} ?[页頁]?)"
    r"|(?P<next>[下后後] ?一? ?[页頁]|翻下[页頁]|次[页頁]"
    r"|(?:go to )?(?:the )?next(?: (?:page|\d+(?: \w+)?|results?|posts))?"
    r"|(?:older|earlier)(?: (?:posts|entries|articles|stories|news))?|[较較更][早旧舊]的?(?:文章|内容|新闻)?)"
    r"|(?P<more>(?:点击|點擊)?(?:加载|加載|載入|载入|显示|顯示)更多\w{0,2}|(?:load|show) more(?: \w+)?|more results)"
    r"|(?P<vague>(?:点击)?(?:查看|浏览)?更多\w{0,2}|(?:see |view )?more(?: \w+)?)"
    r"|(?P<back>[上前] ?一? ?[页頁]|prev(?:ious)?(?: page)?|newer(?: \w+)?)"
    r"|(?P<first>首[页頁]|第一[页頁]|first(?: page)?)"
    r"|(?P<last>[尾末][页頁]|最[后後末]一?[页頁]|last(?: page)?))\W*",
    re.IGNORECASE,
)
_SIGNS = {
    **dict.fromkeys(">›＞→▶►▸❯⟩〉", "step"),
    **dict.fromkeys(["»", ">>", "》", "››", "＞＞", "≫"], "leap"),
    **dict.fromkeys(["<", "‹", "＜", "<<", "«"], "back"),
}
_PAGER_NAME = re.compile(r"pag(?:e|in)|fenye|(?<![a-z])(?:pg|fy)(?![a-z])", re.IGNORECASE)
_NEXT_NAME = re.compile(
    r"(?<![a-z])(?:page|pg|btn)?(?:next|nxt)(?:page|btn|link)?(?![a-z])|(?:angle|chevron)-right", re.IGNORECASE
)
_OTHER_SERIES = re.compile(r"slide|swiper|carousel|banner|calendar|month", re.IGNORECASE)
_WRAPPERS = ("li", "span", "td", "b", "font", "strong")
_MOST_OF_A_ROLE = 6
_LONGEST_LABEL = 40  # Bytes.


def controls_in(root: Element) -> dict[str, list[Element]]:
    """By role: number, next, more, step (›), leap (»), vague (更多), back, first and last."""
    controls: dict[str, list[Element]] = {}
    for element in root.iter("a", "button", "input"):
        if role := _role(element):
            controls.setdefault(role, []).append(element)
    # A pager stands above or below its list; dozens of controls in between belong to the rows.
    for role, found in controls.items():
        if role != "number":
            del found[_MOST_OF_A_ROLE:-_MOST_OF_A_ROLE]
    return controls


def _role(element: Element) -> str | None:
    shown = bare_text(element) if len(element) else element.text or element.get("value") or ""
    text = " ".join(shown.split())
    if len(text.encode()) > _LONGEST_LABEL:
        return None
    if words := _WORDS.fullmatch(text):
        return words.lastgroup
    if "next" in (element.get("rel") or "") and "篇" not in text and len(text) < 9:
        return "next"
    if len(text) > 2 or text.isalnum():
        return None
    images = [image.get("alt") or image.get("title") for image in element.iter("img")]
    for label in (element.get("title"), element.get("aria-label"), *images):
        if label and (words := _WORDS.fullmatch(label.strip())):
            return words.lastgroup
    if text in _SIGNS:
        return _SIGNS[text]
    names = " ".join(node.get("class") or node.get("src") or "" for node in (*element.iter("*"), _parent(element)))
    return "step" if _NEXT_NAME.search(names) else None


def _parent(element: Element) -> Element:
    parent = element.getparent()
    return element if parent is None else parent


def box_of(control: Element) -> Element:
    """The element that holds the whole pager."""
    inner, box = control, _parent(control)
    while box.tag in _WRAPPERS and not has_siblings(inner) and not (box.text or "").strip("[ \n\t"):
        inner, box = box, _parent(box)
    return box


def _names(box: Element) -> str:
    return f"{names_of(box)} {names_of(_parent(box))}"


def turns_something_else(control: Element) -> bool:
    return _OTHER_SERIES.search(f"{control.get('class')} {_names(box_of(control))}") is not None


def is_in_a_pager(control: Element) -> bool:
    box = box_of(control)
    return bool(_PAGER_NAME.search(_names(box)) or re.search(r"[页頁]|\d ?/ ?\d|[Pp]age", bare_text(box)[:200]))


def is_disabled(control: Element) -> bool:
    names = f"{control.get('class')} {_parent(control).get('class')}"
    return "disable" in names or control.get("disabled") is not None or control.get("aria-disabled") == "true"
