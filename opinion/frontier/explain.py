"""Why a URL was stored, discarded or failed."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from opinion.frontier.base import Entry, Frontier, State
from opinion.model import Reason
from opinion.scoring.leads import LINK_WEIGHTS, Lead, frontier_key
from opinion.scoring.page import PAGE_WEIGHTS
from opinion.store.base import Row, Store, moment
from opinion.store.schema.crawl import VERDICTS
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.verdicts import link_parts, verdict_key
from opinion.urls import canonical

REASONS = {
    Reason.STORED: "It is on topic and was stored.",
    Reason.INDEX: "It is a list or another page that is no document; its links were scored.",
    Reason.REDIRECTED: "It redirects to another address.",
    Reason.HANDLED: "A spider's own callback read it and made no document of it.",
    Reason.OFF_TOPIC: "It is off topic.",
    Reason.EXCLUDED: "It holds one of the topic's excluded terms.",
    Reason.STALE: "It is too old: its timeliness is not above α.",
    Reason.LOW_SCORE: "Its score is not above the threshold (β for a page, γ for a link).",
    Reason.NO_TEXT: "It has no text.",
    Reason.NOT_FOUND: "The page is missing or was withdrawn.",
    Reason.LOGIN_WALL: "The page asks for a login.",
    Reason.NEEDS_SCRIPTS: "The page has no text until its scripts run.",
    Reason.BLOCKED: "The site refused the crawler.",
    Reason.NOT_A_PAGE: "It is a file of another kind, not a page.",
    Reason.TOO_LARGE: "The reply is over the size limit.",
    Reason.ROBOTS: "The site's robots.txt disallows it.",
    Reason.PRIVATE_ADDRESS: "It is on a private address that was not given as a source or seed.",
    Reason.OUT_OF_SCOPE: "It is outside the sources' and weighted sites, and its anchor is not on topic.",
    Reason.TOO_FAR: "Too many off-topic pages in a row lead to it.",
    Reason.TRAP: "It looks like one of endlessly many addresses, such as a calendar's or a filter's.",
    Reason.HTTP_ERROR: "The server answered with an error.",
    Reason.NETWORK_ERROR: "No complete reply came.",
    Reason.REDIRECT_LOOP: "Its redirects do not end.",
    Reason.CRASHED: "Reading it raised an exception.",
    Reason.ABANDONED: "Three workers in turn stopped while they had it.",
}
NEVER_MET = "The crawl has met no link to it. Add a source that lists it."
_WITHOUT_REASON = {
    None: NEVER_MET,
    State.WAITING: "It is waiting for its turn.",
    State.PROCESSING: "A worker is fetching it now.",
}


class Part(NamedTuple):
    name: str
    weight: float
    value: float


@dataclass(frozen=True)
class Scored:
    text: str  # The anchor or the title.
    published: str | None
    parts: list[Part]
    terms: list[str]

    @property
    def total(self) -> float:
        return sum(part.weight * part.value for part in self.parts)


@dataclass(frozen=True)
class Explanation:
    url: str
    state: State | None
    reason: Reason | None
    detail: str
    time: datetime | None
    parent: str | None
    link: Scored | None
    page: Scored | None
    document: str | None  # Its key in the store.

    @property
    def sentence(self) -> str:
        return REASONS[self.reason] if self.reason else _WITHOUT_REASON.get(self.state, "Its reason is no longer kept.")


def explain(frontier: Frontier, store: Store, topic: str, url: str) -> Explanation:
    url = url.strip() if "://" in url else f"http://{url.strip()}"
    key = frontier_key(url)
    entries = filter(None, (frontier.entry(lane, key) for lane in frontier.lanes_of(topic)))
    entry = next(entries, None)
    verdict = _verdict(store, topic, key, entry)
    stored = next(store.find(DOCUMENTS, {"address": canonical(url), "topic": topic}, limit=1), None)
    if stored:
        reason = Reason.OFF_TOPIC if stored["hidden"] else Reason.STORED
        verdict |= {"state": "done", "reason": reason, "time": stored["first_seen"]}
    link = verdict.get("link") or (link_parts(Lead.unpacked(entry.payload)) if entry and entry.payload else None)
    return Explanation(
        url=url,
        state=State(verdict["state"]) if verdict else entry.state if entry else None,
        reason=Reason(verdict["reason"]) if verdict else None,
        detail=verdict.get("detail", ""),
        time=moment(verdict["time"]) if verdict else None,
        parent=link["parent"] if link else None,
        link=_scored(link, "anchor", LINK_WEIGHTS),
        page=scored_document(stored) if stored else _scored(verdict.get("page"), "title", PAGE_WEIGHTS),
        document=stored["key"] if stored else None,
    )


def _verdict(store: Store, topic: str, key: str, entry: Entry | None) -> Row:
    states = [entry.state] if entry else list(State)
    rows = store.get_many(VERDICTS, [verdict_key(topic, state, key) for state in states])
    return max(rows.values(), key=lambda row: float(row["time"]), default={})


def scored_document(row: Row) -> Scored:
    parts = [Part(name, weight, row[name.replace(" ", "_")]) for name, weight in PAGE_WEIGHTS.items()]
    return Scored(row["title"], row["published"], parts, [*row["watched"], *row["terms"]])


def _scored(row: Row | None, text: str, weights: dict[str, float]) -> Scored | None:
    if not row:
        return None
    parts = [Part(name, weight, value) for (name, weight), value in zip(weights.items(), row["parts"], strict=True)]
    return Scored(row[text], row["published"], parts, row["terms"])
