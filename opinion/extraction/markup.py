"""What the readers of articles, lists and links all ask of an element or its text."""

from lxml import etree

Element = etree._Element

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
AD_LABELS = frozenset(
    {"广告", "廣告", "推广", "商业推广", "赞助", "赞助内容", "Ad", "Ads", "Advertisement", "Sponsored", "Promoted"}
)
MOST_LINKS = 20_000  # Of a page. The rest are not read.


def bare_text(element: Element) -> str:
    """All the text within, as written."""
    return etree.tostring(element, method="text", encoding=str, with_tail=False) if len(element) else element.text or ""


def names_of(element: Element) -> str:
    """What the page's author calls it."""
    return f"{element.get('class', '')} {element.get('id', '')}"


def is_hidden(element: Element) -> bool:
    return element.get("hidden") is not None or hides(element.get("style"))


def hides(style: str | None) -> bool:
    if not style:
        return False
    style = style.lower().replace(" ", "")
    return "display:none" in style or "visibility:hidden" in style


def has_siblings(element: Element) -> bool:
    """Unlike the parent's `len`, which counts all of its children, this takes no time in a long list."""
    return element.getnext() is not None or element.getprevious() is not None


def size(text: str) -> float:
    """The length of a text in Chinese characters, each of which says about as much as three letters."""
    return len(text.encode(errors="ignore")) / 3
