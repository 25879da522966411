"""What passes between a poll, which does no network I/O, and whoever drives it."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeVar

from w3lib.encoding import http_content_type_encoding

from opinion.extraction.page import Page, decode, parse_page
from opinion.model import Document, OpinionError, Reason, Record


@dataclass(frozen=True)
class Fetch:
    """A request. The driver answers with a `Fetched`, whatever the status, or throws `FetchFailed`."""

    url: str
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)  # May hold a credential.
    body: bytes = b""
    render: bool = False
    ignore_robots: bool = False
    follow_redirects: bool = True
    delay: float = 0.0  # The least time since the last request to this host, in seconds.


@dataclass(frozen=True)
class Fetched:
    url: str  # After redirects.
    status: int
    headers: Mapping[str, str] = field(repr=False)  # Names in lower case; a repeated one has a value a line.
    body: bytes = field(repr=False)

    @property
    def encoding(self) -> str | None:
        return http_content_type_encoding(self.headers.get("content-type"))

    def text(self) -> str:
        return decode(self.body, self.url, self.encoding)[1]

    def page(self, now: datetime) -> Page:
        return parse_page(self.body, self.url, self.encoding, now)


class FetchFailed(OpinionError):
    """No reply could be had."""

    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(detail or reason.value.replace("_", " "))
        self.reason = reason
        self.detail = detail


@dataclass(frozen=True)
class Found:
    """The driver resumes the poll only once all of this is durably admitted."""

    records: Sequence[Record] = ()
    documents: Sequence[Document] = ()
    page: Page | None = None


@dataclass(frozen=True)
class PollResult:
    next_due: datetime
    error: str | None
    reached: bool  # A server answered.


Result = TypeVar("Result")
Steps = Generator[Fetch | Found, Any, Result]
