"""The cells of a workbook (xlsx, xls, ods) as text."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from opinion.model import OpinionError

LARGEST_WORKBOOK = 1_000_000_000  # Bytes once unpacked; a sheet is held in memory whole.


def read_sheets(path: Path) -> Iterator[Iterator[tuple[int, list[str]]]]:
    """The numbered rows of each visible sheet."""
    try:
        _refuse_huge(path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            for sheet in workbook.sheets_metadata:
                if sheet.visible == SheetVisibleEnum.Visible:
                    yield _rows(workbook.get_sheet_by_name(sheet.name, load_merged_cells=False))
    except (CalamineError, BadZipFile) as error:
        raise OpinionError(
            f"{path} cannot be opened as a workbook ({error}). Save it again as xlsx or CSV, without a password."
        ) from error


def _refuse_huge(path: Path) -> None:
    if is_zipfile(path):
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_WORKBOOK:
                raise OpinionError(f"{path} unpacks to over {LARGEST_WORKBOOK // 10**6:,} MB. Save it as CSV.")


def _rows(sheet: CalamineSheet) -> Iterator[tuple[int, list[str]]]:
    if sheet.start is not None:
        for number, cells in enumerate(sheet.iter_rows(), 1):
            yield number, [_text(cell) for cell in cells]


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, date) else str(cell).strip()
