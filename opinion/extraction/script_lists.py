"""Lists that a page carries as data, for a script to show. They are read, never run."""

import copy
import re
from collections.abc import Iterator
from functools import lru_cache

from lxml import etree

from opinion.extraction.markup import Element
from opinion.extraction.page import Page
from opinion.extraction.parsing import parse_html
from opinion.extraction.script_rows import rows_as_markup
from opinion.extraction.script_strings import STRING, unescape

_LINK = re.compile(r"""(?:<|\\u003[cC]|\\x3[cC])a\s[^<>]{0,200}?href=\\?["']?[\w./?\\]""")
_STRING = re.compile(STRING, re.DOTALL)
_PLACEHOLDER = re.compile(r"\{\{|\$\{|<%|\{%|#\{|\{\w+\}|\ufffd")
_WRAPPER = re.compile(
    r"<!\[CDATA\[|\]\]>|</?(?:datastore|recordset|record)>|<nextgroup>.{0,1000}?</nextgroup>", re.DOTALL
)
_LIST_TAGS = ("ul", "ol", "table", "tbody")
_HOLDERS = ("script", "textarea", "code")
# Sites that stream a page in parts send each as a comment.
_STREAMED = re.compile(r"""<code\b[^<>]{0,300}?\bid=["']([^"'<>]+)["'][^<>]{0,300}>\s*<!--(.*?)(?:-->|\Z)""", re.DOTALL)
LONGEST_SCRIPT = 2_000_000
_LONGEST_REMEMBERED = 8000


def embedded_lists(page: Page, longest_code: int = LONGEST_SCRIPT) -> Iterator[tuple[Element, Element]]:
    """Each element that hides links, with a tree of what a script would show in its place."""
    streamed = None
    for holder in page.root.iter(*_HOLDERS):
        text = holder.text
        if holder.tag == "code":
            streamed = dict(_STREAMED.findall(page.text)) if streamed is None else streamed
            text = streamed.get(holder.get("id"))
        if text and (len(text) <= longest_code or (len(text) <= LONGEST_SCRIPT and text[:200].lstrip()[:1] == "<")):
            fragment = _remembered(text) if len(text) <= _LONGEST_REMEMBERED else _fragment(text)
            if fragment is not None:
                yield holder, fragment


def shown_tree(page: Page) -> Element:
    """The page's tree, or a copy of it with the embedded lists in place."""
    found = dict(embedded_lists(page))
    if not found:
        return page.root
    root = copy.deepcopy(page.root)
    for original, holder in list(zip(page.root.iter(*_HOLDERS), root.iter(*_HOLDERS), strict=True)):
        if original in found:
            _replace(holder, copy.deepcopy(found[original]))
    etree.strip_tags(root, "unwrapped")
    return root


def _replace(holder: Element, fragment: Element) -> None:
    """No text is assigned, since lxml refuses the control characters that its own parser lets through."""
    parent = holder.getparent()
    in_list = len(fragment) and fragment[0].tag in ("li", "tr") and parent is not None and parent.tag in _LIST_TAGS
    fragment.tag = "unwrapped" if in_list else "div"  # Rows become the siblings of those that stand in the page.
    fragment.attrib.clear()
    fragment.set("class", "embedded")
    holder.clear(keep_tail=True)
    holder.tag = "unwrapped"
    holder.append(fragment)


def _fragment(text: str) -> Element | None:
    if "href" not in text or not _LINK.search(text):
        markup = rows_as_markup(text)
    elif text.lstrip().removeprefix("<!--").lstrip().startswith("<"):
        markup = _WRAPPER.sub("", text)
    else:
        markup = _written_markup(text) + rows_as_markup(text)
    fragment = parse_html(f"<body>{markup}").find("body") if markup else None
    if fragment is None:
        return None
    for anchor in fragment.iter("a"):
        if _PLACEHOLDER.search(anchor.get("href") or ""):
            anchor.attrib.clear()
    return None if fragment.find(".//a[@href]") is None else fragment


_remembered = lru_cache(maxsize=512)(_fragment)  # A site's small scripts come again on every page.


def _written_markup(script: str) -> str:
    """The script's strings of HTML. Where code computes a part, a mark stands that spoils the address it is in."""
    parts: list[str] = []
    end = 0
    for string in _STRING.finditer(script):
        text, between = string[0][1:-1], script[end : string.start()].strip()
        if "<" in text or "\\u003" in text or (parts and between.endswith("+")):
            computed = between.endswith("+") and between != "+"
            parts.append(("\ufffd" if computed else "") + unescape(text))
        end = string.end()
    return "".join(parts)
