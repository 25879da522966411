"""The records of a user's JSON file: one a line, in a list, or in a list inside an object."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from opinion.files.text import read_lines, read_start, read_text
from opinion.model import OpinionError

_COMMENT = r"(?:#|//|```)[^\n]*+"
_BEFORE_THE_FIRST = re.compile(rf"(?:\s|{_COMMENT})*+")
_BETWEEN_VALUES = re.compile(rf"(?:[\s,\[\]]|{_COMMENT})*+")
_NOT_ONE_A_LINE = re.compile(r"\{ *\n|\[\s*(?:[{\]]|$)")
_WRAPPER = re.compile(r'\{[^\[]{0,1000}":\s*\[\s*\{')  # {"total": 9, "data": [{
_DECODER = json.JSONDecoder(strict=False)  # The standard one keeps long integers, and reads the NaN that pandas writes.
_BSON = ("$oid", "$date", "$numberLong", "$numberInt")  # As mongoexport wraps values.


def read_json(path: Path) -> Iterator[tuple[int, object]] | None:
    """Each record with its first line, for `as_object`; None if the file is not JSON."""
    start = read_start(path)
    if not (start := start[_skip(_BEFORE_THE_FIRST, start, 0) :]):
        raise OpinionError(f"{path} is empty.")
    is_whole_line = start.partition("\n")[0].rstrip(", ").endswith("}") and "\n" in start
    if _NOT_ONE_A_LINE.match(start) or (_WRAPPER.match(start) and not (is_whole_line or _is_named_for_lines(path))):
        return _values(path)
    if start.startswith("{") or _is_named_for_lines(path):
        lines = enumerate(read_lines(path), 1)
        return ((number, line) for number, line in lines if not _BEFORE_THE_FIRST.fullmatch(line))
    return None


def _is_named_for_lines(path: Path) -> bool:
    return any(suffix.lower() in (".jsonl", ".ndjson") for suffix in path.suffixes)


def _skip(pattern: re.Pattern[str], text: str, start: int) -> int:
    return found.end() if (found := pattern.match(text, start)) else start


def _values(path: Path) -> Iterator[tuple[int, object]]:
    text = read_text(path)
    line, counted, end = 1, 0, 0
    while (start := _skip(_BETWEEN_VALUES, text, end)) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise OpinionError(f"{path} is not JSON from line {line} on ({error}). Correct it there.") from error
        yield line, value if isinstance(value, dict) else [value]


def as_object(record: object) -> dict[str, Any]:
    """A line is parsed only here, so that a bad one costs only itself."""
    try:
        record = _DECODER.decode(record.strip().rstrip(",")) if isinstance(record, str) else record
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else "too large or deep"
        raise OpinionError(f"this is not JSON ({cause}). Write each document as one object on one line.") from error
    if not isinstance(record, dict):
        raise OpinionError('this is not a JSON object. Write each document as {"body": "..."}.')
    return record


def inner_records(record: dict[str, Any], depth: int = 2) -> list[dict[str, Any]]:
    """The longest list of objects in a saved reply such as {"code": 0, "data": {"list": [...]}}."""
    inside = [inner_records(value, depth - 1) for value in record.values() if depth and isinstance(value, dict)]
    lists = [value for value in record.values() if isinstance(value, list) and all(type(x) is dict for x in value)]
    return max(lists + inside, key=len, default=[])


def unwrapped(value: object) -> object:
    while isinstance(value, dict) and len(value) == 1 and (key := next(iter(value))) in _BSON:
        value = value[key]
    return value
