"""What the readers of articles, lists and links all ask of an element or its text."""

import re

from lxml import etree

Element = etree._Element

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


def bare_text(element: Element) -> str:
    """All the text within, as written."""
    return etree.tostring(element, method="text", encoding=str, with_tail=False) if len(element) else element.text or ""


def names_of(element: Element) -> str:
    """What the page's author calls it."""
    return f"{element.get('class', '')} {element.get('id', '')}"


def is_hidden(element: Element) -> bool:
    return element.get("hidden") is not None or HIDING_STYLE.search(element.get("style", "")) is not None


def size(text: str) -> float:
    """The length of a text in Chinese characters, each of which says about as much as three letters."""
    return len(text.encode(errors="ignore")) / 3
