"""An event's running totals, and the row that readers see."""

from collections import Counter
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Self

import orjson

from opinion.analysis.entities import KINDS
from opinion.analysis.labels import SENTIMENTS
from opinion.analysis.passages import headline_of
from opinion.analysis.profiles import Profile
from opinion.analysis.ranks import event_parts
from opinion.analysis.summaries import key_terms, summary_of
from opinion.analysis.times import HOUR, day_of, time_of
from opinion.analysis.vectors import Vector, dot, strongest
from opinion.analysis.wording import CASUALTIES, SERIOUS
from opinion.store.base import Row

COUNTS = ("reposts", "comments", "likes")
# The fields of a document, besides the counts, that its event's totals depend on.
TOTALLED = (
    *("title", "url", "site", "time", "first_seen", "published", "lead", "hidden", "watched"),
    *("section", "sentiment", "genre", "gravity", "places", "entities"),
)
_HOURS_KEPT = 10 * 24
_NAMES_KEPT = 200
_NAMES_SHOWN = 10


@dataclass
class Totals:
    counts: dict[str, int] = field(default_factory=lambda: dict.fromkeys(("documents", "stories", *COUNTS), 0))
    tallies: dict[str, dict[str, int]] = field(default_factory=dict)
    gravity: int = 0
    last_time: float = 0.0
    first: Row | None = None

    def add(self, document: Row) -> None:
        if document["hidden"]:
            return
        time = time_of(document)
        values = {name: [document[name]] for name in ("site", "section", "sentiment", "genre")}
        values |= {"places": document["places"], "watched": document["watched"], **document["entities"]}
        values |= {"day": [day_of(time)], "hour": [str(int(time // HOUR))] if time_is_known(document) else []}
        counts = {"documents": 1, "stories": int(document["lead"])} | {name: document[name] for name in COUNTS}
        tallies = {name: dict.fromkeys(filter(None, found), 1) for name, found in values.items()}
        self.absorb(Totals(counts, tallies, document["gravity"], time, mention_of(document)))

    def absorb(self, other: "Totals") -> None:
        assert other.first
        for name, count in other.counts.items():
            self.counts[name] += count
        for name, counts in other.tallies.items():
            tally = self.tallies.setdefault(name, {})
            for value, count in counts.items():
                tally[value] = tally.get(value, 0) + count
        self.gravity = max(self.gravity, other.gravity)
        self.last_time = max(self.last_time, other.last_time) if self.first else other.last_time
        self.first = min(self.first or other.first, other.first, key=itemgetter("time", "key"))

    def commonest(self, name: str, most: int | None = None) -> dict[str, int]:
        return dict(Counter(self.tallies.get(name, {})).most_common(most))

    def hours(self) -> dict[int, int]:
        """Dated documents by the hour since the epoch."""
        return {int(hour): count for hour, count in self.tallies.get("hour", {}).items()}

    def trim(self) -> None:
        for name in KINDS.values():
            self.tallies[name] = self.commonest(name, _NAMES_KEPT)
        oldest = self.last_time // HOUR - _HOURS_KEPT
        self.tallies["hour"] = {str(hour): count for hour, count in self.hours().items() if hour > oldest}


def time_is_known(document: Row) -> bool:
    return bool(document["published"]) and time_of(document) == document["time"]


def mention_of(document: Row) -> Row:
    """Needs the body only if there is no title."""
    names = {"key": document["key"], "url": document["url"], "site": document["site"], "time": time_of(document)}
    return names | {"title": document["title"].strip() or (headline_of(document) if "body" in document else "")}


@dataclass
class Lead:
    """The document that names an event."""

    mention: Row
    summary: str
    vector: Vector
    standing: float


@dataclass
class Ledger:
    key: str
    topic: str
    created: float
    updated: float
    state: str = "open"
    fixed: bool = False  # A user has split or dismissed it, so it is never merged automatically.
    profile: Profile = field(default_factory=Profile)
    totals: Totals = field(default_factory=Totals)
    lead: Lead | None = None

    FIELDS = ("topic", "created", "updated", "fixed", "workings")

    @classmethod
    def from_row(cls, row: Row) -> Self:
        workings = orjson.loads(row["workings"])
        parts = Profile(**workings["profile"]), Totals(**workings["totals"]), Lead(**workings["lead"])
        return cls(row["key"], row["topic"], row["created"], row["updated"], row["state"], row["fixed"], *parts)

    def elect(self, stories: list[tuple[Row, Profile]]) -> None:
        """Name the event after its most typical story, best an article. A name in use is not given up lightly."""
        if not stories:
            return
        document, profile = max(stories, key=lambda story: self._merit(story[1].vector, _standing(*story)))
        vector, standing = strongest(profile.vector, 30), _standing(document, profile)
        if not self.lead or self._merit(vector, standing) > 1.2 * self._merit(self.lead.vector, self.lead.standing):
            self.lead = Lead(mention_of(document), summary_of(document, self.profile.vector), vector, standing)

    def _merit(self, vector: Vector, standing: float) -> float:
        return standing * (0.001 + dot(vector, self.profile.vector))

    def row(self) -> Row:
        totals, lead = self.totals, self.lead
        assert lead and totals.first
        totals.trim()
        sentiments = {name: totals.tallies["sentiment"].get(name, 0) for name in SENTIMENTS}
        genres = [
            genre for genre, count in totals.commonest("genre").items() if 5 * count >= totals.counts["documents"]
        ]
        row: Row = {name: getattr(self, name) for name in ("key", "topic", "state", "fixed", "created", "updated")}
        row |= totals.counts | {
            "title": lead.mention["title"],
            "summary": lead.summary,
            "terms": key_terms(self.profile.vector, lead.mention["title"]),
            "section": next(iter(totals.commonest("section")), None),
            "genre": next((genre for genre in genres if genre != "other"), "other"),
            "sentiment": max(reversed(SENTIMENTS), key=sentiments.__getitem__),
            "sentiments": sentiments,
            "severity": severity_of(totals.gravity),
            "first_time": totals.first["time"],
            "last_time": totals.last_time,
            "sites": totals.commonest("site"),
            "first": totals.first,
            "lead": lead.mention,
            "timeline": dict(sorted(totals.tallies["day"].items())),
            "entities": {kind: list(totals.commonest(kind, _NAMES_SHOWN)) for kind in KINDS.values()},
            "places": list(totals.commonest("places", 3 * _NAMES_SHOWN)),
            "watched": list(totals.commonest("watched")),
            "workings": orjson.dumps({"profile": self.profile, "totals": totals, "lead": lead}).decode(),
        }
        return row | {"weight": sum(event_parts(row).values())}


def severity_of(gravity: int) -> str:
    return "high" if gravity >= CASUALTIES else "medium" if gravity == SERIOUS else "low"


def _standing(document: Row, profile: Profile) -> float:
    is_headlined = document["body"].startswith("【")
    return float(
        (1 + 4 * profile.articles + 0.5 * is_headlined)
        * (1 + 0.3 * document["site_weight"])
        * min(profile.words + 1, 20)
    )
