"""A source's revisit plan and history, as kept in the store."""

from dataclasses import asdict, dataclass, field
from datetime import datetime

from xxhash import xxh3_64_hexdigest

from opinion.model import CHINA
from opinion.sources.plan import Plan
from opinion.store.base import Row, Store
from opinion.store.schema.sources import SNAPSHOTS, SOURCES
from opinion.topics.source import Source


@dataclass
class SourceState:
    """Times are epoch seconds."""

    key: str
    topic: str
    definition: str
    plan: Plan = field(default_factory=Plan)
    due: float | None = None
    checked: float | None = None
    succeeded: float | None = None
    failures: int = 0  # In a row.
    trouble: str | None = None
    detail: str = ""
    records: int = 0  # Listed at the last poll that read a list.
    arrivals: list[float] = field(default_factory=list)  # When its latest items appeared, newest first.


def source_key(topic_name: str, source_name: str) -> str:
    return f"{topic_name}/{xxh3_64_hexdigest(source_name.encode())}"


def state_from_row(row: Row | None, topic_name: str, source: Source) -> SourceState:
    """A source that now points elsewhere starts afresh."""
    definition = xxh3_64_hexdigest(f"{source.kind} {source.url} {source.engine} {source.post}".encode())
    if row is None or row["definition"] != definition:
        return SourceState(source_key(topic_name, source.name), topic_name, definition)
    fields: Row = row | {"plan": Plan(**row["plan"])}
    return SourceState(**fields)


def load_state(store: Store, topic_name: str, source: Source) -> SourceState:
    return state_from_row(store.get(SOURCES, source_key(topic_name, source.name)), topic_name, source)


def save_state(store: Store, state: SourceState) -> None:
    store.put(SOURCES, [asdict(state)])


def next_due(store: Store, topic_name: str, source: Source) -> datetime | None:
    return moment(load_state(store, topic_name, source).due)


def forget_source(store: Store, topic_name: str, source_name: str) -> None:
    key = source_key(topic_name, source_name)
    store.delete(SOURCES, {"key": key})
    store.delete(SNAPSHOTS, {"source": key})


def moment(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, CHINA)
