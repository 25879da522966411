"""A leased URL, from its request until it is settled."""

from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from scrapy import Request, signals
from scrapy.exceptions import DropItem
from scrapy.http import Response
from scrapy.utils.asyncgen import as_async_generator
from scrapy.utils.spider import iterate_spider_output
from twisted.python.failure import Failure

from opinion.crawling.batches import Batches
from opinion.crawling.failures import Postponed, diagnose
from opinion.crawling.meta import SEED, TURN, VISIT
from opinion.crawling.rendering import RENDERED
from opinion.crawling.requests import unpack_request
from opinion.crawling.run import Run
from opinion.frontier.base import Lease, Settlement, State
from opinion.model import Document, Outage, Reason
from opinion.scoring.leads import Lead

_BLOCK_PAUSE = 300
_LINGER = 0.03  # Seconds for which a finished visit waits for others to be settled with.
_DISCARDED = {Reason.ROBOTS, Reason.PRIVATE_ADDRESS, Reason.OUT_OF_SCOPE}
_UNREADABLE = {
    Reason.NOT_FOUND,
    Reason.LOGIN_WALL,
    Reason.NEEDS_SCRIPTS,
    Reason.BLOCKED,
    Reason.NOT_A_PAGE,
    Reason.TOO_LARGE,
}


class Filtered(DropItem):
    def __init__(self, reason: Reason, document: Document | None = None) -> None:
        super().__init__(reason.value, log_level="DEBUG")
        self.reason = reason
        self.document = document


@dataclass(eq=False)
class Visit:
    lease: Lease
    lead: Lead
    state: State = State.DONE
    reason: Reason = Reason.HANDLED
    detail: str = ""
    document: Document | None = None
    after: float = 0  # The back-off, if it is to wait again.
    pending: int = 0  # Its callback's output and its items, while they are under way.
    relaying: bool = False  # Its callback has begun.
    settling: bool = False
    own_errback: Callable[..., Any] | None = None

    @property
    def is_downloading(self) -> bool:
        return not (self.relaying or self.settling)

    def conclude(self, reason: Reason, document: Document | None = None) -> None:
        if self.state is State.DONE and self.reason is not Reason.STORED:
            self.reason, self.document = reason, document
            self.state = State.ERROR if reason in _UNREADABLE else State.DONE

    def fail(self, reason: Reason, detail: str, pauses: Sequence[float] = ()) -> None:
        """`pauses` are the waits before each further attempt, if the fault may pass."""
        self.lease = self.lease._replace(attempts=self.lease.attempts + 1)
        self.reason, self.detail = reason, detail
        if self.lease.attempts <= len(pauses):
            self.state, self.after = State.WAITING, pauses[self.lease.attempts - 1]
        else:
            self.state = State.DISCARDED if reason in _DISCARDED or reason is Reason.STALE else State.ERROR

    def put_back(self) -> None:
        self.state = State.WAITING


