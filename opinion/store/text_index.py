"""Building the search index. New documents wait in a short backlog, which a search reads in full."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest

from opinion.store.base import Range, Row, Store, Where, batched
from opinion.store.phrases import WORD, text_of
from opinion.store.schema.documents import DOCUMENTS, POSTINGS, SEGMENTS
from opinion.store.segments import (
    FULL,
    HASH_BITS,
    LAST_LATIN,
    MULTIPLIER,
    member_keys,
    member_times,
    pack_members,
    shard_bits,
    shard_key,
    word_code,
)
from opinion.stories.arrays import code_points, run_starts

BACKLOG = 64
_FIELDS = ("topic", "time", "first_seen", "digest", "title", "body")
_PLACE_BITS = 16


def index_ahead(store: Store, rows: Sequence[Row]) -> None:
    """Index a large batch before it is stored, which spares reading it back.

    A small batch has to wait: a merge of small segments would leave out documents that are not there yet.
    """
    for topic in {row["topic"] for row in rows}:
        if len(own := [row for row in rows if row["topic"] == topic]) >= FULL // 2:
            _write_segments(store, topic, own)
            for row in own:
                row["indexed"] = True


def index_backlog(store: Store, topic: str) -> None:
    waiting: Where = {"topic": topic, "indexed": False}
    while store.count(DOCUMENTS, waiting, at_most=BACKLOG) == BACKLOG:
        rows = list(store.find(DOCUMENTS, waiting, limit=FULL, fields=_FIELDS))
        _write_segments(store, topic, rows)
        versions = {row["key"]: (row["digest"], row["time"]) for row in rows}
        store.update(DOCUMENTS, {key: {"indexed": True} for key in versions})
        latest = store.get_many(DOCUMENTS, versions, ["digest", "time"])
        changed = (key for key, row in latest.items() if (row["digest"], row["time"]) != versions[key])
        store.update(DOCUMENTS, {key: {"indexed": False} for key in changed})
        _merge_small(store, topic)


def _merge_small(store: Store, topic: str) -> None:
    small = list(store.find(SEGMENTS, {"topic": topic, "size": Range(high=FULL // 2)}, fields=["size"]))
    if sum(segment["size"] for segment in small) >= FULL - 2 * BACKLOG:
        rebuild(store, topic, [segment["key"] for segment in small])


def rebuild(store: Store, topic: str, segments: Sequence[str]) -> None:
    """Replace segments by ones that hold what is left of their documents."""
    members = store.get_many(SEGMENTS, segments).values()
    times = {key: time for row in members for key, time in zip(member_keys(row), member_times(row), strict=True)}
    written: set[str] = set()
    for some in batched(sorted(times, key=times.__getitem__), FULL):  # A search skips segments outside its period.
        written.update(_write_segments(store, topic, list(store.get_many(DOCUMENTS, some, _FIELDS).values())))
    for segment in set(segments) - written:
        store.delete(SEGMENTS, {"key": segment})
        store.delete(POSTINGS, {"key": Range(segment, segment + "~")})


def _write_segments(store: Store, topic: str, rows: Sequence[Row]) -> list[str]:
    written = []
    for some in batched(sorted(rows, key=lambda row: (row["time"], row["key"]), reverse=True), FULL):
        members = pack_members(some)
        key = xxh3_64_hexdigest(members + "".join(row["digest"] for row in some).encode())
        shards = _shards([text_of(row) for row in some])
        store.add(POSTINGS, [{"key": shard_key(key, number), "data": data} for number, data in enumerate(shards)])
        span = {"newest": some[0]["time"], "oldest": some[-1]["time"], "seen": max(row["first_seen"] for row in some)}
        store.add(SEGMENTS, [{"key": key, "topic": topic, "size": len(some), "members": members, **span}])
        written.append(key)
    return written


def _hashes(text: str) -> NDArray[np.uint32]:
    """The distinct hashes of a text's tokens, as `segments.token_hash` gives them one at a time."""
    points = code_points(text).astype(np.uint64)
    wide = points > LAST_LATIN
    pairs = (points[:-1] << 21 | points[1:])[wide[:-1] & wide[1:]]
    words = np.array([word_code(word) for word in set(WORD.findall(text))], np.uint64)
    hashes = (np.concatenate([points[wide], pairs, words]) * np.uint64(MULTIPLIER) >> 64 - HASH_BITS).astype(np.uint32)
    hashes.sort()
    return hashes[run_starts(hashes)]


def _shards(texts: Sequence[str]) -> Iterator[bytes]:
    entries = np.concatenate(
        [_hashes(text).astype(np.uint64) << _PLACE_BITS | place for place, text in enumerate(texts)]
    )
    entries.sort()
    places, hashes = entries.astype("<u2"), (entries >> _PLACE_BITS).astype("<u4")
    offsets = np.append(np.flatnonzero(run_starts(hashes)), len(hashes))
    tokens, lengths = hashes[offsets[:-1]], np.diff(offsets).astype("<u2")
    bits = shard_bits(len(texts))
    for start, end in pairwise(np.searchsorted(tokens, np.arange(2**bits + 1) << HASH_BITS - bits).tolist()):
        parts = tokens[start:end], lengths[start:end], places[offsets[start] : offsets[end]]
        yield (end - start).to_bytes(4, "little") + b"".join(part.tobytes() for part in parts)
