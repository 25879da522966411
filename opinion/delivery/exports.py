"""Documents as JSON Lines, CSV or a workbook. Nothing that was crawled can run as a formula."""

import csv
import io
from collections.abc import Iterable
from datetime import datetime
from typing import IO, Any

import orjson

from opinion.model import CHINA
from opinion.store.base import Row, moment

FORMATS = {
    "jsonl": "application/x-ndjson",
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
# Each field, with the width of its column in a workbook.
FIELDS = {
    "key": 18,
    "id": 12,
    "url": 30,
    "title": 50,
    "body": 60,
    "published": 17,
    "reposts": 9,
    "comments": 11,
    "likes": 8,
    "site": 20,
    "story": 18,
    "event": 18,
    "section": 14,
    "sentiment": 11,
    "relevance": 11,
    "score": 8,
    "kind": 8,
    "source": 16,
    "first_seen": 17,
    "withdrawn": 17,
}
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")
_TIMES = ("published", "first_seen", "withdrawn")
_LONGEST_CELL = 32_767  # Excel's limits, in UTF-16 units and in rows.
_SHEET_ROWS = 1_048_576
_FIRST_DAY = "1900-03-01"  # Excel cannot show an earlier date rightly, so that is written as text.


def write_export(rows: Iterable[Row], format: str, file: IO[bytes]) -> None:
    {"jsonl": _write_jsonl, "csv": _write_csv, "xlsx": _write_xlsx}[format](rows, file)


def exported(row: Row) -> dict[str, Any]:
    record = {name: row.get(name) for name in FIELDS}
    for name in ("first_seen", "withdrawn"):
        if row.get(name) is not None:
            record[name] = moment(row[name]).isoformat(timespec="seconds")
    return record


def _write_jsonl(rows: Iterable[Row], file: IO[bytes]) -> None:
    for row in rows:
        details = {name: row[name] for name in ("byline", "credit", "replies", "extra") if row.get(name)}
        line = orjson.dumps(exported(row) | details, option=orjson.OPT_APPEND_NEWLINE)
        for separator in "\x85\u2028\u2029":  # Some readers end a line at these.
            line = line.replace(separator.encode(), rb"\u%04x" % ord(separator))
        file.write(line)


def _write_csv(rows: Iterable[Row], file: IO[bytes]) -> None:
    text = io.StringIO("\ufeff")  # Without the mark, Excel reads the file in the local code page.
    text.seek(1)
    writer = csv.writer(text)

    def write(cells: Iterable[object]) -> None:
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell for cell in cells
        )
        file.write(text.getvalue().encode())
        text.seek(0)
        text.truncate()

    write(FIELDS)
    for row in rows:
        write(exported(row).values())


def _write_xlsx(rows: Iterable[Row], file: IO[bytes]) -> None:
    from xlsxwriter import Workbook

    with Workbook(file, {"constant_memory": True, "use_zip64": True}) as workbook:
        dated = workbook.add_format({"num_format": "yyyy-mm-dd hh:mm"})
        sheet, line = _new_sheet(workbook), 0
        for row in rows:
            if (line := line + 1) == _SHEET_ROWS:
                sheet, line = _new_sheet(workbook), 1
            for place, (name, value) in enumerate(exported(row).items()):
                if name in _TIMES and value and value >= _FIRST_DAY:
                    time = datetime.fromisoformat(value).astimezone(CHINA).replace(tzinfo=None)
                    sheet.write_datetime(line, place, time, dated)
                elif isinstance(value, str) or (name == "id" and value is not None):
                    sheet.write_string(line, place, _cell_text(str(value)))
                elif value is not None:
                    sheet.write(line, place, value)


def _new_sheet(workbook: Any) -> Any:
    sheet = workbook.add_worksheet()
    for place, width in enumerate(FIELDS.values()):
        sheet.set_column(place, place, width)
    sheet.write_row(0, 0, FIELDS, workbook.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, _SHEET_ROWS - 1, len(FIELDS) - 1)
    return sheet


def _cell_text(text: str) -> str:
    if text.startswith("<r>"):  # XlsxWriter would pass <r>...</r> into the sheet as markup.
        text = f" {text}"
    if len(units := text.encode("utf-16-le")) > 2 * _LONGEST_CELL:
        return units[: 2 * _LONGEST_CELL - 2].decode("utf-16-le", errors="ignore") + "…"
    return text
