"""Saved pages, cut into pieces that workers can read on their own."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

from opinion.batch.records import responses_in
from opinion.batch.responses import Response, Unread
from opinion.extraction.saved import read_saved
from opinion.files.text import reading
from opinion.model import CHINA, OpinionError

_ARCHIVES = (".warc", ".warc.gz")
_PAGES = tuple(
    f".{kind}{packed}"
    for kind in ("html", "htm", "shtml", "xhtml", "php", "asp", "aspx", "jsp", "mhtml", "mht")
    for packed in ("", ".gz")
)
_FILES = (".xlsx", ".xls", ".docx", ".pdf")
_PIECE_BYTES = 2 * 2**20
_PIECE_FILES = 64


@dataclass(frozen=True)
class Slice:
    """A saved page, or the records of a WARC file that begin in one range of its bytes."""

    path: str
    name: str  # Its path within the folder that was given.
    saved: int  # Epoch seconds.
    start: int
    end: int
    data: bytes | None = None  # The whole file, where a cluster's file system has already read it.

    def open(self) -> BinaryIO:
        return Path(self.path).open("rb") if self.data is None else io.BytesIO(self.data)


Piece = list[Slice]


def is_readable(name: str) -> bool:
    """Browsers put a page's frames and scripts in a folder beside it, and macOS its own notes in `._` files."""
    *folders, file = name.lower().split("/")
    beside = file.startswith("._") or any(folder.endswith("_files") for folder in folders)
    return not beside and (file.partition("?")[0].endswith((*_ARCHIVES, *_PAGES, *_FILES)) or "." not in file)


def pieces_of(paths: Iterable[str]) -> list[Piece]:
    pieces: list[Piece] = []
    size = 0
    for part in (part for path in paths for part in _slices(Path(path).expanduser().absolute())):
        if not pieces or size >= _PIECE_BYTES or len(pieces[-1]) == _PIECE_FILES:
            pieces.append([])
            size = 0
        pieces[-1].append(part)
        size += part.end - part.start
    return pieces


def _slices(given: Path) -> Iterator[Slice]:
    if given.is_dir():
        named = ((file, file.relative_to(given.parent).as_posix()) for file in sorted(given.rglob("*")))
        files = [(file, name) for file, name in named if is_readable(name.partition("/")[2]) and file.is_file()]
        if not files:
            raise OpinionError(f"{given} holds no WARC file and no saved page (.warc, .warc.gz, .html).")
    elif given.is_file():
        files = [(given, given.name)]
    else:
        raise OpinionError(f"{given} does not exist. Give a WARC file, or a folder of them or of saved pages.")
    for file, name in files:
        status = file.stat()
        step = _PIECE_BYTES if _is_archive(name) else status.st_size + 1
        for start in range(0, status.st_size or 1, step):
            yield Slice(str(file), name, int(status.st_mtime), start, min(start + step, status.st_size))


def _is_archive(name: str) -> bool:
    return ".warc" in name.rpartition("/")[2].lower()


def read_slice(part: Slice) -> Iterator[Response | Unread]:
    try:
        with reading(Path(part.path)), part.open() as file:
            if _is_archive(part.name):
                yield from responses_in(file, part.name, part.start, part.end)
                return
            data = read_saved(file, part.name)
    except OpinionError as error:
        yield Unread(str(error))
        return
    if data.startswith(b"WARC/"):
        yield Unread(f"{part.path} is a WARC file. Name it *.warc, or *.warc.gz if it is compressed.")
    else:
        yield Response(part.name, None, None, datetime.fromtimestamp(part.saved, CHINA), data)
