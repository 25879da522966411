"""A source's revisit plan and history, as kept in the store."""

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING

from xxhash import xxh3_64_hexdigest

from opinion.sources.plan import Plan
from opinion.store.base import Row, Store
from opinion.store.schema.sources import SNAPSHOTS, SOURCES

if TYPE_CHECKING:
    from opinion.topics.source import Source
    from opinion.topics.topic import Topic


@dataclass
class SourceState:
    """Times are epoch seconds."""

    key: str
    topic: str
    name: str
    definition: str
    has_rhythm: bool  # A search has none of its own, so its silence says nothing.
    retired: bool = False  # Removed or turned off since its last poll.
    plan: Plan = field(default_factory=Plan)
    due: float | None = None
    checked: float | None = None
    succeeded: float | None = None
    failures: int = 0  # In a row.
    trouble: str | None = None
    detail: str = ""
    records: int = 0  # Listed at the last poll that read a list.
    arrivals: list[float] = field(default_factory=list)  # When its latest items appeared, newest first.
    topic_version: int = -1


def source_key(topic_name: str, source_name: str) -> str:
    return f"{topic_name}/{xxh3_64_hexdigest(source_name.encode())}"


def state_from_row(row: Row) -> SourceState:
    fields: Row = row | {"plan": Plan(**row["plan"])}
    return SourceState(**fields)


def state_of(source: "Source", topic_name: str, row: Row | None = None) -> SourceState:
    """A source that now points elsewhere starts afresh."""
    definition = xxh3_64_hexdigest(f"{source.kind} {source.url} {source.engine} {source.post}".encode())
    if row and row["definition"] == definition:
        return state_from_row(row | {"retired": False})
    has_rhythm = not source.searches and source.kind != "weibo_hot"
    return SourceState(source_key(topic_name, source.name), topic_name, source.name, definition, has_rhythm)


def load_state(store: Store, topic_name: str, source: "Source") -> SourceState:
    return state_of(source, topic_name, store.get(SOURCES, source_key(topic_name, source.name)))


def save_state(store: Store, state: SourceState) -> None:
    store.put(SOURCES, [asdict(state)])


def retire_unused(store: Store, topic: "Topic") -> None:
    """Mark the rows of sources that the topic no longer polls, for readers that do not load it."""
    polled = {source.name for source in topic.sources if source.enabled}
    rows = store.find(SOURCES, {"topic": topic.name}, fields=["name", "retired"])
    if unused := [row["key"] for row in rows if row["name"] not in polled and not row["retired"]]:
        store.update(SOURCES, {key: {"retired": True} for key in unused})


def forget_source(store: Store, topic_name: str, source_name: str) -> None:
    key = source_key(topic_name, source_name)
    store.delete(SOURCES, {"key": key})
    store.delete(SNAPSHOTS, {"source": key})
