"""Lists of sources that users bring: OPML, a table, or one address a line."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree
from pydantic import ValidationError

from opinion.model import OpinionError
from opinion.tabular import is_workbook, read_table, read_text
from opinion.topics.source import Source
from opinion.urls import canonical

MOST_SOURCES = 50_000
LARGEST_FILE = 10 * 2**20
COLUMNS = {
    "url": ("url", "address", "link", "feed", "feed url", "xmlurl", "网址", "地址", "链接", "网站地址", "栏目地址"),
    "name": ("name", "title", "site", "名称", "名字", "网站", "网站名称", "栏目", "栏目名称", "来源"),
    "kind": ("kind", "类型"),
    "urgent": ("urgent", "紧急"),
    "on_topic": ("on_topic", "on topic", "全部相关"),
    "render": ("render", "渲染"),
    "enabled": ("enabled", "启用"),
}
_SWITCHES = ("urgent", "on_topic", "render", "enabled")
_WORDS = {"是": "yes", "√": "yes", "✓": "yes", "x": "yes", "1.0": "yes", "否": "no", "0.0": "no"}
_ADDRESS_LINE = re.compile(r"(\w+://[^\s,;]+(?:[,;][!-~]+)?)(?:\s+#.*)?")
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
    if path.is_file() and path.stat().st_size > LARGEST_FILE:
        raise OpinionError(f"{path} is larger than 10 MB, too large for a list of sources.")
    sources: dict[str, Source] = {}
    names = set()
    for line, cells in _outlines(path) if path.suffix.lower() in (".opml", ".xml") else _lines(path) or _rows(path):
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
            raise OpinionError(f"{path} lists more than {MOST_SOURCES} sources. Share them between topics.")
    if not sources:
        raise OpinionError(f"{path} lists no source. It needs a column named url, or one address a line.")
    return list(sources.values())


def _lines(path: Path) -> list[tuple[int, dict[str, str]]]:
    """A plain list of addresses, if the file is one. A comma or semicolon there belongs to the address."""
    if path.suffix.lower() in (".csv", ".tsv") or is_workbook(path):
        return []
    lines = [(number, text.strip()) for number, text in enumerate(read_text(path).split("\n"), 1)]
    found = [(number, _ADDRESS_LINE.fullmatch(text)) for number, text in lines if "://" in text and text[0] != "#"]
    bare = [(number, text) for number, text in lines if _BARE_HOST.fullmatch(text)]
    addresses = [(number, address[1]) for number, address in found if address]
    return [(number, {"url": url}) for number, url in sorted(addresses + bare)] if len(addresses) == len(found) else []


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    for line, row in read_table(path, COLUMNS, required=("url",), headerless=True):
        if "://" in row["name"] and "://" not in row["url"]:  # With no header, the name may come first.
            row["url"], row["name"] = row["name"], row["url"]
        is_heading = not any(list(row.values())[1:]) and not re.search(r"\w\.\w|://", row["url"])
        if not row["url"].startswith("#") and not is_heading and (row["url"] or row["kind"]):
            yield line, row | {name: _WORDS.get(row[name].lower(), row[name]) for name in _SWITCHES}


def _outlines(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    text = re.sub(r"&(?!#?\w+;)", "&amp;", read_text(path).lstrip())  # Many exporters leave a URL's & bare.
    try:
        root = etree.fromstring(text.encode(), etree.XMLParser(encoding="utf-8", resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise OpinionError(f"{path} is not valid OPML: {error.msg}.") from None
    for outline in root.iter("{*}outline"):
        given = {str(name).lower(): str(value).strip() for name, value in outline.items()}
        if url := given.get("xmlurl") or given.get("url") or given.get("htmlurl"):
            name = given.get("text") or given.get("title", "")
            yield outline.sourceline or 0, {"url": re.sub(r"^feed://", "http://", url), "name": name}
