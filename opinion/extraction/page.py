"""A page, decoded and parsed once. Readers share its tree and must not change it."""

import re
import threading
from codecs import BOM_UTF8
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from html import escape
from typing import TypeVar, cast
from weakref import WeakKeyDictionary

from lxml import etree
from w3lib.encoding import html_to_unicode

from opinion.extraction.markup import Element

# Browsers read on after these; libxml2 drops the rest of the page, or closes every open element.
_DOCUMENT_END = re.compile(rb"</[hbHB](?:tml|ody|TML|ODY)\s*>")
_MAX_DEPTH = 200  # libxml2 gives up at 256, which also keeps recursive readers within Python's stack.

_Value = TypeVar("_Value")


@dataclass(frozen=True, eq=False)
class Page:
    url: str
    text: str
    encoding: str
    root: Element
    fetched: datetime


def once_per_page(work: Callable[[Page], _Value]) -> Callable[[Page], _Value]:
    """Lets several readers share a result, which must not refer to the page, for as long as the page lives."""
    results: WeakKeyDictionary[Page, _Value] = WeakKeyDictionary()

    def remembered(page: Page) -> _Value:
        if page not in results:
            results[page] = work(page)
        return results[page]

    return remembered


def parse_page(html: bytes, url: str, encoding: str | None, fetched: datetime) -> Page:
    """`encoding` is the charset of the HTTP header, if it has one. Any bytes give a page; its tree has no comments."""
    codec, text = html_to_unicode(f"text/html; charset={encoding}" if encoding else None, html, url=url)
    sound = codec == "utf-8" and "\ufffd" not in text
    return Page(url, text, codec, _parse(html.removeprefix(BOM_UTF8)) if sound else parse_html(text), fetched)


def parse_html(text: str) -> Element:
    """The tree of a document or a fragment."""
    return _parse(text.encode(errors="replace"))


class _PerThread(threading.local):
    """A parser is slow to set up, and its log is of the last page that it read."""

    def __init__(self) -> None:
        self.parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False)


_THREAD = _PerThread()


def _parse(utf8: bytes) -> Element:
    markup = _DOCUMENT_END.sub(b"", utf8.replace(b"\0", b""))
    parser = _THREAD.parser
    root = etree.fromstring(markup, parser)
    if parser.error_log.filter_from_fatals():
        flattener = cast("etree.ParserTarget[bytes]", _Flattener())
        shallow = etree.fromstring(markup, etree.HTMLParser(encoding="utf-8", huge_tree=True, target=flattener))
        root = etree.fromstring(shallow, etree.HTMLParser(encoding="utf-8", huge_tree=True, collect_ids=False))
    return etree.Element("html") if root is None else root


class _Flattener:
    """Writes markup out again with bounded nesting, for pages that never close their tags."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.open: list[tuple[str, int]] = []  # Each element still open in the output, with its depth in the input.
        self.depth = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self.open) >= _MAX_DEPTH:
            while len(self.open) > _MAX_DEPTH // 2:
                self._close_innermost()
        self.depth += 1
        self.open.append((tag, self.depth))
        written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
        self.parts.append(f"<{tag}{written}>")

    def end(self, tag: str) -> None:
        if self.open and self.open[-1][1] == self.depth:
            self._close_innermost()
        self.depth -= 1

    def data(self, text: str) -> None:
        raw = self.open and self.open[-1][0] in ("script", "style")
        self.parts.append(text if raw else escape(text, quote=False))

    def close(self) -> bytes:
        return "".join(self.parts).encode()

    def _close_innermost(self) -> None:
        self.parts.append(f"</{self.open.pop()[0]}>")
