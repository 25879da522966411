"""Tables as users really save them: CSV with any usual separator, or a workbook."""

import csv
import logging
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from opinion.files.headings import Columns, Headings
from opinion.files.text import LONGEST_LINE, read_lines, read_start, reading
from opinion.model import OpinionError

Line = tuple[int, list[str]]  # A row's number and its cells.
Row = tuple[int, dict[str, str]]
Cells = TypeVar("Cells")

MOST_ROWS = 200_000  # Of a list that is held in memory.
_MOST_CELLS = 16_384  # Of a row, as in Excel.
_HEAD = 30  # The header lies within this many rows that hold anything.
_SEPARATORS = ",\t;|，"
_NOT_A_ROW = re.compile(r"```|sep=.?$")  # The fence of pasted text, and Excel's note of the separator.
_NOT_A_TABLE = re.compile(r"\s*(?:<[?!A-Za-z]|\{\s*\"|\[\s*[\"{\[]|%PDF)")
_TOTAL = re.compile(r"(?i)(?:[合总總小]\s*[计計]|(?:grand )?totals?)[:：]?[\s\d.,%-]*\d%?")
_WEB_ADDRESS = re.compile(r"\w\.\w|://", re.ASCII)

logger = logging.getLogger(__name__)


class NoHeader(OpinionError):
    """Some tables can be read without one: see `read_bare_rows`."""


def is_workbook(path: Path) -> bool:
    with reading(path), path.open("rb") as file:
        return file.read(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(
    path: Path,
    columns: Columns,
    required: Collection[str] = (),
    *,
    headerless: bool = False,
    report: Callable[[str], None] | None = None,
) -> Iterator[Row]:
    """Each row's line number and its cells, trimmed, under the names of `columns`; a missing one is "".

    With `headerless`, a file that has no header is read as having these columns in this order.
    With `report`, a row that has too many cells is reported to it and left out.
    """
    headings, has_header = Headings(columns, required), False
    for header, rows in _tables(path, headings):
        has_header, places = True, headings.places(header)
        for number, cells in rows:
            if any(cells[len(header) :]):
                (report or _refuse)(
                    f"{path}, line {number} has more cells than the header. Put quotes around text that holds the "
                    "separator, or give every column a heading."
                )
            elif cells != header and any((row := _named(cells, places, columns)).values()):
                yield number, row
    if has_header:
        return
    if not is_workbook(path) and _NOT_A_TABLE.match(read_start(path)):
        raise OpinionError(f"{path} is a web page, XML, JSON or PDF, not a table. Save the table as xlsx or CSV.")
    if not headerless:
        wanted = " and ".join(f'"{name}"' for name in required or list(columns)[:1])
        raise NoHeader(f"{path} has no header row with {wanted}. The columns it may have: {', '.join(columns)}.")
    places = {name: at for at, name in enumerate(columns)}
    yield from ((number, _named(cells, places, columns)) for number, cells in read_bare_rows(path, columns))


def read_bare_rows(path: Path, columns: Columns) -> Iterator[Line]:
    """The rows of a table that has no header."""
    sheets = [(name, chain([first], rows)) for name, rows in _sheets(path, Headings({})) if (first := next(rows, None))]
    if len(sheets) > 1:
        raise OpinionError(
            f"{path} has several sheets ({', '.join(name for name, _ in sheets[:5])}) and no header row. "
            f'Put the heading "{next(iter(columns))}" above that column on each sheet that is to be read.'
        )
    return chain.from_iterable(rows for _, rows in sheets)


def limited(rows: Iterable[tuple[int, Cells]], path: Path) -> Iterator[tuple[int, Cells]]:
    for count, row in enumerate(rows):
        if count == MOST_ROWS:
            raise OpinionError(f"{path} has over {MOST_ROWS:,} rows, the limit for such a list. Split it.")
        yield row


def _named(cells: list[str], places: dict[str, int], columns: Columns) -> dict[str, str]:
    """Where the row shows no address, a hyperlink on 查看原文 or on its title stands for one."""
    row = dict.fromkeys(columns, "") | {name: cells[at] for name, at in places.items() if at < len(cells)}
    if "url" in row and not _WEB_ADDRESS.search(row["url"]):
        links = (getattr(row.get(name), "link", "") for name in ("url", "title", "name"))
        row["url"] = next(filter(None, links), row["url"])
    return {name: str(cell) for name, cell in row.items()}


def _refuse(message: str) -> None:
    raise OpinionError(message)


def _tables(path: Path, headings: Headings) -> Iterator[tuple[list[str], Iterable[Line]]]:
    """The header and rows of each sheet that has one. A cover sheet may hold one heading by chance: 名称, 词表."""
    found, doubtful, others = False, [], []
    for name, rows in _sheets(path, headings):
        if not (head := list(islice(rows, _HEAD))):
            continue
        fits = [headings.fit(cells) for _, cells in head]
        start = fits.index(fit := max(fits))
        table = head[start][1], chain(head[start + 1 :], rows)
        if fit > 1 or fit == sum(map(bool, table[0])):
            found = True
            yield table
        elif fit:
            doubtful.append((name, table))
        else:
            others.append(name)
    if found:
        others += [name for name, _ in doubtful]
    elif len({header[min(headings.places(header).values())] for _, (header, _) in doubtful}) > 1:
        names = " and ".join(name for name, _ in doubtful[:5])
        raise OpinionError(f"{path}: the sheets {names} have different headings. Hide those that are not to be read.")
    else:
        yield from (table for _, table in doubtful)
    if others and (found or doubtful):
        logger.warning("%s: sheets left out for having no header row: %s.", path, ", ".join(others))


def _sheets(path: Path, headings: Headings) -> Iterator[tuple[str, Iterator[Line]]]:
    if is_workbook(path):
        from opinion.files.workbooks import read_sheets

        yield from ((name, _filled(rows)) for name, rows in read_sheets(path))
    elif not _NOT_A_TABLE.match(read_start(path)):
        yield "", _filled(_text_rows(path, _separator(path, headings)))


def _filled(rows: Iterator[Line]) -> Iterator[Line]:
    """The rows that hold anything, without a last row of totals."""
    filled = (row for row in rows if any(row[1]) and not _NOT_A_ROW.match(row[1][0]))
    for row in filled:
        if not _TOTAL.fullmatch(" ".join(filter(None, row[1]))):
            yield row
        elif following := next(filled, None):
            yield from (row, following)


def _separator(path: Path, headings: Headings) -> str:
    head = [line[:2000] for line in islice((line for line in read_lines(path) if re.search(r"\w", line)), _HEAD)]

    def merit(separator: str) -> tuple[int, int]:
        fit, line = max(((headings.fit(line.split(separator)), line) for line in head), default=(0, ""))
        if fit:
            return fit, line.count(separator)
        return 0, 2 * sum(separator in line for line in head) + (separator in "\t;")  # Commas may be decimal signs.

    return max(_SEPARATORS, key=merit)


def _text_rows(path: Path, separator: str) -> Iterator[Line]:
    csv.field_size_limit(LONGEST_LINE)
    reader = csv.reader(read_lines(path), delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            if len(cells) > _MOST_CELLS:
                raise OpinionError(
                    f"{path}, line {number} has over {_MOST_CELLS:,} cells. Put one record on each line."
                )
            yield number, [cell.strip().strip("\0") for cell in cells]  # Fixed-width exports pad with NUL.
            number = reader.line_num + 1
    except csv.Error as error:
        raise OpinionError(
            f"{path}, line {number} has a quotation mark out of place ({error}). "
            'Put quotes around the whole cell, and write "" for one inside it.'
        ) from error
