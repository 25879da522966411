"""Lists that a page carries as data, for a script to show. They are read, never run."""

import copy
import re
from collections.abc import Iterator
from functools import lru_cache
from html import escape
from typing import Any

import chompjs
from lxml import etree

from opinion.extraction.page import Page, parse_html

Element = etree._Element

_LINK = re.compile(r"""(?:<|\\u003[cC]|\\x3[cC])a\s[^<>]{0,200}?href=\\?["']?[\w./?\\]""")
_STRING = re.compile(r"""(\+\s*+)?+(?:"((?:[^"\\\n]|\\.)*+)"|'((?:[^'\\\n]|\\.)*+)'|`((?:[^`\\]|\\.)*+)`)""", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_PLACEHOLDER = re.compile(r"\{\{|\$\{|<%|\{%|#\{|\{\w+\}|\ufffd")
_WRAPPER = re.compile(r"<!\[CDATA\[|\]\]>|</?(?:datastore|recordset|record)>|<nextgroup>.*?</nextgroup>", re.DOTALL)
_URL_KEY = re.compile(r"(?:\w*(?:url|link|href)|path|uri)", re.IGNORECASE)
_NOT_A_PAGE_KEY = re.compile(r"im(?:g|age)|pic|thumb|icon|logo|cover|avatar|photo|video|comment|source|channel", re.I)
_TITLE_KEY = re.compile(r"(?:\w*title|headline|subject|name|bt)", re.IGNORECASE)
_DATE_KEY = re.compile(r"\w*(?:date|time|publish)\w*|created\w*|fbsj|fbrq", re.IGNORECASE)
_SUMMARY_KEY = re.compile(r"summary|desc(?:ription)?|abstract|intro|digest|brief|excerpt", re.IGNORECASE)
_DATA = re.compile(r"""\[\s*+\{\s*+["']?[@\w]+["']?\s*+:""")
_TITLE_FIELD = re.compile(r"""(?:itle|TITLE|headline|subject|name|bt)["']?\s*+:\s*+["'][^"']{6}""")
_CONTROL = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_HOLDERS = ("script", "textarea", "code")
# Sites that stream a page in parts send each as a comment.
_STREAMED = re.compile(r"""<code\b[^<>]*?\bid=["']([^"'<>]+)["'][^<>]*>\s*<!--(.*?)(?:-->|\Z)""", re.DOTALL)
_LONGEST_SCRIPT = 2_000_000
_LONGEST_REMEMBERED = 8000


def embedded_lists(page: Page) -> Iterator[tuple[Element, Element]]:
    """Each element that hides links, with a tree of what a script would show in its place."""
    streamed = None
    for holder in page.root.iter(*_HOLDERS):
        text = holder.text
        if holder.tag == "code":
            streamed = dict(_STREAMED.findall(page.text)) if streamed is None else streamed
            text = streamed.get(holder.get("id"))
        if text and len(text) <= _LONGEST_SCRIPT:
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
            fragment = copy.deepcopy(found[original])
            holder.clear(keep_tail=True)
            holder.tag, holder.text = "div", fragment.text
            holder.extend(list(fragment))
            holder.set("class", "embedded")
    return root


def _fragment(text: str) -> Element | None:
    if "href" not in text or not _LINK.search(text):
        markup = _data_as_markup(text)
    elif text.lstrip().removeprefix("<!--").lstrip().startswith("<"):
        markup = _WRAPPER.sub("", text)
    else:
        markup = _written_markup(text) + _data_as_markup(text)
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
    parts = []
    end = 0
    for string in _STRING.finditer(script):
        text = string[2] or string[3] or string[4] or ""
        if "<" in text or "\\u003" in text or (string[1] and parts):
            computed = string[1] and script[end : string.start()].strip()
            parts.append(("\ufffd" if computed else "") + _ESCAPE.sub(_unescape, text))
        end = string.end()
    return "".join(parts)


def _unescape(sequence: re.Match[str]) -> str:
    if sequence[3] is None:
        return chr(int(sequence[1] or sequence[2], 16))
    return " " if sequence[3] in "nrt\n" else sequence[3]


def _data_as_markup(script: str) -> str:
    if not _DATA.search(script) or not _TITLE_FIELD.search(script):
        return ""
    try:
        lists = [rows for value in chompjs.parse_js_objects(script) for rows in _record_lists(value)]
    except RecursionError:
        return ""
    return "".join(f"<ul>{''.join(rows)}</ul>" for rows in lists)


def _record_lists(value: Any) -> Iterator[list[str]]:
    if isinstance(value, list):
        rows = [row for item in value if isinstance(item, dict) and (row := _row(item))]
        if rows and len(rows) * 2 >= len(value):
            yield rows
    if isinstance(value, list | dict) and not (isinstance(value, dict) and value.get("@type") == "BreadcrumbList"):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _record_lists(inner)


def _row(item: dict[str, Any]) -> str:
    inner = [value for key in ("item", "node", "data", "attributes") if isinstance(value := item.get(key), dict)]
    fields = {key: value for part in (item, *inner) for key, value in part.items() if isinstance(value, str) and value}
    # The shortest name is the plainest: `url` before `shareUrl`, `title` before `subTitle`.
    names = sorted(fields, key=lambda name: (name.lower().endswith("name"), len(name)))

    def field(key: re.Pattern[str]) -> str:
        found = (fields[name] for name in names if key.fullmatch(name) and not _NOT_A_PAGE_KEY.search(name))
        return _CONTROL.sub(" ", next(found, ""))

    url, title = field(_URL_KEY), re.sub(r"<[^<>]*>", "", field(_TITLE_KEY))
    if not title or not re.search(r"[/.?]", url):
        return ""
    date = field(_DATE_KEY)[:19].replace("T", " ")
    link = f'<a href="{escape(url)}">{escape(title)}</a>'
    return f"<li>{link}<time>{escape(date)}</time><p>{escape(field(_SUMMARY_KEY))}</p></li>"
