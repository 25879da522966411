"""Reading the search index: which documents may hold some phrases."""

import heapq
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from opinion.store.base import Range, Row, Store, Where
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
Places = dict[str, set[int]]  # For each segment, the places of its candidates.


class Candidates:
    """Every document of a topic, within a period, that holds the phrases; and a few that do not."""

    def __init__(self, store: Store, topic: str, phrases: Sequence[str], period: Range) -> None:
        self._store = store
        self._choices = [[_tokens(text) for text in alternatives(phrase)] for phrase in phrases]
        # The backlog is read first: a document leaves it only once a segment holds it.
        backlog: Where = {"topic": topic, "indexed": False}
        self._backlog = [(-row["time"], row["key"]) for row in store.find(DOCUMENTS, backlog, fields=["time"])]
        overlapping: Where = {"topic": topic, "newest": Range(period.low), "oldest": Range(high=period.high)}
        segments = store.find(SEGMENTS, overlapping, fields=["size", "newest"])
        self._segments = sorted(segments, key=lambda segment: -segment["newest"])
        self.searched = sum(segment["size"] for segment in self._segments)
        self._since, self._until = float(period.low or "-inf"), float(period.high or "inf")

    def share(self) -> float:
        """About what part of all documents they are, going by a few segments."""
        sample = self._segments[:: len(self._segments) // 4 + 1]
        return sum(len(places) for _, places in self._read(sample)) / max(sum(row["size"] for row in sample), 1)

    def keys(self) -> set[str]:
        found = {key for _, key in self._backlog}
        for segment, places in self._read(self._segments):
            found.update(member_keys(segment, places))
        return found

    def newest_first(self) -> Iterator[str]:
        """Older segments are read only when the reader gets that far."""
        waiting, wave = self._segments, 4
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
        return ((segment, places[key]) for key, segment in found.items())

    def _narrowed(self, sizes: dict[str, int], before: Places, tokens: Sequence[int]) -> Places:
        places, open_segments = dict(before), list(sizes)
        for token in tokens:
            shards = {key: shard_key(key, token >> HASH_BITS - shard_bits(sizes[key])) for key in open_segments}
            rows = self._store.get_many(POSTINGS, shards.values())
            for key, shard in shards.items():
                held = holders(rows[shard]["data"], token) if shard in rows else range(sizes[key])
                places[key] = places[key].intersection(held) if key in places else set(held)
            open_segments = [key for key in open_segments if places[key]]
            if sum(len(places[key]) for key in open_segments) <= _FEW:
                break
        return {key: places[key] if key in places else set(range(sizes[key])) for key in open_segments}


def _tokens(text: str) -> list[int]:
    codes = [word_code(word) for word in sorted(WORD.findall(text), key=len, reverse=True)]
    for run in _WIDE_RUN.findall(text):
        pairs = [ord(first) << 21 | ord(second) for first, second in pairwise(run)]
        codes += pairs[1::2] + pairs[::2] or [ord(run)]  # The pairs that straddle two words are the rarest.
    return [token_hash(code) for code in dict.fromkeys(codes)][:_MOST_TOKENS]
