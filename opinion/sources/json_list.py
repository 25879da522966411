"""JSON and JSONP lists, with the path and field names worked out or given, and lists sent as an HTML fragment."""

import re
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import quote

from opinion.extraction.fields import ADDRESS, UNNAMED, is_page_address, rank_as
from opinion.extraction.lists import read_list
from opinion.extraction.page import parse_page
from opinion.model import Record
from opinion.sources.replies import dig, excerpt, objects_at
from opinion.sources.trouble import SourceFailed, Trouble
from opinion.sources.visit import Visit
from opinion.topics.source import JsonFields

Item = dict[str, Any]
DEEPEST = 8
SAMPLE = 20

_FIELD_SLOT = re.compile(r"\{([\w.]+)\}")


def json_records(visit: Visit, data: Any, base: str, given: JsonFields) -> list[Record]:
    lists = _lists(data) if given.list is None else [objects_at(data, given.list)]
    candidates = [_records(visit, items, base, given) for items in lists]
    for text in _strings(data if given.list is None else dig(data, given.list)):
        if "<a " in text and text.count("href") > (given.list is None and bool(any(candidates))):
            page = parse_page(text.encode(), base, "utf-8", visit.clock())
            candidates.append(list(read_list(page).records))
    return max(candidates, key=_weight, default=[])


def check_for_refusal(data: Any) -> None:
    """For a reply with no records: many services report an error inside an HTTP 200."""
    for part in (data, dig(data, "result.status"), dig(data, "status"), dig(data, "error")):
        if not isinstance(part, dict):
            continue
        code = str(part.get("code", part.get("errcode", part.get("errno", 0)))).lower()
        message = part.get("message") or part.get("msg") or part.get("errmsg") or part.get("error")
        if (
            part.get("success") is False
            or part.get("error")
            or code.lstrip("0") not in ("", "1", "200", "ok", "success")
        ):
            raise SourceFailed(Trouble.ERROR, f"the service reports an error: {excerpt(message or code)}")


def _weight(records: list[Record]) -> int:
    """Headlines with dates outweigh a longer menu."""
    return sum(min(len(record.title), 20) * (3 if record.published else 1) + 1 for record in records)


def _lists(data: Any, depth: int = 0) -> Iterator[list[Item]]:
    if depth > DEEPEST or not isinstance(data, list | dict):
        return
    values = list(data.values()) if isinstance(data, dict) else data
    items = [value for value in values if isinstance(value, dict)]
    if items and (isinstance(data, list) or all(key.isdecimal() for key in data)):
        yield items
        # Groups of items, as by day or by card, make one list.
        groups: dict[str, list[Any]] = {}
        for key, value in (pair for item in items for pair in item.items() if isinstance(pair[1], list)):
            groups.setdefault(key, []).extend(value)
        for members in groups.values():
            yield from _lists(members, depth + 1)
    else:
        for value in values:
            yield from _lists(value, depth + 1)


def _strings(data: Any, depth: int = 0) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict) and depth < DEEPEST:
        for value in data.values():
            yield from _strings(value, depth + 1)


def _records(visit: Visit, items: list[Item], base: str, given: JsonFields) -> list[Record]:
    sample = items[:SAMPLE]
    tests: dict[str, Callable[[Any], object]] = {
        "url": lambda value: isinstance(value, str) and is_page_address(value.strip()),
        "title": lambda value: isinstance(value, str) and len(value) > 3 and not ADDRESS.fullmatch(value),
        "published": visit.date,
        "summary": lambda value: isinstance(value, str) and value,
    }
    paths = {
        field: [path] if (path := getattr(given, field)) else _paths_for(field, sample, fits)
        for field, fits in tests.items()
    }

    def value(item: Item, field: str) -> Any:
        # Rows vary in shape, so each takes the best of the fields that it has.
        values = (_read(item, path) for path in paths[field])
        return next(filter(None if getattr(given, field) else tests[field], values), None)

    records = (visit.record(base, *(value(item, field) for field in tests)) for item in items)
    return [record for record in records if record]


def _paths_for(field: str, sample: list[Item], fits: Callable[[Any], object]) -> list[str]:
    ranked = []
    for path in dict.fromkeys(path for item in sample for path in _paths(item)):
        if (rank := rank_as(field, path)) is None or (rank == UNNAMED and field == "summary"):
            continue
        values = {str(value) for item in sample if fits(value := dig(item, path))}
        repeats = len(values) == 1 < len(sample) and field in ("url", "title")
        if values and (rank != UNNAMED or len(values) > len(sample) / 2):
            ranked.append((repeats, rank, path.count("."), -len(values), -max(map(len, values)), path))
    return [entry[-1] for entry in sorted(ranked)[:3]]


def _paths(item: Item) -> Iterator[str]:
    for key, value in item.items():
        if isinstance(value, dict):
            yield from (f"{key}.{inner}" for inner, part in value.items() if isinstance(part, str | int))
        elif isinstance(value, str | int):
            yield key


def _read(item: Item, path: str) -> Any:
    slots = _FIELD_SLOT.findall(path)
    if not slots:
        return dig(item, path)
    if any(dig(item, slot) in (None, "") for slot in slots):
        return None
    return _FIELD_SLOT.sub(lambda slot: quote(str(dig(item, slot[1]))), path)
