"""The text of spreadsheets, Word files and PDFs."""

import io
import re
import sys
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from opinion.extraction.markup import Element

MAX_CHARACTERS = 200_000
MAX_UNPACKED = 100 * 2**20
MAX_MEMORY = 1024 * 2**20
MAX_PDF_PAGES = 100

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_GAPS = {f"{_WORD}p": "\n", f"{_WORD}br": "\n", f"{_WORD}cr": "\n", f"{_WORD}tab": " "}
# A narrow cell wraps in the middle of a name, which must still be found as one word.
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
    except BaseException as error:  # Each of three parsers fails in its own ways, and a Rust panic is no Exception.
        answer, status = "" if isinstance(error, MemoryError) else f"{error}"[:200] or "it is damaged", 1
    sys.stdout.buffer.write(answer.encode(errors="replace"))
    sys.exit(status)


def _text(data: bytes) -> str:
    text = io.StringIO()
    for line in filter(None, map(str.strip, _lines(data))):
        text.write(line + "\n")
        if text.tell() > MAX_CHARACTERS:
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

    body = docx.Document(io.BytesIO(data)).element.body
    for fallback in list(body.iter("{*}Fallback")):  # A text box is stored a second time for older programs.
        fallback.clear()
    for element in body.iter(f"{_WORD}p", f"{_WORD}tr"):
        if next(element.iterancestors(f"{_WORD}p", f"{_WORD}tr"), None) is None:
            cells = element.xpath("w:tc | w:sdt/w:sdtContent/w:tc") if element.tag == f"{_WORD}tr" else [element]
            yield _row(map(_word_text, cells))


def _word_text(element: "Element") -> str:
    parts = element.iter(f"{_WORD}t", *_WORD_GAPS)
    text = "".join(_WORD_GAPS.get(str(part.tag)) or part.text or "" for part in parts)
    return _WRAPPED.sub("", text)


def _pdf_lines(data: bytes) -> Iterator[str]:
    from pypdf import PdfReader

    pages = PdfReader(io.BytesIO(data)).pages
    for page in pages[:MAX_PDF_PAGES]:
        yield from _WRAPPED.sub("", page.extract_text()).splitlines()
    if len(pages) > MAX_PDF_PAGES:
        yield "[…]"
