"""The text of spreadsheets, Word files and PDFs."""

import io
import re
import sys
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime, time

MAX_CHARACTERS = 200_000
MAX_UNPACKED = 100 * 2**20
MAX_MEMORY = 1024 * 2**20
MAX_PDF_PAGES = 100

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WRAPPED = re.compile(r"(?<=[\u4e00-\u9fff])\n(?=[\u4e00-\u9fff])")
_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_known(data: bytes) -> bool:
    return data.startswith((_ZIP, _COMPOUND)) or b"%PDF-" in data[:1024]


def main() -> None:
    """From a file on standard input to its text on standard output; with a failing status, to the cause."""
    if sys.platform == "linux":  # Elsewhere the limit is missing, or not enforced.
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        answer, status = _text(sys.stdin.buffer.read()), 0
    except Exception as error:  # Three parsers meet a stranger's bytes here, and each fails in ways of its own.
        answer, status = "" if isinstance(error, MemoryError) else f"{error}"[:200] or "it is damaged", 1
    sys.stdout.buffer.write(answer.encode(errors="replace"))
    sys.exit(status)


def _text(data: bytes) -> str:
    text = io.StringIO()
    for line in filter(None, map(str.strip, _lines(data))):
        if text.write(line + "\n") and text.tell() > MAX_CHARACTERS:
            return text.getvalue()[:MAX_CHARACTERS] + "\n[…]"
    return text.getvalue().rstrip()


def _lines(data: bytes) -> Iterator[str]:
    if data.startswith(_ZIP):
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            parts = [part for part in package.infolist() if "/media/" not in part.filename]
        if sum(part.file_size for part in parts) > MAX_UNPACKED:
            raise ValueError(f"it unpacks to more than {MAX_UNPACKED // 2**20} MB")
        return _word_lines(data) if any(part.filename.startswith("word/") for part in parts) else _sheet_lines(data)
    if not data.startswith(_COMPOUND):
        return _pdf_lines(data)
    if "WordDocument".encode("utf-16-le") in data and "Workbook".encode("utf-16-le") not in data:
        raise ValueError("it is in Word's old .doc format")
    return _sheet_lines(data)


def _row(cells: Iterable[object]) -> str:
    return "\t".join(text for cell in cells if (text := _cell(cell)))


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
            cells = element.xpath("w:tc | w:sdt/w:sdtContent/w:tc") if element.tag == f"{_WORD}tr" else [element]
            yield _row("".join(run.text or "" for run in cell.iter(f"{_WORD}t")) for cell in cells)


def _pdf_lines(data: bytes) -> Iterator[str]:
    from pypdf import PdfReader

    pages = PdfReader(io.BytesIO(data)).pages
    for page in pages[:MAX_PDF_PAGES]:
        # A narrow cell wraps in the middle of a name, which must still be found as one word.
        yield from _WRAPPED.sub("", page.extract_text()).splitlines()
    if len(pages) > MAX_PDF_PAGES:
        yield "[…]"
