"""Documents from a user's file: JSON Lines, a JSON list, CSV or a workbook."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from opinion.cells import Dates, is_nothing, read_count, read_url
from opinion.delivery.exports import FORMULA_STARTS
from opinion.files.headings import Headings
from opinion.files.json_records import as_object, inner_records, read_json, unwrapped
from opinion.files.tables import is_workbook, read_table
from opinion.ingest import LONGEST_BODY
from opinion.model import Document, OpinionError

COLUMNS = {
    "id": ("编号", "編號", "文章id", "微博id"),
    "url": ("link", "链接", "网址", "原文链接", "文章链接", "微博链接", "新闻链接", "原文地址", "連結", "網址"),
    "title": ("headline", "标题", "文章标题", "新闻标题", "標題"),
    "body": (
        *("content", "full text", "text", "正文", "正文内容", "内容", "微博正文", "微博内容", "文章内容", "新闻内容"),
        *("全文", "文本", "內容", "內文"),
    ),
    "published": (
        *("published at", "publish time", "publish date", "pub date", "pub time", "发布时间", "发布日期", "发表时间"),
        *("发文时间", "發布時間", "發佈時間", "date", "datetime", "日期", "time", "时间", "時間"),
        *("created at", "create time", "created time", "timestamp"),
    ),
    "reposts": ("reposts count", "retweet count", "shares", "retweets", "转发数", "转发量", "转发", "轉發數"),
    "comments": ("comments count", "comment count", "reply count", "评论数", "评论量", "評論數"),
    "likes": ("attitudes count", "like count", "favorite count", "点赞数", "点赞量", "点赞", "點讚數"),
    "site": ("网站", "站点"),
    "source": (),
    "kind": (),
    "credit": ("来源", "來源"),
    "time": ("时间", "時間"),  # The time of day, where the date has a column of its own.
}
_HEADINGS = Headings(COLUMNS)
_TIME_OF_DAY = re.compile(r"(?:[上下]午 ?)?\d\d?[:：]\d\d")
_LONGEST_POST = 600  # Text with no title, up to this long, is a post.
Value = TypeVar("Value")
Fields = Mapping[str, Any]  # Under the names of COLUMNS.


@dataclass
class DocumentFile:
    """A row that cannot be read costs only itself, and is reported."""

    path: Path
    report: Callable[[str], None]
    dates: Dates = field(default_factory=Dates)
    line: int = 0  # The one being read.
    textless: int = 0  # Rows passed over, such as remarks.

    def documents(self, topic: str, now: datetime) -> Iterator[Document]:
        return self._each(lambda fields: _document(fields, topic, now, self.dates))

    def texts(self) -> Iterator[tuple[str, str]]:
        """Each title and body, whatever the other fields hold."""
        return self._each(lambda fields: (_read(fields, "title", str), _read(fields, "body", _body)))

    def _each(self, make: Callable[[Fields], Value]) -> Iterator[Value]:
        records = None if is_workbook(self.path) else read_json(self.path)
        for line, record in records or self._table():
            self.line = line
            try:
                found = _fields(as_object(record))
            except OpinionError as error:
                self.report(f"{self.path}, line {line}: {error}")
                continue
            for number, fields in enumerate(found, 1):
                try:
                    yield make(fields)
                except OpinionError as error:
                    item = f", item {number}" if len(found) > 1 else ""
                    self.report(f"{self.path}, line {line}{item}: {error}")

    def _table(self) -> Iterator[tuple[int, object]]:
        for number, row in read_table(self.path, COLUMNS, required=["body"], report=self.report):
            if row["body"] or row["title"] or row["url"].startswith("http"):
                yield number, {name: _unguarded(cell) for name, cell in row.items()}
            else:
                self.textless += 1


def _fields(record: dict[str, Any]) -> list[Fields]:
    """Of the record, or of each record in the list that it wraps."""
    if "body" in (fields := _named(record)):
        return [fields]
    is_document = fields.keys() & {"id", "url", "title", "comments"}  # Then a list in it is of comments or pictures.
    inner = [] if is_document else [_named(each) for each in inner_records(record)]
    if not any("body" in each for each in inner):
        raise OpinionError(f'there is no "body" among the fields {", ".join(list(record)[:12])[:200]}. Add it.')
    return inner


def _named(record: dict[str, Any]) -> Fields:
    return {name: record[key] for name, key in _headings(tuple(record)).items()}


@lru_cache(maxsize=100)
def _headings(keys: tuple[str, ...]) -> dict[str, str]:
    return {name: keys[place] for name, place in _HEADINGS.places(keys).items()}


def _document(fields: Fields, topic: str, now: datetime, dates: Dates) -> Document:
    if "body" not in fields:
        raise OpinionError('there is no "body". Add it.')
    title, body, kind = _read(fields, "title", str), _read(fields, "body", _body), _read(fields, "kind", str.lower)
    if kind not in ("article", "thread", "post"):
        kind = "article" if title or len(body) > _LONGEST_POST else "post"
    given_id = fields.get("id")
    return Document(
        topic=topic,
        first_seen=now,
        id=given_id if type(given_id) is int and abs(given_id) < 2**63 else _read(fields, "id", _id),
        url=_read(fields, "url", read_url),
        title=title,
        body=body,
        kind=kind,
        published=_read(fields, "published", lambda text: dates.read(_with_time(text, fields.get("time")), now)),
        reposts=_read(fields, "reposts", read_count),
        comments=_read(fields, "comments", read_count),
        likes=_read(fields, "likes", read_count),
        site=_read(fields, "site", str.lower),
        source=_read(fields, "source", str) or None,
        credit=_read(fields, "credit", str),
    )


def _read(fields: Fields, name: str, reader: Callable[[str], Value]) -> Value:
    text = _text(name, fields.get(name))
    try:
        return reader(text)
    except OpinionError as error:
        raise OpinionError(f'{name} "{text[:60]}" {error}') from error


def _text(name: str, value: object) -> str:
    if isinstance(value, dict):
        value = unwrapped(value)
    if isinstance(value, list) and name == "comments":
        return str(len(value))
    if isinstance(value, list) and name == "body" and all(isinstance(part, str) for part in value):
        value = "\n".join(value)
    if isinstance(value, list | dict):
        raise OpinionError(f"{name} holds a list or an object. Give it as text.")
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    return "" if value is None else str(value).replace("\r\n", "\n").strip()


def _with_time(day: str, time: object) -> str:
    if isinstance(time, str) and _TIME_OF_DAY.match(time) and ":" not in day and not is_nothing(day):
        return f"{day} {time}"
    return day


def _unguarded(cell: str) -> str:
    """Without what exports put around text so that Excel neither runs it ('=1) nor rounds it (="007")."""
    if cell.startswith('="') and cell.endswith('"') and cell.count('"') == 2:
        return cell[2:-1]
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
