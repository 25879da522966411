"""Lists of sources that users bring: OPML, a table, or one address a line."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree
from pydantic import ValidationError

from opinion.files.headings import Headings
from opinion.files.tables import Row, is_workbook, limited, read_table
from opinion.files.text import read_lines, read_start, read_text, refuse_larger
from opinion.model import OpinionError
from opinion.sources.replies import mended_xml
from opinion.topics.files import LARGEST_FILE
from opinion.topics.source import MOST_SOURCES, Source
from opinion.urls import canonical

COLUMNS = {
    "url": ("address", "link", "feed", "feed url", "xmlurl", "网址", "網址", "地址", "链接", "网站地址", "栏目地址"),
    "name": ("title", "site", "名称", "名字", "网站", "网站名称", "栏目", "栏目名称", "来源"),
    "kind": ("类型",),
    "urgent": ("紧急",),
    "on_topic": ("全部相关",),
    "render": ("渲染",),
    "enabled": ("启用",),
}
_SWITCHES = ("urgent", "on_topic", "render", "enabled")
_WORDS = {"是": "yes", "√": "yes", "✓": "yes", "x": "yes", "1.0": "yes", "否": "no", "0.0": "no"}
# A comma or semicolon belongs to an address, unless a Chinese name or another address follows it.
_ADDRESS = re.compile(r"""(?<![A-Za-z])[A-Za-z]+://(?:(?![,;](?:https?://|[^!-~]))[^\s<>"，；、。（）])++""")
_MISTYPED = re.compile(r"[!-~]*[./:：][!-~]*")
_AROUND_A_NAME = re.compile(r"^(?:\d{1,5}[.、)）]|[-*•\s[(（,，;；\"'])+|[-\s:：,，;；、。()（）<>\]\"']+$")
_BARE_HOST = re.compile(r"(?:[\w-]+\.)+[a-z]{2,}(?::\d+)?(?:[/?]\S*)?", re.IGNORECASE | re.ASCII)


def declare(**given: Any) -> Source:
    """A source from what a user typed."""
    if _BARE_HOST.fullmatch(url := given.get("url", "").strip()):
        given["url"] = f"https://{url}"
    try:
        return Source(**given)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = fault["msg"].removeprefix("Value error, ")
        found = "" if fault["type"] == "value_error" else f", not {fault['input']!r:.80}"
        raise OpinionError(": ".join([*map(str, fault["loc"]), f"{cause}{found}."])) from None


def read_sources(path: Path) -> list[Source]:
    refuse_larger(path, LARGEST_FILE)
    sources: dict[str, Source] = {}
    names = set()
    for line, cells in limited(_entries(path), path):
        given = {name: cell for name, cell in cells.items() if cell}
        try:
            source = declare(**given)
        except OpinionError as error:
            raise OpinionError(f"{path}, line {line}: {error}") from None
        if source.name in names:  # Several columns of one site often share its name.
            source = source.model_copy(update={"name": f"{source.name} {source.url}"})
        names.add(source.name)
        sources.setdefault(canonical(source.url) or source.name, source)
        if len(sources) > MOST_SOURCES:
            raise OpinionError(f"{path} lists more than {MOST_SOURCES:,} sources. Share them between topics.")
    if not sources:
        raise OpinionError(f"{path} lists no source. It needs a column named url, or one address a line.")
    return list(sources.values())


def _entries(path: Path) -> Iterator[Row]:
    if is_workbook(path):
        return _rows(path)
    start = read_start(path).lstrip()
    if start.startswith("<") and not _ADDRESS.match(start[1:]):
        return _outlines(path)
    headings = Headings(COLUMNS, ["url"])
    has_header = any(headings.fit(re.split("[,;\t|，]", line[:2000])) > 1 for line in start.split("\n")[:30])
    return _rows(path) if has_header or path.suffix.lower() in (".csv", ".tsv") else _lines(path)


def _lines(path: Path) -> Iterator[Row]:
    """Addresses as people note them, perhaps beside a name. A line that holds none is a heading."""
    for number, line in enumerate(read_lines(path), 1):
        text = re.split(r"(?:^|\s)#", line, maxsplit=1)[0].strip()
        urls = _ADDRESS.findall(text) or [word for word in text.split() if _BARE_HOST.fullmatch(word)]
        if not urls and re.search("[a-z/:]", text) and _MISTYPED.fullmatch(text[:2000]) and text[-1] not in ".:：":
            urls = [text]  # It is refused, with its line.
        name = _AROUND_A_NAME.sub("", text.replace(urls[0], "")[:200]) if len(urls) == 1 else ""
        for url in urls:
            yield number, {"url": url.rstrip(",;'" if "(" in url else ",;')"), "name": name}


def _rows(path: Path) -> Iterator[Row]:
    for line, row in read_table(path, COLUMNS, required=("url",), headerless=True):
        if "://" in row["name"] and "://" not in row["url"]:  # With no header, the name may come first.
            row["url"], row["name"] = row["name"], row["url"]
        is_heading = not any(list(row.values())[1:]) and not re.search(r"\w\.\w|://", row["url"])
        if row["url"].startswith("#") or is_heading or not (row["url"] or row["kind"]):
            continue
        row |= {name: _WORDS.get(row[name].lower(), row[name]) for name in _SWITCHES}
        if len(urls := _ADDRESS.findall(f"{row['url']} {row['name']}")) < 2:
            yield line, row
        else:
            name = "" if "://" in row["name"] else row["name"]
            yield from ((line, row | {"url": url, "name": name}) for url in urls)


def _outlines(path: Path) -> Iterator[Row]:
    xml = mended_xml(read_text(path).lstrip().encode())
    try:
        root = etree.fromstring(xml, etree.XMLParser(encoding="utf-8", resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise OpinionError(f"{path} is not valid OPML: {error.msg}.") from None
    for outline in root.iter("{*}outline"):
        given = {str(name).lower(): str(value).strip() for name, value in outline.items()}
        if url := given.get("xmlurl") or given.get("url") or given.get("htmlurl"):
            name = given.get("text") or given.get("title", "")
            yield outline.sourceline or 0, {"url": re.sub(r"^feed://", "http://", url), "name": name}
