"""The responses in a WARC file, from any byte onwards and past any damage."""

import zlib
from collections.abc import Iterator
from contextlib import redirect_stderr
from io import StringIO
from typing import BinaryIO

from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed

from opinion.batch.responses import Response, Unread, response_in

_GZIP, _WARC = b"\x1f\x8b\x08", b"WARC/1."
_BLOCK = 2**16
_LONGEST_HEADERS = 2**20
_DAMAGE = (ArchiveLoadFailed, EOFError, ValueError, TypeError, AttributeError, OverflowError, zlib.error)


def responses_in(file: BinaryIO, name: str, start: int, end: int) -> Iterator[Response | Unread]:
    """Those whose record begins from `start` up to `end`. Neighbouring ranges thus share none and miss none."""
    packed = file.read(len(_GZIP)) == _GZIP
    position = _next_record(file, packed, start, end)
    if start == 0 and position != 0:
        yield Unread(f"{name} does not begin with a WARC record.")
    while position is not None:
        file.seek(position)
        try:
            for after, response in (_packed_records if packed else _plain_records)(file, name):
                position = after
                if response:
                    yield response
                if position >= end:
                    return
            return
        except _DAMAGE:
            yield Unread(f"{name} has a damaged or unfinished record at byte {position:,}.")
            position = _next_record(file, packed, position + 1, end)


def _plain_records(stream: "BinaryIO | _Member", name: str) -> Iterator[tuple[int, Response | None]]:
    """Each record, with the offset of the next. One that is cut short raises an error."""
    rationed = _Rationed(stream)
    records = WARCIterator(rationed)
    for record in records:
        rationed.allow(record.length + _LONGEST_HEADERS)
        with redirect_stderr(StringIO()):  # The library prints its doubts; they are reported as damage instead.
            response = response_in(record, name)
            records.read_to_end()
        if record.raw_stream.limit or records.err_count:
            raise EOFError
        rationed.allow(_LONGEST_HEADERS)
        yield records.offset, response
    if rationed.is_spent:
        raise EOFError


def _packed_records(file: BinaryIO, name: str) -> Iterator[tuple[int, Response | None]]:
    """Normally each record is a gzip member. A file that was compressed as a whole is one, and goes to one worker."""
    while file.read(1):
        start, response = file.seek(-1, 1), None
        member = _Member(file)
        for _, following in _plain_records(member, name):
            yield start, response
            response = following
        yield member.finish(), response  # Only now has its checksum been seen.


class _Rationed:
    """A stream that ends with its allowance. In a damaged stretch, warcio may seek a line's end for hours."""

    def __init__(self, stream: "BinaryIO | _Member") -> None:
        self._stream, self.tell = stream, stream.tell
        self._left = _LONGEST_HEADERS

    @property
    def is_spent(self) -> bool:
        return self._left <= 0

    def allow(self, size: int) -> None:
        if not self.is_spent:
            self._left = size

    def read(self, size: int = _BLOCK) -> bytes:
        data = b"" if self.is_spent else self._stream.read(size)
        self._left -= len(data)
        return data


class _Member:
    """One gzip member of a file, which is left at the start of the next."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._inflater = file, zlib.decompressobj(16 + zlib.MAX_WBITS)
        self._given = 0

    def tell(self) -> int:
        return self._given

    def read(self, size: int = _BLOCK) -> bytes:
        while not self._inflater.eof:
            if not (packed := self._inflater.unconsumed_tail or self._file.read(_BLOCK // 4)):
                raise ValueError("cut short")  # Not EOFError, which the library takes for a clean end.
            if data := self._inflater.decompress(packed, size):
                self._given += len(data)
                return data
        return b""

    def finish(self) -> int:
        while self.read():
            pass
        return self._file.seek(-len(self._inflater.unused_data), 1)


def _next_record(file: BinaryIO, packed: bool, start: int, end: int) -> int | None:
    sign = _GZIP if packed else _WARC
    for offset in range(start, end, _BLOCK):
        file.seek(offset)
        block = file.read(_BLOCK + 2048)
        place = -1
        while 0 <= (place := block.find(sign, place + 1)) < min(_BLOCK, end - offset):
            if _begins_a_record(block[place : place + 2048], packed):
                return offset + place
    return None


def _begins_a_record(data: bytes, packed: bool) -> bool:
    try:
        head = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(data, 1024) if packed else data
    except zlib.error:
        return False
    return head.startswith(_WARC) and head[8:10] == b"\r\n" and b"\r\nwarc-" in head.lower()
