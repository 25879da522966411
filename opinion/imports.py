"""Documents from a user's file: JSON Lines, a JSON list, CSV or a workbook."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from opinion.cells import Dates, is_nothing, read_count, read_url
from opinion.delivery.exports import FORMULA_STARTS
from opinion.ingest import LONGEST_BODY
from opinion.model import Document, OpinionError
from opinion.tabular import Headings, is_workbook, read_lines, read_table, read_text

COLUMNS = {
    "id": ("编号", "編號", "文章id", "微博id"),
    "url": ("link", "链接", "网址", "原文链接", "文章链接", "連結", "網址"),
    "title": ("headline", "标题", "文章标题", "新闻标题", "標題"),
    "body": ("content", "text", "正文", "内容", "微博正文", "微博内容", "文章内容", "新闻内容", "全文", "內容", "內文"),
    "published": (
        *("published at", "publish time", "publish date", "pub date", "date", "time", "created at"),
        *("发布时间", "发布日期", "发表时间", "日期", "时间", "發布時間", "時間"),
    ),
    "reposts": ("reposts count", "shares", "retweets", "转发数", "转发量", "转发", "轉發數"),
    "comments": ("comments count", "评论数", "评论量", "評論數"),
    "likes": ("attitudes count", "点赞数", "点赞量", "点赞", "點讚數"),
    "site": ("网站", "站点"),
    "source": (),
    "kind": (),
    "credit": ("来源", "來源"),
}
_HEADINGS = Headings(COLUMNS)
_LONGEST_POST = 600  # Text with no title, up to this long, is a post.
Value = TypeVar("Value")


@dataclass
class DocumentFile:
    """Yields the documents of a file. A row that cannot be read costs only itself, and is reported."""

    path: Path
    topic: str
    now: datetime
    report: Callable[[str], None]
    dates: Dates = field(default_factory=Dates)
    line: int = 0  # The one being read.
    textless: int = 0  # Rows passed over, such as totals.

    def __iter__(self) -> Iterator[Document]:
        for line, record in self._records():
            self.line = line
            try:
                yield self._document(record if isinstance(record, dict) else _parsed(record))
            except OpinionError as error:
                self.report(f"{self.path}, line {self.line}: {error}")

    def _records(self) -> Iterator[tuple[int, object]]:
        if not is_workbook(self.path):
            lines = ((number, line) for number, line in enumerate(read_lines(self.path), 1) if line.strip())
            first = next((line.strip() for _, line in lines if not _is_comment(line)), "")
            if not first:
                raise OpinionError(f"{self.path} is empty.")
            if first == "{" or re.match(r"\[\s*(?:[{\]]|$)", first) or re.match(r'\{"[^"]*":\s*\[\s*\{', first):
                return _json_values(self.path)
            if first.startswith("{") or {".jsonl", ".ndjson"} & {suffix.lower() for suffix in self.path.suffixes}:
                numbered = enumerate(read_lines(self.path), 1)
                return ((number, line) for number, line in numbered if line.strip() and not _is_comment(line))
        return self._table()

    def _table(self) -> Iterator[tuple[int, object]]:
        for number, row in read_table(self.path, COLUMNS, required=["body"]):
            if row["body"] or row["title"] or row["url"].startswith("http"):
                yield number, {name: _unguarded(cell) for name, cell in row.items()}
            else:
                self.textless += 1

    def _document(self, record: Mapping[str, Any]) -> Document:
        values = {name: record[heading] for name, heading in _headings(tuple(record)).items()}
        if "body" not in values:
            raise OpinionError(f'there is no "body" among the fields {", ".join(list(record)[:12])}. Add it.')

        def read(name: str, reader: Callable[[str], Value]) -> Value:
            text = _text(name, values.get(name))
            try:
                return reader(text)
            except OpinionError as error:
                raise OpinionError(f'{name} "{text[:60]}" {error}') from error

        title, body, kind = read("title", str), read("body", _body), read("kind", str.lower)
        if kind not in ("article", "thread", "post"):
            kind = "article" if title or len(body) > _LONGEST_POST else "post"
        return Document(
            topic=self.topic,
            first_seen=self.now,
            id=values["id"] if type(values.get("id")) is int and abs(values["id"]) < 2**63 else read("id", _id),
            url=read("url", read_url),
            title=title,
            body=body,
            kind=kind,
            published=read("published", lambda text: self.dates.read(text, self.now)),
            reposts=read("reposts", read_count),
            comments=read("comments", read_count),
            likes=read("likes", read_count),
            site=read("site", str.lower),
            source=read("source", str) or None,
            credit=read("credit", str),
        )


@lru_cache(maxsize=100)
def _headings(keys: tuple[str, ...]) -> dict[str, str]:
    return {name: keys[place] for name, place in _HEADINGS.places(keys).items()}


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", "//", "```"))


def _parsed(line: object) -> dict[str, Any]:
    try:
        # The standard parser is the one that keeps long integers and reads NaN, which pandas writes.
        record = json.loads(line.strip().rstrip(","), strict=False) if isinstance(line, str) else line
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else "too large or deep"
        raise OpinionError(f"this is not JSON ({cause}). Write each document as one object on one line.") from error
    if not isinstance(record, dict):
        raise OpinionError('this is not a JSON object. Write each document as {"body": "..."}.')
    return record


def _json_values(path: Path) -> Iterator[tuple[int, object]]:
    """The objects of a JSON list, or of objects that each take several lines, with the line where each begins."""
    text, decoder, between = read_text(path), json.JSONDecoder(strict=False), re.compile(r"[\s,\[\]]*")
    line, counted, end = 1, 0, 0
    while (start := end + len(between.match(text, end)[0])) < len(text):  # type: ignore[index]
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise OpinionError(f"{path} is not JSON from line {line} on ({error}). Correct it there.") from error
        yield line, value if isinstance(value, dict) else [value]


def _text(name: str, value: object) -> str:
    if isinstance(value, list) and name == "comments":
        return str(len(value))
    if isinstance(value, list) and name == "body" and all(isinstance(part, str) for part in value):
        value = "\n".join(value)
    if isinstance(value, list | dict):
        raise OpinionError(f"{name} holds a list or an object. Give it as text.")
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    return "" if value is None else str(value).replace("\r\n", "\n").strip()


def _unguarded(cell: str) -> str:
    """Without the apostrophe that an export put before what Excel would run as a formula."""
    return cell[1:] if cell.startswith("'") and cell.startswith(FORMULA_STARTS, 1) else cell


def _body(text: str) -> str:
    if len(text) > LONGEST_BODY:
        raise OpinionError(f"is longer than {LONGEST_BODY:,} characters. Split it.")
    return text


def _id(text: str) -> str | None:
    if re.fullmatch(r"\d[.,]\d+E\+\d\d", text):
        raise OpinionError("was rounded by a spreadsheet, so rows can no longer be told apart. Save it as text.")
    if len(text) > 1000 or text != text.encode(errors="replace").decode():
        raise OpinionError("is too long or holds a broken character. Use up to 1,000 characters.")
    return None if is_nothing(text) else text
