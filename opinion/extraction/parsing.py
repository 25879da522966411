"""From markup to the tree that a browser would show, however broken the markup is."""

import re
import threading
from collections.abc import Mapping
from html import escape
from itertools import islice
from typing import cast

from ahocorasick_rs import BytesAhoCorasick
from lxml import etree

from opinion.extraction.markup import Element

# Browsers read on after these; libxml2 drops the rest of the page, or closes every open element.
_END_TAG = re.compile(rb"</(?:body|html)\s*>", re.IGNORECASE)
# This finds the first of them in a quarter of the pattern's time.
_END_TAG_STARTS = BytesAhoCorasick([b"</body", b"</html", b"</BODY", b"</HTML", b"</Body", b"</Html"])
_MAX_DEPTH = 200  # libxml2 gives up at 256, which also keeps recursive readers within Python's stack.
_MOST_ATTRIBUTES = 300  # The time to build an element grows with the square of their number.
_CROWDED_TAG = re.compile(rb"""<[a-zA-Z](?:(?:[^\s>"']++|"[^"]*+"|'[^']*+')++\s++){%d}""" % _MOST_ATTRIBUTES)
_LONG_TAG = 8192  # Bytes.


class _PerThread(threading.local):
    """A parser is slow to set up, and its log is of the last page that it read."""

    def __init__(self) -> None:
        self.parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False)


_THREAD = _PerThread()


def parse_html(text: str) -> Element:
    """The tree of a document or a fragment, without its comments."""
    return parse_utf8(text.encode(errors="replace"))


def parse_utf8(markup: bytes) -> Element:
    markup = _without_end_tags(markup.replace(b"\0", b""))
    if _has_crowded_tag(markup):
        root = _flattened(markup)
    else:
        root = etree.fromstring(markup, _THREAD.parser)
        if _THREAD.parser.error_log.filter_from_fatals():
            root = _flattened(markup)
    return etree.Element("html") if root is None else root


def _without_end_tags(markup: bytes) -> bytes:
    if not (found := _END_TAG_STARTS.find_matches_as_indexes(markup)):
        return markup
    _, start, _ = found[0]
    return markup[:start] + _END_TAG.sub(b"", markup[start:])


def _has_crowded_tag(markup: bytes) -> bool:
    """Only a very long tag is slow, so it is enough to look at the one that is open every few kilobytes."""
    for end in range(_LONG_TAG, len(markup), _LONG_TAG):
        start = markup.rfind(b"<", end - _LONG_TAG, end)
        if start >= 0 and _CROWDED_TAG.match(markup, start, end + _LONG_TAG):
            return True
    return False


def _flattened(markup: bytes) -> Element | None:
    flattener = cast("etree.ParserTarget[bytes]", _Flattener())
    shallow = etree.fromstring(markup, etree.HTMLParser(encoding="utf-8", huge_tree=True, target=flattener))
    return etree.fromstring(shallow, etree.HTMLParser(encoding="utf-8", huge_tree=True, collect_ids=False))


class _Flattener:
    """Writes markup out again with bounded nesting and attributes, for pages that never close their tags or quotes."""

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
        written = "".join(f' {name}="{escape(value)}"' for name, value in islice(attributes.items(), _MOST_ATTRIBUTES))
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