class Visits:
    """No signal says that a response is finished with, so this counts its output and its items down to nothing."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._settlements = Batches(self._send, _LINGER, run.visits)
        self.pauses = (1, 4, 60, 600, 3600) if run.options.follow else (1, 4)
        for receiver, signal in (
            (self._stored, signals.item_scraped),
            (self._dropped, signals.item_dropped),
            (self._item_failed, signals.item_error),
            (self._callback_failed, signals.spider_error),
        ):
            run.crawler.signals.connect(receiver, signal)

    def begin(self, lease: Lease) -> Request | None:
        visit = Visit(lease, lead := Lead.unpacked(lease.payload))
        self.run.visits.add(visit)
        assert self.run.crawler.spider
        try:
            if lead.request:
                request = unpack_request(lead.request, self.run.crawler.spider)
            else:
                request = Request(lead.url, meta={"verbatim_url": True})
        except ValueError as error:  # A callback that a new version of the spider no longer has.
            visit.fail(Reason.CRASHED, str(error))
            self.end(visit)
            return None
        if (source := self.run.sources.get(lead.source or "")) and source.render:
            request.meta.update(RENDERED)
        request.meta.update({VISIT: visit, TURN: lease.delay, SEED: lead.seed})
        visit.own_errback, request.errback = request.errback, self._download_failed
        return request

    def end(self, visit: Visit) -> None:
        if not visit.settling:
            visit.settling = True
            self.run.start(self._settle(visit))

    def count_down(self, visit: Visit) -> None:
        visit.pending -= 1
        if visit.pending <= 0:
            self.end(visit)

    async def _settle(self, visit: Visit) -> None:
        run = self.run
        if visit.lead.missing and visit.state is State.DONE:
            visit.fail(Reason.NETWORK_ERROR, visit.lead.missing, self.pauses)
        try:
            if visit.reason is Reason.BLOCKED and not visit.detail:  # A block page, rather than one forbidden URL.
                await run.in_frontier(run.frontier.release_host, visit.lease.host, _BLOCK_PAUSE)
            held = await self._settlements.submit(Settlement(visit.lease, visit.state, visit.after))
            if visit.reason is Reason.NOT_FOUND:
                run.aim.learn(visit.lead, useful=False)
            if held and visit.state is not State.WAITING:
                run.record(visit.state, visit.reason, visit.lead, visit.detail, visit.document)
        finally:
            run.visits.discard(visit)

    async def _send(self, settlements: list[Settlement]) -> list[bool]:
        return await self.run.in_frontier(self.run.frontier.settle, self.run.lane, settlements)

    def _download_failed(self, failure: Failure) -> AsyncIterator[Any] | None:
        visit = visit_of(failure)
        assert visit and failure.value
        if isinstance(failure.value, Postponed | Outage):
            visit.put_back()
        else:
            reason, detail, transient = diagnose(failure.value)
            visit.fail(reason, detail, self.pauses if transient else ())
        if visit.own_errback and visit.state is not State.WAITING:
            return self._call_errback(visit, failure)
        self.end(visit)
        return None

    async def _call_errback(self, visit: Visit, failure: Failure) -> AsyncIterator[Any]:
        """The output passes through VisitMiddleware, which cannot tell whose it is if there was no response."""
        assert visit.own_errback
        yield visit
        output: Any = iterate_spider_output(visit.own_errback(failure))
        async for element in as_async_generator(await output if hasattr(output, "__await__") else output):
            yield element

    def _stored(self, item: Any, response: Response | Failure | None) -> None:
        self._item_ended(response, Reason.STORED, item if isinstance(item, Document) else None)

    def _dropped(self, response: Response | Failure | None, exception: DropItem) -> None:
        filtered = exception if isinstance(exception, Filtered) else Filtered(Reason.HANDLED)
        self._item_ended(response, filtered.reason, filtered.document)

    def _item_ended(self, response: Response | Failure | None, reason: Reason, document: Document | None) -> None:
        if visit := visit_of(response):
            visit.conclude(reason, document)
            self.count_down(visit)
        if document and document.url and not (visit and visit.lead.url == document.url):
            self.run.record(State.DONE, reason, Lead(document.url), document=document)

    def _item_failed(self, response: Response | Failure | None, failure: Failure) -> None:
        if visit := visit_of(response):
            crashed(visit, failure.value)
            self.count_down(visit)

    def _callback_failed(self, response: Response | Failure | None, failure: Failure) -> None:
        if (visit := visit_of(response)) and not visit.relaying:
            crashed(visit, failure.value)
            self.end(visit)


def crashed(visit: Visit, error: BaseException | None) -> None:
    if isinstance(error, Outage | Postponed):
        visit.put_back()
    else:
        visit.fail(Reason.CRASHED, f"{type(error).__name__}: {error}"[:300])


def visit_of(result: Response | Failure | None) -> Visit | None:
    request = getattr(result, "request", None)
    return request.meta.get(VISIT) if request else None
