"""The layout of the search index, which is the same on both back ends.

A segment covers up to `FULL` documents of a topic and never changes. A token is a character, a pair of characters or
a Latin word. Its hash picks one of the segment's shards, and that row lists the documents that hold it. The index only
proposes: a search checks each text, so an entry that is out of date does no harm.
"""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from zlib import crc32

from opinion.store.base import Row

FULL = 2048
MULTIPLIER = 0x9E3779B97F4A7C15
HASH_BITS = 26
LAST_LATIN = 0x24F
_LINE = 17  # A document's key and a line end.


def word_code(word: str) -> int:
    """A word shares its code with its plural. The high bit keeps it apart from characters and pairs."""
    return 1 << 42 | crc32(word.rstrip("es").encode())


def token_hash(code: int) -> int:
    return (code * MULTIPLIER) % 2**64 >> 64 - HASH_BITS


def shard_key(segment: str, shard: int) -> str:
    return f"{segment}{shard:03x}"


def shard_bits(size: int) -> int:
    """About one shard for two documents."""
    return max((size - 1).bit_length() - 1, 0)


def pack_members(rows: Sequence[Row]) -> bytes:
    """The times of the documents, which come newest first, and then their keys."""
    return array("d", [row["time"] for row in rows]).tobytes() + "\n".join(row["key"] for row in rows).encode()


def member_times(segment: Row) -> Sequence[float]:
    return array("d", segment["members"][: 8 * segment["size"]])


def member_keys(segment: Row, places: Iterable[int] | None = None) -> Iterator[str]:
    keys = segment["members"][8 * segment["size"] :].decode()
    return (keys[place * _LINE : (place + 1) * _LINE - 1] for place in places or range(segment["size"]))


def holders(shard: bytes, token: int) -> Sequence[int]:
    """The places, in the segment, of the documents that hold a token.

    A shard is a count and that many sorted hashes (32 bits), as many list lengths, and then the lists (16 bits).
    """
    count = int.from_bytes(shard[:4], "little")
    hashes, numbers = array("I", shard[4 : 4 + 4 * count]), array("H", shard[4 + 4 * count :])
    place = bisect_left(hashes, token)
    if place == count or hashes[place] != token:
        return ()
    start = count + sum(numbers[:place])
    return numbers[start : start + numbers[place]]
