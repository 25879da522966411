"""The values that every part shares: documents, links, reasons and errors."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone
from enum import StrEnum
from typing import Any

Clock = Callable[[], datetime]
CHINA = timezone(timedelta(hours=8))


def wall_clock() -> datetime:
    """The real time. Only commands, the crawl and the website pass it in."""
    return datetime.now(CHINA)


class OpinionError(Exception):
    """A fault that the user can mend. Its message names the cause and the remedy, and needs no traceback."""


class Outage(OpinionError):
    """Redis or the store cannot be reached or written just now; the same call may succeed later."""


class Reason(StrEnum):
    """What became of a URL or a document, and why."""

    STORED = "stored"
    INDEX = "index"
    REDIRECTED = "redirected"
    HANDLED = "handled"
    OFF_TOPIC = "off_topic"
    EXCLUDED = "excluded"
    STALE = "stale"
    LOW_SCORE = "low_score"
    NO_TEXT = "no_text"
    NOT_FOUND = "not_found"
    LOGIN_WALL = "login_wall"
    NEEDS_SCRIPTS = "needs_scripts"
    BLOCKED = "blocked"
    NOT_A_PAGE = "not_a_page"
    TOO_LARGE = "too_large"
    ROBOTS = "robots"
    PRIVATE_ADDRESS = "private_address"
    OUT_OF_SCOPE = "out_of_scope"
    TOO_FAR = "too_far"
    TRAP = "trap"
    HTTP_ERROR = "http_error"
    NETWORK_ERROR = "network_error"
    REDIRECT_LOOP = "redirect_loop"
    CRASHED = "crashed"
    ABANDONED = "abandoned"


@dataclass(frozen=True, slots=True)
class Link:
    """A link as written, made absolute, with what the page says about it."""

    url: str
    anchor: str = ""
    context: str = ""  # The text of the link's own row, where the anchor alone says little.
    published: datetime | None = None  # The date printed in that row.


@dataclass(frozen=True, slots=True)
class Record:
    """One entry of a list, feed or search result."""

    url: str
    title: str = ""
    published: datetime | None = None
    summary: str = ""


@dataclass(frozen=True, slots=True)
class Reply:
    """A post in a thread, or a reader's comment."""

    text: str
    published: datetime | None = None


@dataclass(frozen=True, slots=True)
class Judgment:
    """A topic's view of one text."""

    relevant: bool
    relevance: float  # Calibrated: 0.5 is the border between on and off topic.
    terms: dict[str, float]  # Each matched term with its share of the evidence, strongest first.
    watched: tuple[str, ...] = ()  # The watchlist entries that it names.
    excluded: str | None = None  # The excluded term that vetoes it.


@dataclass(slots=True)
class Document:
    """One article, notice or post, at one URL. It is also the crawl's item."""

    topic: str
    body: str
    first_seen: datetime
    title: str = ""
    url: str | None = None
    id: str | int | None = None  # The caller's own identifier, returned unchanged.
    kind: str = "article"  # Or "thread" or "post".
    published: datetime | None = None
    byline: str = ""
    credit: str = ""  # The outlet named as its origin (来源).
    source: str | None = None  # The name of the source that listed it.
    trusted: bool = False  # Its source is marked as wholly on topic.
    reposts: int = 0
    comments: int = 0
    likes: int = 0
    replies: list[Reply] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)  # Fields of users' own spiders.

    # Filled in on the way to the store.
    site: str = ""
    fingerprints: list[str] = field(default_factory=list)
    relevance: float = 0.0
    timeliness: float = 0.0
    site_weight: float = 0.0
    score: float = 0.0
    terms: dict[str, float] = field(default_factory=dict)
    watched: list[str] = field(default_factory=list)
    story: str | None = None
