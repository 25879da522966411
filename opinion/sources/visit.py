"""One poll in progress: what each kind of source is given, and what it reports."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from html import unescape
from zoneinfo import ZoneInfo

from ada_url import join_url
from xxhash import xxh3_64_hexdigest

from opinion.config import Config
from opinion.extraction.layout import html_text
from opinion.model import Clock, Record
from opinion.scoring.page import timeliness
from opinion.sources.plan import DAY
from opinion.sources.protocol import Fetch, Fetched, FetchFailed, Steps
from opinion.sources.replies import explain_failure
from opinion.sources.snapshot import Snapshot
from opinion.sources.state import SourceState
from opinion.sources.trouble import SourceFailed, Trouble
from opinion.store.base import Store
from opinion.store.schema.sources import SNAPSHOTS
from opinion.text.dates import parse_date
from opinion.topics.source import Kind, Source
from opinion.topics.topic import Topic

CLOCK_SLACK = timedelta(hours=1)
DOUBTS = 2
VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


@dataclass
class Visit:
    source: Source
    topic: Topic
    store: Store
    config: Config
    clock: Clock
    state: SourceState
    trial: bool = False  # A preview: one page of one query, with nothing remembered.

    kind: Kind | None = None  # What an "auto" source turned out to be.
    title: str = ""
    reached: bool = False
    listed: int | None = None  # None while every reply has been "not modified".
    new: list[Record] = field(default_factory=list)
    backlog: list[Record] = field(default_factory=list)  # What a list held when it was first read.
    notes: list[str] = field(default_factory=list)
    fault: SourceFailed | None = None  # Reported at the end; the rest of the source is still read.

    def send(self, request: Fetch) -> Steps[Fetched]:
        source = self.source
        referer = {"Referer": source.referer} if source.referer else {}
        try:
            reply: Fetched = yield replace(
                request,
                headers={**referer, **request.headers},
                ignore_robots=source.ignore_robots,
                delay=request.delay if source.delay is None else source.delay,
            )
        except FetchFailed as failure:
            raise explain_failure(failure) from None
        self.reached = True
        return reply

    def send_if_changed(self, snapshot: Snapshot, request: Fetch) -> Steps[Fetched | None]:
        """A conditional request; None if nothing has changed."""
        plain_get = request.method == "GET" and not request.render
        validators = snapshot.validators if plain_get and self.is_current(snapshot) else {}
        reply = yield from self.send(replace(request, headers={**request.headers, **validators}))
        if reply.status == 304:
            self.advance(snapshot)
            return None
        snapshot.validators = {ask: reply.headers[name] for name, ask in VALIDATORS.items() if name in reply.headers}
        return reply

    def is_current(self, snapshot: Snapshot) -> bool:
        """Known records are offered again to a changed topic, and daily in case the frontier has lost them."""
        return snapshot.topic_version == self.topic.version and self.clock().timestamp() - snapshot.offered < DAY

    def last_read(self, names: Sequence[str]) -> dict[str, float]:
        """When each of these lists was last read; 0 for never."""
        rows = self.store.find(SNAPSHOTS, {"source": self.state.key}, fields=["time"])
        times = {} if self.trial else {row["key"]: row["time"] for row in rows}
        return {name: times.get(self._key(name), 0) for name in names}

    def _key(self, name: str) -> str:
        return f"{self.state.key}/{self.state.definition}/{xxh3_64_hexdigest(name.encode())}"

    def snapshot(self, name: str = "") -> Snapshot:
        key = self._key(name)
        row = None if self.trial else self.store.get(SNAPSHOTS, key)
        return Snapshot.from_row(row) if row else Snapshot(key, self.state.key)

    def advance(self, snapshot: Snapshot, records: Sequence[Record] = ()) -> None:
        """Remember records that have been admitted."""
        unknown = [record for record in records if not snapshot.knows(record)]
        (self.backlog if snapshot.time is None else self.new).extend(unknown)
        snapshot.remember(records)
        snapshot.time = self.clock().timestamp()
        if not self.is_current(snapshot):
            snapshot.topic_version, snapshot.offered = self.topic.version, snapshot.time
        if not self.trial:
            self.store.put(SNAPSHOTS, [snapshot.to_row()])

    def doubts_the_end(self, snapshot: Snapshot) -> bool:
        """An empty page came before any known record. Throttles look like that, so it must happen again to count."""
        if snapshot.doubts >= DOUBTS:
            return False
        snapshot.doubts, snapshot.validators = snapshot.doubts + 1, {}
        self.advance(snapshot)
        return True

    def count(self, listed: int) -> None:
        self.listed = (self.listed or 0) + listed

    def search(self, queries: Sequence[str], ask: Callable[[str], Steps[None]]) -> Steps[None]:
        """Ask the longest neglected query first, so that a service which soon throttles still gets round to all."""
        if not queries:
            raise SourceFailed(Trouble.ERROR, "there is nothing to search for. Give the topic keywords")
        for query in sorted(queries, key=self.last_read(queries).__getitem__)[: 1 if self.trial else None]:
            with self.part(query):
                yield from ask(query)

    @contextmanager
    def part(self, name: str) -> Iterator[None]:
        """An error in one query or file spares the others. A refusal stops them all."""
        try:
            yield
        except SourceFailed as failure:
            if failure.trouble not in (Trouble.ERROR, Trouble.NO_LIST):
                raise
            self.fault = SourceFailed(failure.trouble, f"{name[:100]}: {failure}")

    @property
    def queries(self) -> list[str]:
        return list(self.source.queries) or self.topic.queries()

    def record(self, base: str, link: object, title: object, date: object, summary: object = None) -> Record | None:
        """A record from the raw values of a feed or JSON item; None if it has no usable link."""
        try:
            url = join_url(base, link.replace("&amp;", "&")) if isinstance(link, str) and link.strip() else ""
        except ValueError:
            return None
        if not url.startswith(("http://", "https://")):
            return None
        return Record(url, plain(title)[:500], self.date(date), plain(summary)[:500])

    def date(self, value: object) -> datetime | None:
        """In the source's zone unless it names its own. A date in the future says nothing."""
        now = self.clock()
        found = parse_date(str(value)[:100], now, ZoneInfo(self.source.zone)) if value else None
        return found if found and found <= now + CLOCK_SLACK else None

    def is_stale(self, record: Record) -> bool:
        return record.published is not None and timeliness(record.published, self.clock()) <= self.topic.alpha


def plain(value: object) -> str:
    text = value[:20_000] if isinstance(value, str) else ""
    return " ".join((html_text(text) if "<" in text else unescape(text)).split())
