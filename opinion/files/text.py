"""Reading a user's file as text."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, cast

from opinion.model import OpinionError

LONGEST_LINE = 8_000_000  # Characters.
LARGEST_TEXT = 64_000_000  # Characters of a file that is read whole.
_BLOCK = 65_536
_PLAIN_STRETCH = re.compile(rb"(?<=[\t-~]{4})(?:[\t-~]{2}){1,500}(?=[\t-~]{4})")  # In pairs, as UTF-16 needs.
_GARBLED = 0.5  # On the library's scale of chaos.
_CLEAR_LEAD = 0.07  # How much less garbled than the next reading the best must be.
_FEW = 4  # So many characters seldom all fall within GB2312, the everyday part of GBK, by chance.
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
        cause = error.strerror or "it is a pipe, not a file"
        raise OpinionError(f"{path} cannot be read ({cause}). Check its name and permissions.") from error


def refuse_larger(path: Path, most: int) -> None:
    """For a file whose contents are held in memory. A gzipped one counts as unpacked."""
    with reading(path), _open(path) as file:
        file.seek(most)
        if file.read(1):
            raise OpinionError(f"{path} is larger than {most // 10**6} MB, the limit for such a file. Split it.")


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a text file of any size, each with a plain line end."""
    with _as_text(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE), ""), 1):
            if len(line) == LONGEST_LINE:
                raise OpinionError(f"{path}, line {number} is longer than {LONGEST_LINE:,} characters. Split it.")
            yield _checked(line, path, number)


def read_start(path: Path, length: int = _BLOCK) -> str:
    with _as_text(path, length) as file:
        return _checked(file.read(length), path, 1)


def read_text(path: Path, longest: int = LARGEST_TEXT) -> str:
    if len(text := read_start(path, longest + 1)) > longest:
        raise OpinionError(f"{path} is longer than {longest:,} characters. Split it into smaller files.")
    return text


def _checked(text: str, path: Path, first_line: int) -> str:
    if (at := text.find(_UNREADABLE)) >= 0:
        line = first_line + text.count("\n", 0, at)
        raise OpinionError(f"{path}, line {line} is not UTF-8, UTF-16, GBK or Big5. Save the file as UTF-8.")
    return text.lstrip("\ufeff")


@contextmanager
def _as_text(path: Path, length: int = sys.maxsize) -> Iterator[IO[str]]:
    with reading(path), _open(path) as raw:
        encoding = _encoding(path, sample) if (sample := _sample(raw, length)) else "utf_8"
        raw.seek(0)
        yield io.TextIOWrapper(raw, encoding, errors="opinion.mark")


def _open(path: Path) -> gzip.GzipFile | io.BufferedReader:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


def _sample(file: gzip.GzipFile | io.BufferedReader, length: int) -> bytes:
    """The first block of lines that is not plain ASCII, without the stretches that are."""
    blocks = islice(iter(lambda: file.read(_BLOCK) + file.readline(4 * LONGEST_LINE), b""), length // _BLOCK + 1)
    block = next((block for block in blocks if not block.isascii()), b"")
    block += b"\0" * (len(block) % 2 * block.endswith(b"\0\n"))  # UTF-16 ends its lines with two bytes.
    return _PLAIN_STRETCH.sub(b"", block)


def _encoding(path: Path, sample: bytes) -> str:
    """The library's best reading. A word or two can read equally well in several, and then the user has to say."""
    from charset_normalizer import from_bytes

    western = [] if re.search(rb"[\x80-\xff]{3}", sample) else ["cp1252"]  # Its accents come one or two at a time.
    readings = from_bytes(sample, cp_isolation=["utf_8", "utf_16", "gb18030", "gb2312", "cp950", *western], threshold=9)
    least = min((each.chaos for each in readings), default=1)
    if least > _GARBLED or any(each.encoding == "utf_8" for each in readings):
        return "utf_8"
    best = [each for each in readings if each.chaos < least + _CLEAR_LEAD]
    if any("gb2312" in each.could_be_from_charset and len(sample) - len(str(each)) >= _FEW for each in best):
        return "gb18030"
    if len(best) > 1:
        raise OpinionError(
            f"{path} has too few Chinese or accented characters to tell whether it is GBK, Big5 or Windows-1252. "
            "Save it as UTF-8."
        )
    return best[0].encoding
