"""Reading the search index: which documents may hold some phrases."""

import heapq
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from opinion.store.base import Range, Row, Store, Where, batched
from opinion.store.phrases import WORD, alternatives
from opinion.store.schema.documents import DOCUMENTS, POSTINGS, SEGMENTS
from opinion.store.segments import (
    HASH_BITS,
    LAST_LATIN,
    holders,
    member_keys,
    member_times,
    shard_bits,
    shard_key,
    token_hash,
    word_code,
)

_WIDE_RUN = re.compile(f"[^\0-{chr(LAST_LATIN)}]+")
_MOST_TOKENS = 6  # Of one phrase; more would cost more than they rule out.
_FEW = 20  # With no more candidates than this, reading them is cheaper than narrowing further.
_WAVE = 4  # The segments that are read first. They are enough for most searches.
Sizes = dict[str, int]  # Of segments, by key.
Places = dict[str, set[int]]  # For each segment, the places of its candidates.


class Candidates:
    """Every document of a topic, within a period, that holds the phrases; and a few that do not."""

    def __init__(self, store: Store, topic: str, phrases: Sequence[str], period: Range) -> None:
        self._store = store
        self._choices = [[_tokens(text) for text in alternatives(phrase)] for phrase in phrases]
        # The backlog is read first: a document leaves it only once a segment holds it.
        backlog: Where = {"topic": topic, "indexed": False}
        self._backlog = [(-row["time"], row["key"]) for row in store.find(DOCUMENTS, backlog, fields=["time"])]
        self._overlapping: Where = {"topic": topic, "newest": Range(period.low), "oldest": Range(high=period.high)}
        self._segments = self._list_segments()
        self._since, self._until = float(period.low or "-inf"), float(period.high or "inf")

    def estimate(self) -> int:
        """About how many they are, going by a few segments."""
        sample = self._segments[:: len(self._segments) // _WAVE + 1]
        share = sum(len(places) for _, places in self._read(sample)) / max(_size(sample), 1)
        return round(share * _size(self._segments))

    def among(self, rows: Iterable[Row]) -> Iterator[str]:
        """The candidates' keys among rows that have a `time`. A segment is read once a row falls within its span."""
        found, unread = {key for _, key in self._backlog}, self._segments
        for some in batched(rows, 100):
            earliest, latest = min(row["time"] for row in some), max(row["time"] for row in some)
            due = [segment for segment in unread if segment["oldest"] <= latest and earliest <= segment["newest"]]
            unread = [segment for segment in unread if segment["oldest"] > latest or earliest > segment["newest"]]
            for segment, places in self._read(due):
                found.update(member_keys(segment, places))
            yield from (row["key"] for row in some if row["key"] in found)

    def newest_first(self) -> Iterator[str]:
        """Older segments are read only when the reader gets that far."""
        waiting, wave = self._segments, _WAVE
        held = sorted(self._backlog)
        entries: Iterator[tuple[float, str]] = iter(held)
        while waiting:
            entries = heapq.merge(entries, *(self._entries(*found) for found in self._read(waiting[:wave])))
            waiting, wave = waiting[wave:], wave * 4
            for entry in entries:
                if waiting and -entry[0] < waiting[0]["newest"]:
                    entries = heapq.merge([entry], entries)
                    break
                yield entry[1]
        yield from (key for _, key in entries)

    def _entries(self, segment: Row, places: set[int]) -> Iterator[tuple[float, str]]:
        times = member_times(segment)
        if within := [place for place in sorted(places) if self._since <= times[place] < self._until]:
            yield from zip((-times[place] for place in within), member_keys(segment, within), strict=True)

    def _read(self, segments: Sequence[Row]) -> Iterator[tuple[Row, set[int]]]:
        sizes = {segment["key"]: segment["size"] for segment in segments}
        places: Places = {}
        for choice in self._choices:
            options = [self._narrowed(sizes, places, tokens) for tokens in choice]
            places = options[0]
            for option in options[1:]:
                places |= {key: found | places.get(key, set()) for key, found in option.items()}
            sizes = {key: sizes[key] for key in places}
        found = self._store.get_many(SEGMENTS, places)
        yield from ((segment, places[key]) for key, segment in found.items())
        if len(found) < len(places):  # Some have just been merged into new ones.
            yield from self._read([segment for segment in self._list_segments() if segment not in self._segments])

    def _list_segments(self) -> list[Row]:
        found = self._store.find(SEGMENTS, self._overlapping, fields=["size", "newest", "oldest"])
        return sorted(found, key=lambda segment: -segment["newest"])

    def _holders(self, sizes: Sizes, token: int) -> dict[str, Sequence[int]]:
        """A segment that is being replaced may have lost its shard, and then all its documents stay candidates."""
        shards = {key: shard_key(key, token >> HASH_BITS - shard_bits(size)) for key, size in sizes.items()}
        rows = self._store.get_many(POSTINGS, shards.values(), ["data"])
        return {
            key: holders(rows[shard]["data"], token) if shard in rows else range(sizes[key])
            for key, shard in shards.items()
        }

    def _narrowed(self, sizes: Sizes, before: Places, tokens: Sequence[int]) -> Places:
        places, open_segments = dict(before), list(sizes)
        for token in tokens:
            for key, held in self._holders({key: sizes[key] for key in open_segments}, token).items():
                places[key] = places[key].intersection(held) if key in places else set(held)
            open_segments = [key for key in open_segments if places[key]]
            if sum(len(places[key]) for key in open_segments) <= _FEW:
                break
        return {key: places[key] if key in places else set(range(sizes[key])) for key in open_segments}


def _size(segments: Sequence[Row]) -> int:
    return sum(segment["size"] for segment in segments)


def _tokens(text: str) -> list[int]:
    codes = [word_code(word) for word in sorted(WORD.findall(text), key=len, reverse=True)]
    for run in _WIDE_RUN.findall(text):
        pairs = [ord(first) << 21 | ord(second) for first, second in pairwise(run)]
        codes += pairs[1::2] + pairs[::2] or [ord(run)]  # The pairs that straddle two words are the rarest.
    return [token_hash(code) for code in dict.fromkeys(codes)][:_MOST_TOKENS]
