"""The cells of a workbook (xlsx, xls, ods) as text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from opinion.model import OpinionError

LARGEST_WORKBOOK = 1_000_000_000  # Bytes once unpacked; a sheet is held in memory whole.
Place = tuple[int, int]  # A row and a column, from 0.


class LinkedText(str):
    """The text of a cell that is a hyperlink."""

    link: str


def read_sheets(path: Path) -> Iterator[tuple[str, Iterator[tuple[int, list[str]]]]]:
    """The name and numbered rows of each visible sheet."""
    try:
        members = _members(path)
        is_xlsx, is_ods = "xl/workbook.xml" in members, "content.xml" in members
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            for name in (each.name for each in workbook.sheets_metadata if each.visible == SheetVisibleEnum.Visible):
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=not is_ods, load_hyperlinks=is_xlsx)
                yield name, _rows(sheet, [] if is_ods else sheet.merged_cell_ranges, _links(sheet) if is_xlsx else {})
    except (CalamineError, BadZipFile) as error:
        raise OpinionError(
            f"{path} cannot be opened as a workbook ({error}). Save it again as xlsx or CSV, without a password."
        ) from error


def _members(path: Path) -> list[str]:
    if not is_zipfile(path):
        return []
    with ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > LARGEST_WORKBOOK:
            raise OpinionError(f"{path} unpacks to over {LARGEST_WORKBOOK // 10**6:,} MB. Save it as CSV.")
        return archive.namelist()


def _links(sheet: CalamineSheet) -> dict[Place, str]:
    return {
        link.range[0]: f"{link.target}#{link.location}" if link.location else link.target
        for link in sheet.hyperlinks
        if link.target and link.target.startswith(("http://", "https://"))
    }


def _rows(
    sheet: CalamineSheet, merged: list[tuple[Place, Place]], links: dict[Place, str]
) -> Iterator[tuple[int, list[str]]]:
    """A cell that is merged over several rows stands in each of them."""
    if sheet.start is None:
        return
    left, merges = sheet.start[1], defaultdict(list)
    for (top, column), (bottom, _) in merged:
        if bottom > top and 0 <= column - left < sheet.width:
            merges[top].append((column - left, bottom))
    carried: dict[int, tuple[int, str]] = {}  # By column: the merged cell's last row, and its text.
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for row, values in enumerate(rows):
        if values.count("") == len(values):
            continue
        cells = [_text(value, links.get((row, column))) for column, value in enumerate(values, left)]
        carried = {at: merge for at, merge in carried.items() if merge[0] >= row}
        carried |= {at: (bottom, cells[at]) for at, bottom in merges.get(row, ())}
        for at, (_, text) in carried.items():
            cells[at] = text
        yield row + 1, cells


def _text(value: object, link: str | None) -> str:
    if link:
        linked = LinkedText(_text(value, None))
        linked.link = link
        return linked
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value.isoformat() if isinstance(value, date) else str(value).strip()
