"""What a link says about its target."""

import re

from opinion.extraction.markup import HEADINGS, Element
from opinion.extraction.row_dates import without_stamp

_UNSHOWN = frozenset({"script", "style", "noscript", "template", "textarea", "select", "svg"})
_INLINE = frozenset({"em", "b", "strong", "font", "i", "u", "mark", "sub", "sup", "wbr"})
_TITLE_CLASS = re.compile(r"tit|head(?:line|ing)|subject|(?<![a-z])bt(?![a-z])", re.IGNORECASE)
_EMPTY_WORDS = re.compile(
    r"\W*(?:(?:点击|點擊)?(?:查看|阅读|閱讀|了解|浏览|进入|继续|繼續|在线)?"
    r"(?:详细|詳細|详情|詳情|全文|更多|原文|正文|查看|阅读|閱讀|下载|下載|进入|这里|此处|附件)(?:内容|信息)?"
    r"|(?:read|learn|see|view) (?:more|on|details?|(?:full )?(?:story|article))|continue reading|full (?:story|text)"
    r"|(?:click )?here|more|details?|view|download|pdf)?\W*",
    re.IGNORECASE,
)
_STAMP_START = re.compile(r"[\[(（【\s]*\d\d?(?:\d\d)?[-/.年月]\d|[\[(（【\s]*\d+\w{1,2}前|[A-Z][a-z]{2} \d{4}$")
_DATE_HOLDERS = frozenset({"time", "span", "abbr"})
_FULL_DATE = re.compile(r"\d{4}-\d\d?-\d\d?[\dT :.Z+-]*$")
CUT = ("...", "…", "..", "。。")
LONGEST_TITLE = 200


def pieces(element: Element) -> list[str]:
    """The runs of text that an element shows. Emphasis does not break a run."""
    if not len(element):
        return [text] if (text := " ".join((element.text or "").split())) else []
    parts: list[str] = []
    _gather(element, parts)
    return [piece for run in "".join(parts).split("\0") if (piece := " ".join(run.split()))]


def _gather(element: Element, parts: list[str]) -> None:
    if text := element.text:
        parts.append(text)
    for child in element:
        tag, text = child.tag, child.text
        if tag in _DATE_HOLDERS and (stamp := child.get("datetime") or child.get("title")) and _FULL_DATE.match(stamp):
            parts.append(f"\0{stamp}\0")  # It is exact, where the text says "3天前".
        elif (text or len(child)) and tag not in _UNSHOWN:
            gap = "" if tag in _INLINE and not (text and _STAMP_START.match(text)) else "\0"
            parts.append(gap)
            _gather(child, parts)
            parts.append(gap)
        elif tag not in _INLINE:
            parts.append("\0")
        if text := child.tail:
            parts.append(text)


def shown_text(element: Element) -> str:
    return " ".join(pieces(element))


def says_nothing(text: str) -> bool:
    return len(text) < 24 and _EMPTY_WORDS.fullmatch(text) is not None


def is_titled(element: Element) -> bool:
    """Marked up as a headline."""
    return element.tag in HEADINGS or bool(_TITLE_CLASS.search(element.get("class") or ""))


def anchor_text(anchor: Element) -> str:
    """The link's text; its `title` or its image's `alt` where that says more."""
    text = _headline_within(anchor) if len(anchor) else " ".join((anchor.text or "").split())
    if label := anchor.get("title"):
        label = " ".join(label.split())
        if len(label) <= LONGEST_TITLE and (says_nothing(text) or _completes(label, text)):
            text = label or text
    if not text:
        labels = (anchor.get("aria-label"), anchor.get("alt"), *(image.get("alt") for image in anchor.iter("img")))
        text = next((" ".join(label.split()) for label in labels if label), "")
    return text[:LONGEST_TITLE]


def _completes(label: str, text: str) -> bool:
    return text.rstrip(".…。 ") in label and (text.endswith(CUT) or label.startswith(text))


def _headline_within(anchor: Element) -> str:
    """A link that wraps a whole card also holds a date and a summary."""
    inner = anchor[0]
    if (
        len(anchor) == 1
        and not len(inner)
        and not (inner.text and (anchor.text or inner.tail))
        and inner.tag not in _UNSHOWN
    ):
        return " ".join((inner.text or f"{anchor.text or ''} {inner.tail or ''}").split())
    runs = pieces(anchor)
    if len(runs) < 2:
        return runs[0] if runs else ""
    for inner in anchor.iterdescendants("*"):
        if is_titled(inner) and len(text := without_stamp(shown_text(inner))) > 4:
            return text
    runs = [run for run in map(without_stamp, runs) if not run.isdigit() and not says_nothing(run)]
    if next(anchor.iterdescendants("p", "div", "dd", "td", "br"), None) is None and sum(map(len, runs)) < 80:
        return " ".join(runs)
    return next((run for run in runs if len(run) >= 8), max(runs, key=len, default=""))
