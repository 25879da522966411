"""One round of analysis: a batch of new or changed documents is labelled and filed under events."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import date

import orjson
from xxhash import xxh3_64_hexdigest

from opinion.analysis.book import Book, heir_of
from opinion.analysis.candidates import likely_events
from opinion.analysis.clustering import Thresholds, cluster
from opinion.analysis.days import daily_counts, recount_days
from opinion.analysis.journal import Journal, Work
from opinion.analysis.ledger import COUNTS, TOTALLED, Ledger
from opinion.analysis.profiles import Profile, combined
from opinion.analysis.ranks import story_order
from opinion.analysis.times import DAY
from opinion.analysis.warning import raise_alerts
from opinion.store.base import In, Row, moment
from opinion.store.schema.documents import DOCUMENTS

_EPOCH_DAY = date(1970, 1, 1).toordinal()


class Round:
    def __init__(self, book: Book, journal: Journal, keys: Collection[str], thresholds: Thresholds) -> None:
        self._book, self._store, self._journal = book, book.store, journal
        self._keys, self._thresholds = list(keys), thresholds
        self._stories: dict[str, list[Row]] = defaultdict(list)  # The copies in hand, the lead first.
        self._profiles: dict[str, Profile] = {}  # By story.
        self._event_of: dict[str, str] = {}  # By story.
        self._ledgers: dict[str, Ledger] = {}  # The events that this round touches.
        self._merges: dict[str, str] = {}

    def run(self) -> tuple[set[str], int]:
        """Return the events that were touched and the number of alerts raised."""
        self._journal.record(Work(self._keys))
        # Cleared before reading, so that a document which changes during the round is pending again.
        self._store.update(DOCUMENTS, {key: {"pending": False} for key in self._keys})
        self._gather()
        changes = self._label()
        self._file_new_stories()
        documents = [row for copies in self._stories.values() for row in copies]
        days = {day for row in documents for day in (row["day"], row.get("counted", row)["day"])}
        to_recount, to_rebuild = self._total(changes)

        self._journal.record(Work([row["key"] for row in documents], list(self._ledgers), self._merges))
        self._store.update(DOCUMENTS, changes)
        self._book.merge(self._merges)
        for id in to_rebuild:
            self._book.rebuild(self._ledgers[id])
        for id in to_recount - to_rebuild:
            self._book.recount(self._ledgers[id])
        self._book.save(self._ledgers.values(), self._merges)
        alerts = raise_alerts(self._book, self._ledgers, documents)
        recount_days(self._store, self._book.topic.name, days)
        self._journal.record(None)
        return set(self._ledgers), alerts

    def _gather(self) -> None:
        """Load the batch with its stories' leads, and every copy of a story whose event is in doubt."""
        rows = self._store.get_many(DOCUMENTS, self._keys)
        led = {row["story"] for row in rows.values() if row["lead"]}
        unled = {row["story"] for row in rows.values()} - led
        rows |= self._store.get_many(DOCUMENTS, unled - rows.keys())  # A story's id is mostly the key of its lead.
        leads = {row["story"]: row for row in rows.values() if row["lead"]}
        sizes = Counter(row["story"] for row in rows.values())
        doubtful = {
            story
            for row in rows.values()
            if not (lead := leads.get(story := row["story"]))
            or (row.get("event") not in (None, lead.get("event")))
            or (not lead.get("event") and lead["copies"] > sizes[story])
        }
        rows |= {row["key"]: row for row in self._store.find(DOCUMENTS, {"story": In(doubtful)})}
        for row in sorted(rows.values(), key=lambda row: (not row["lead"], row["time"], row["key"])):
            self._stories[row["story"]].append(row)

    def _label(self) -> dict[str, Row]:
        changes = {}
        for story, copies in self._stories.items():
            reaches = [reach for row in copies for reach in (row, row.get("spread") or row)]
            spread = {name: max(reach[name] for reach in reaches) for name in ("site_weight", "reposts")}
            rank = story_order(copies[0] | {"spread": spread})
            for row in copies:
                reading = self._book.read(row)
                changes[row["key"]] = reading.labels | {"spread": spread, "rank": rank}
                row.update(changes[row["key"]])
                self._profiles.setdefault(story, reading.profile)
            if filed := next((row["event"] for row in copies if row.get("event")), None):
                self._event_of[story] = filed
        return changes

    def _file_new_stories(self) -> None:
        filed = {row["event"] for copies in self._stories.values() for row in copies if row.get("event")}
        stored = self._book.load(filed)
        self._ledgers = {id: stored.get(id) or self._book.blank(id) for id in sorted(filed)}
        new = [
            story for story, copies in self._stories.items() if story not in self._event_of and not copies[0]["hidden"]
        ]
        if not new:
            return
        profiles = [self._profiles[story] for story in new]
        likely = self._book.load(likely_events(self._store, self._book.topic.name, profiles))
        events = [self._ledgers.get(id, ledger) for id, ledger in likely.items()]
        existing = range(len(new), len(new) + len(events))
        fixed = {place for place, event in zip(existing, events, strict=True) if event.fixed}
        profiles += [event.profile for event in events]
        for group in cluster(profiles, self._crowd(profiles, len(new)), self._thresholds, existing, fixed):
            if stories := [new[place] for place in sorted(group) if place not in existing]:
                self._join(stories, [events[place - len(new)] for place in group if place in existing])

    def _crowd(self, profiles: list[Profile], new: int) -> Counter[int]:
        """The topic's stories on each day around these profiles, of which the first `new` are not counted yet."""
        days = [profile.days / profile.stories for profile in profiles]
        since, until = (moment(day * DAY) for day in (min(days) - 60, max(days) + 60))
        counts = daily_counts(self._store, self._book.topic.name, since, until)
        crowd = Counter({count.day.toordinal() - _EPOCH_DAY: count.stories for count in counts})
        return crowd + Counter(int(day // 1) for day in days[:new])

    def _join(self, stories: list[str], events: list[Ledger]) -> None:
        ledger = heir_of(events) if events else self._book.blank(new_event_id(stories))
        self._ledgers[ledger.key] = ledger
        absorbed = [event for event in events if event is not ledger]
        self._merges |= {event.key: ledger.key for event in absorbed}
        ledger.created = min(event.created for event in (ledger, *events))
        parts = [event.profile for event in events] + [self._profiles[story] for story in stories]
        ledger.profile = combined(parts)
        for event in absorbed:
            self._ledgers.pop(event.key, None)
            ledger.totals.absorb(event.totals)
        ledger.elect([(self._stories[story][0], self._profiles[story]) for story in stories])
        self._event_of |= dict.fromkeys(stories, ledger.key)

    def _total(self, changes: dict[str, Row]) -> tuple[set[str], set[str]]:
        """Add the documents to their events. Return the events whose totals, or whole profile, cannot be kept up so."""
        to_recount, to_rebuild = set[str](), {id for id, ledger in self._ledgers.items() if not ledger.lead}
        for story, copies in self._stories.items():
            ledger = self._ledgers.get(self._present(self._event_of.get(story)) or "")
            for row in copies:
                before, was_in = row.get("counted"), self._present(row.get("event"))
                counted = changes[row["key"]]["counted"] = _counted(row)
                if not ledger:
                    continue
                changes[row["key"]]["event"] = row["event"] = ledger.key
                if not (was_in and before):
                    ledger.totals.add(row)
                    ledger.updated = ledger.updated if row["hidden"] else self._book.now
                elif was_in != ledger.key or before["text"] != counted["text"]:
                    to_rebuild |= {was_in, ledger.key}
                elif before["rest"] != counted["rest"]:
                    to_recount.add(ledger.key)
                elif not row["hidden"]:
                    for name in COUNTS:
                        ledger.totals.counts[name] += counted[name] - before[name]
        return to_recount, to_rebuild

    def _present(self, event: str | None) -> str | None:
        return self._merges.get(event, event) if event else None


def new_event_id(*seed: object) -> str:
    return xxh3_64_hexdigest(repr(seed).encode())[:12]


def _counted(document: Row) -> Row:
    """What a document has added to its event, in brief, to tell later what has changed."""
    rest = xxh3_64_hexdigest(orjson.dumps([document[name] for name in TOTALLED]))
    text = f"{document['digest']} {document['hidden']}"
    return {"text": text, "rest": rest, "day": document["day"]} | {name: document[name] for name in COUNTS}
