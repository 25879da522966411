"""An article that a page carries as data for its scripts, read without running them."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import count
from typing import NamedTuple, cast
from urllib.parse import unquote

from lxml import etree

from opinion.extraction.articles.cues import is_legal, is_prose
from opinion.extraction.articles.outline import Outline
from opinion.extraction.articles.published import PUBLISHED_KEY, full_date
from opinion.extraction.layout import Line, read_lines
from opinion.extraction.parsing import parse_html
from opinion.extraction.script_strings import STRING, unescape

_TOKEN = re.compile(rf"(?P<token>{STRING}|[\w$]++)(?P<assigned>\s*+[:=(])?|[{{}}]|\\.", re.DOTALL)
_HOLDS_TEXT = re.compile(r"。|\\u3002|%E3%80%82|%5Cu3002|[a-z]{3}\. [A-Z]|/p(?:>|\\u003|\\x3|&gt)")
_MARKUP = re.compile(r"<(?:p|div|br|section|span|h\d|table)\b", re.IGNORECASE)
_OTHER_TEXT = re.compile(
    r"desc|summary|abstract|digest|brief|intro|excerpt|title|headline|share|tip|msg|message|error|alert|confirm|comment"
    r"|repl(?:y|ies)|relate|recommend|agreement|privacy|copyright|disclaimer|i18n|locale|dialog|modal|config",
    re.IGNORECASE,
)
_BODY_KEY = re.compile(r"content|body|html|text|article|write|paragraph", re.IGNORECASE)
_TITLE_KEY = re.compile(r"(?:article_?|news_?|msg_?)?(?:title|headline|subject)", re.IGNORECASE)
_DATE_KEYS = (re.compile(PUBLISHED_KEY, re.IGNORECASE), re.compile(r"(?:date|time)+(?:stamp)?", re.IGNORECASE))
_CODE = re.compile(r"[{};]\s*[}.#]|\{\{|function\s?\(|=>")
_DATA_ATTRIBUTES = etree.XPath("//div/@*[string-length() > 200]", smart_strings=False)
_LEAST_SIZE = 25


class Embedded(NamedTuple):
    markup: str
    size: float
    title: str
    published: datetime | None


class _Value(NamedTuple):
    key: str
    text: str
    objects: tuple[tuple[int, str], ...]  # Those around it, outermost first: a serial number and the key of each.


def find_embedded(outline: Outline, opening: str) -> Embedded | None:
    """`opening` is the start of the text, if the page shows that much; data without it is some other story."""
    spellings = (opening, json.dumps(opening)[1:-1])
    scripts = [script for script in outline.metadata.scripts if any(spelling in script for spelling in spellings)]
    found = [_in_script(script, outline) for script in scripts if _HOLDS_TEXT.search(script)]
    attributes = cast("list[str]", _DATA_ATTRIBUTES(outline.page.root))
    found += [_in_script(data, outline) for data in attributes if data.startswith("{") and _HOLDS_TEXT.search(data)]
    for element in outline.page.root.iter("textarea", "template", "noscript"):
        markup = "".join(f"<p>{html.escape(line.text)}</p>" for line in read_lines(element) if is_prose(line))
        markup = element.text if element.text and _MARKUP.search(element.text) else markup
        if markup.count("</p>") > 1:
            found.append(Embedded(markup, _prose_size(markup), "", None))
    best = max(filter(None, found), key=lambda embedded: embedded.size, default=None)
    return best if best and best.size >= _LEAST_SIZE else None


def _in_script(script: str, outline: Outline) -> Embedded | None:
    if script.lstrip().startswith("<") and not script.lstrip().startswith("<!--"):
        return Embedded(script, _prose_size(script) / 2, "", None) if "{{" not in script else None
    values = list(_values(unquote(script) if script.lstrip().startswith("%7B") else script, count(), ()))
    texts = [(_as_markup(group), group[0]) for group in _texts(values)]
    if not texts:
        return None
    size, markup, body = max((_prose_size(markup) * _credence(value, markup), markup, value) for markup, value in texts)

    def nearest(key: re.Pattern[str]) -> list[str]:
        """Values in the body's own object, around it, or in just one of its children; never another story's."""
        named = [value for value in values if key.fullmatch(value.key)]
        own = [value for value in named if value.objects == body.objects[: len(value.objects)]]
        within = [value for value in named if value.objects and value.objects[:-1] == body.objects]
        own += within if len(within) == 1 and not own else []
        return [value.text for value in sorted(own, key=lambda value: -len(value.objects))]

    dates = (full_date(text, outline.page.fetched) for key in _DATE_KEYS for text in nearest(key))
    return Embedded(markup, size, html.unescape(next(iter(nearest(_TITLE_KEY)), "")), next(filter(None, dates), None))


def _values(script: str, serials: Iterator[int], outer: tuple[tuple[int, str], ...]) -> Iterator[_Value]:
    """The strings and numbers of JSON or JavaScript, with the key that each belongs to."""
    objects, key = outer, ""
    for found in _TOKEN.finditer(script):
        token = found["token"]
        if found[0] in ("{", "}"):
            opens = found[0] == "{"
            key = key if opens or not objects else objects[-1][1]
            objects = (*objects[-30:], (next(serials), key)) if opens else objects[:-1]
        elif token is None:
            continue
        elif found["assigned"]:
            key = key if token in ("parse", "decodeURIComponent", "unescape", "JsDecode") else token.strip("\"'")
        elif token[0] in "\"'`":
            text = unescape(token[1:-1])
            if text.startswith(('{"', '[{"')) and len(text) < len(script):
                yield from _values(text, serials, objects)
            else:
                yield _Value(key, text, objects)
        elif token.isdigit():
            yield _Value(key, token, objects)


def _texts(values: list[_Value]) -> Iterator[list[_Value]]:
    """Each whole text: one string of several paragraphs, or a list of strings with one each."""
    runs: dict[tuple[object, ...], list[_Value]] = defaultdict(list)
    for value in values:
        if _OTHER_TEXT.search(" ".join([value.key, *(key for _, key in value.objects[-2:])])):
            continue
        if value.text.count("/p") > 1 or value.text.count("\n") > 1:
            yield [value]
        elif len(value.text) > 3 and (" " in value.text or not value.text.isascii()):
            runs[value.key, *(key for _, key in value.objects)].append(value)
    titled = {value.objects for value in values if _TITLE_KEY.fullmatch(value.key)}
    for run in runs.values():
        if len({value.objects for value in run} & titled) < 2:  # Otherwise they are the teasers of a list.
            yield run


def _as_markup(values: list[_Value]) -> str:
    texts = [html.unescape(value.text) if "&lt;" in value.text[:40] else value.text for value in values]
    return "".join(text if _MARKUP.search(text) else f"<p>{text.replace(chr(10), '<br>')}</p>" for text in texts)


def _credence(value: _Value, markup: str) -> float:
    keys = [value.key, *(key for _, key in value.objects[-1:])]
    return 1.0 if any(map(_BODY_KEY.search, keys)) else 0.5 if markup.count("</p>") > 1 else 0.1


def _prose_size(markup: str) -> float:
    if not _HOLDS_TEXT.search(markup) or len(markup) < _LEAST_SIZE:
        return 0.0
    return sum(line.size for line in read_lines(parse_html(markup)) if _is_writing(line))


def _is_writing(line: Line) -> bool:
    return is_prose(line) and not is_legal(line) and not _CODE.search(line.text)
