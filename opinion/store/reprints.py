"""Finding a document's copies: fingerprints propose them through an index, and their wording confirms them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache

from xxhash import xxh3_64_intdigest

from opinion.store.base import In, Row, Store, batched
from opinion.store.scanning import key_batches
from opinion.store.schema.documents import DOCUMENTS, FINGERPRINTS, PAIRS
from opinion.store.stories import settle
from opinion.stories.confirmation import are_copies
from opinion.stories.fingerprints import fingerprints
from opinion.stories.groups import Groups
from opinion.stories.proposing import likely_pairs
from opinion.stories.wording import Wording

_TEXT_FIELDS = ("topic", "title", "body", "story", "changed")
_WORDINGS_HELD = 1024


def link(store: Store, rows: Mapping[str, Row], prints: Mapping[str, list[str]]) -> dict[str, str]:
    """Join stored documents to their copies, and return the story of each that has any."""
    pairs = _confirmed_pairs(store, rows, prints, indexed={})
    store.add(PAIRS, pairs)
    return settle(store, {key for pair in pairs for key in pair["ends"]})


def relink(store: Store, stories: Collection[str]) -> dict[str, str]:
    """Judge these whole stories afresh, which may split them too. Return the story of each of their documents."""
    found = store.find(DOCUMENTS, {"story": In(stories)}, fields=("time", *_TEXT_FIELDS))
    # In a fixed order, so that a second run confirms the same pairs and has nothing to write.
    rows = {row["key"]: row for row in sorted(found, key=lambda row: (row["time"], row["key"]))}
    former = {pair["key"]: pair for pair in store.find(PAIRS, {"ends": In(rows)}) if rows.keys() >= set(pair["ends"])}
    prints = {key: fingerprints(row["body"]) for key, row in rows.items()}
    confirmed = _confirmed_pairs(store, rows, prints, indexed=store.get_many(FINGERPRINTS, rows))
    store.add(PAIRS, [pair for pair in confirmed if pair["key"] not in former])
    doubted = former.keys() - {pair["key"] for pair in confirmed}
    if refuted := [key for key in doubted if not _was_corrected(*(rows[end] for end in former[key]["ends"]))]:
        store.delete(PAIRS, {"key": In(refuted)})
    settled = settle(store, rows)
    return {key: settled[key] for key in rows if key in settled}


def _was_corrected(*rows: Row) -> bool:
    """An article whose figures were put right keeps the reprints of its earlier text."""
    if not any(row.get("changed") for row in rows):
        return False
    one, other = (Wording(row["title"], row["body"]) for row in rows)
    return are_copies(one, other, corrected=True)


def dedup(store: Store, topic: str) -> Iterator[int]:
    """Judge all of a topic's stories afresh, yielding the number of documents passed at each step."""
    ahead: set[str] = set()  # Judged with an earlier copy.
    for keys in key_batches(store, DOCUMENTS, {"topic": topic}, order=["time"]):  # Copies lie close in time.
        rows = store.get_many(DOCUMENTS, set(keys) - ahead, ["story"])
        ahead.update(relink(store, {row["story"] for row in rows.values()}))
        ahead.difference_update(keys)
        yield len(keys)


def _confirmed_pairs(
    store: Store, rows: Mapping[str, Row], prints: Mapping[str, list[str]], indexed: Mapping[str, Row]
) -> list[Row]:
    proposed = _propose(store, {key: _within(rows[key]["topic"], prints[key]) for key in rows}, indexed)
    others = store.get_many(DOCUMENTS, {other for _, other in proposed if other not in rows}, _TEXT_FIELDS)
    texts = {**others, **rows}
    wording = lru_cache(_WORDINGS_HELD)(lambda key: Wording(texts[key]["title"], texts[key]["body"]))
    groups, pairs = Groups(), []
    for key, row in others.items():  # One confirmed copy is enough to join a story.
        groups.join(key, f"story {row['story']}")
    for key, other in proposed:
        if other in texts and groups.root(key) != groups.root(other) and are_copies(wording(key), wording(other)):
            groups.join(key, other)
            ends = sorted((key, other))
            pairs.append({"key": " ".join(ends), "ends": ends})
    return pairs


def _within(topic: str, prints: list[str]) -> list[str]:
    salt = xxh3_64_intdigest(topic.encode())
    return [f"{int(value, 16) ^ salt:016x}" for value in prints]


def _propose(store: Store, prints: Mapping[str, list[str]], indexed: Mapping[str, Row]) -> list[tuple[str, str]]:
    """Index the documents and list the pairs worth comparing, each document's likeliest first.

    Writing comes before looking, so of two workers with two copies at least one sees the other's.
    What is `indexed` already is not written again.
    """
    rows: list[Row] = [{"key": key, "prints": values} for key, values in prints.items()]
    changed = [row for row in rows if row != indexed.get(row["key"])]
    added = set(store.add(FINGERPRINTS, [row for row in changed if row["key"] not in indexed]))  # Cheaper than `put`.
    store.put(FINGERPRINTS, [row for row in changed if row["key"] not in added])
    holders: defaultdict[str, list[str]] = defaultdict(list)
    for some in batched({value for values in prints.values() for value in values}, 20_000):
        wanted = set(some)
        for row in store.find(FINGERPRINTS, {"prints": In(some)}):
            if row["key"] not in prints:
                for value in wanted.intersection(row["prints"]):
                    holders[value].append(row["key"])
    proposed, trimmed = likely_pairs(prints, holders)
    store.update(FINGERPRINTS, {key: {"prints": rare} for key, rare in trimmed.items()})
    return proposed
