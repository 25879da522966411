"""Users' files as they really save them: text in any usual encoding, and tables in CSV, TSV or a workbook."""

import codecs
import csv
import gzip
import io
import re
import unicodedata
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import cast

from opinion.model import OpinionError

Columns = Mapping[str, Collection[str]]  # Each column's name, and the other headings that it may have.
Line = tuple[int, list[str]]

LONGEST_LINE = 8_000_000  # Characters.
LARGEST_TEXT = 64_000_000  # Characters of a file that is read whole.
_HEAD = 30  # The header lies within this many rows that hold anything.
_SEPARATORS = ",\t;|，"
_UNREADABLE = "\udfff"  # No codec gives this, so it marks the line of a bad byte.
codecs.register_error("opinion.mark", lambda error: (_UNREADABLE, cast(UnicodeDecodeError, error).end))


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn what can go wrong with a file into a message."""
    try:
        yield
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise OpinionError(f"{path} is damaged or cut short ({error}). Use another copy.") from error
    except OSError as error:
        raise OpinionError(f"{path} cannot be read ({error.strerror}). Check its name and permissions.") from error


def read_lines(path: str | Path) -> Iterator[str]:
    """The lines of a text file of any size, each with a plain line end."""
    path = Path(path)
    with reading(path), io.TextIOWrapper(_open(path), _encoding(path), errors="opinion.mark") as file:
        for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE), ""), 1):
            if len(line) == LONGEST_LINE:
                raise OpinionError(f"{path}, line {number} is longer than {LONGEST_LINE:,} characters. Split it.")
            if _UNREADABLE in line:
                raise OpinionError(f"{path}, line {number} is not UTF-8, UTF-16, GBK or Big5. Save the file as UTF-8.")
            yield line.lstrip("\ufeff")


def read_text(path: str | Path) -> str:
    text = io.StringIO()
    for line in read_lines(path):
        if text.write(line) and text.tell() > LARGEST_TEXT:
            raise OpinionError(
                f"{path} is longer than {LARGEST_TEXT:,} characters. Split it, or use one line a record."
            )
    return text.getvalue()


def _open(path: Path) -> gzip.GzipFile | io.BufferedReader:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


def _encoding(path: Path) -> str:
    from charset_normalizer import from_bytes

    with _open(path) as file:
        blocks = iter(lambda: file.read(65_536) + file.readline(4 * LONGEST_LINE), b"")
        sample = next((block for block in blocks if not block.isascii()), b"")
    sample += b"\0" * (len(sample) % 2 * sample.endswith(b"\0\n"))  # UTF-16 ends its lines with two bytes.
    western = [] if re.search(rb"[\x80-\xff]{3}", sample) else ["cp1252"]  # Its accents come one or two at a time.
    matches = from_bytes(sample, cp_isolation=["utf_8", "utf_16", "gb18030", "cp950", *western], threshold=0.5)
    # A few words may read equally well in several. Then UTF-8 is the likeliest, and Big5 the least likely.
    best = min(matches, key=lambda m: (m.encoding != "utf_8", round(m.chaos, 1), m.encoding == "cp950"), default=None)
    return best.encoding if best else "utf_8"


def is_workbook(path: Path) -> bool:
    with reading(path), path.open("rb") as file:
        return file.read(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(
    path: str | Path, columns: Columns, required: Collection[str] = (), *, headerless: bool = False
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number and its cells, trimmed, under the names of `columns`; a missing one is "".

    With `headerless`, a file that has no header is read as having these columns in this order.
    """
    path, headings = Path(path), Headings(columns, required)
    for header, rows in _tables(path, headings, columns, required, headerless):
        places = headings.places(header)
        for number, cells in rows:
            if any(cells[len(header) :]) and not headerless:
                raise OpinionError(
                    f"{path}, line {number} has more cells than the header. Put quotes around text that holds the "
                    "separator, or give every column a heading."
                )
            row = dict.fromkeys(columns, "") | {name: cells[at] for name, at in places.items() if at < len(cells)}
            if cells != header and any(row.values()):
                yield number, row


def _tables(
    path: Path, headings: "Headings", columns: Columns, required: Collection[str], headerless: bool
) -> Iterator[tuple[list[str], Iterable[Line]]]:
    """The header and rows of each sheet that has one."""
    has_header = False
    for rows in _sheets(path, headings):
        head = list(islice(rows, _HEAD))
        start = max(range(len(head)), key=lambda place: headings.fit(head[place][1]), default=0)
        if head and headings.fit(head[start][1]):
            has_header = True
            yield head[start][1], chain(head[start + 1 :], rows)
    if has_header:
        return
    if not headerless:
        wanted = " and ".join(f'"{name}"' for name in required or list(columns)[:1])
        raise OpinionError(f"{path} has no header row with {wanted}. The columns it may have: {', '.join(columns)}.")
    sheets = [list(rows) for rows in _sheets(path, headings)]
    longest = max(sheets, key=len, default=[])  # Not a cover note.
    yield list(columns), longest


class Headings:
    """Finds columns by their headings, whatever the case, width, spacing or remark in brackets."""

    def __init__(self, columns: Columns, required: Collection[str] = ()) -> None:
        self._spellings = {name: [_plain(text) for text in (name, *aliases)] for name, aliases in columns.items()}
        self._required = set(required)

    def places(self, cells: Iterable[str]) -> dict[str, int]:
        """Where each column is. If several headings could mean it, the earliest spelling of `columns` wins."""
        headings = [_plain(cell[:80]) for cell in cells]
        return {
            name: headings.index(found)
            for name, spellings in self._spellings.items()
            if (found := next((spelling for spelling in spellings if spelling in headings), None))
        }

    def fit(self, cells: Iterable[str]) -> int:
        places = self.places(cells)
        return len(places) if self._required <= places.keys() else 0


def _plain(heading: str) -> str:
    return re.sub(r"(?<=.)\(.*?\)|[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())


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
            yield number, [cell.strip() for cell in cells]
            number = reader.line_num + 1
    except csv.Error as error:
        raise OpinionError(
            f"{path}, line {number} has a quotation mark out of place ({error}). "
            'Put quotes around the whole cell, and write "" for one inside it.'
        ) from error


def _sheets(path: Path, headings: Headings) -> Iterator[Iterator[Line]]:
    """The rows that hold anything."""
    sheets: Iterable[Iterator[Line]]
    if is_workbook(path):
        from opinion.workbooks import read_sheets

        sheets = read_sheets(path)
    else:
        sheets = [_text_rows(path, _separator(path, headings))]
    for rows in sheets:
        yield ((number, cells) for number, cells in rows if any(cells) and not cells[0].startswith("```"))
