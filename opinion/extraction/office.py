"""The text of spreadsheets, Word files and PDFs."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime, time

MAX_UNPACKED = 100 * 2**20
MAX_CELLS = 5_000_000
MAX_PDF_PAGES = 100

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def lines_of(data: bytes) -> Iterator[str]:
    """Raises ValueError, or the parser's own error, for a file that cannot be read."""
    if b"%PDF-" in data[:1024]:
        return _pdf_lines(data)
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            parts = [part for part in package.infolist() if "/media/" not in part.filename]
            if sum(part.file_size for part in parts) > MAX_UNPACKED:
                raise ValueError(f"it unpacks to more than {MAX_UNPACKED // 2**20} MB")
            is_word = any(part.filename.startswith("word/") for part in parts)
        return _word_lines(data) if is_word else _sheet_lines(data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return _sheet_lines(data)
    raise ValueError("it is no xlsx, xls, docx or pdf file")


def _row(cells: Iterable[object]) -> str:
    return " | ".join(text for cell in cells if (text := _cell(cell)))


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return " ".join(str(value).split())


def _sheet_lines(data: bytes) -> Iterator[str]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for sheet in book.sheets_metadata:
        if sheet.visible == SheetVisibleEnum.Visible:
            yield from map(_row, book.get_sheet_by_name(sheet.name).iter_rows())


def _word_lines(data: bytes) -> Iterator[str]:
    import docx

    for element in docx.Document(io.BytesIO(data)).element.body.iter(f"{_WORD}p", f"{_WORD}tr"):
        if next(element.iterancestors(f"{_WORD}p", f"{_WORD}tr"), None) is None:
            cells = element.iterchildren(f"{_WORD}tc") if element.tag == f"{_WORD}tr" else [element]
            yield _row("".join(run.text or "" for run in cell.iter(f"{_WORD}t")) for cell in cells)


def _pdf_lines(data: bytes) -> Iterator[str]:
    from pypdf import PdfReader

    for page in PdfReader(io.BytesIO(data)).pages[:MAX_PDF_PAGES]:
        yield from page.extract_text().splitlines()
