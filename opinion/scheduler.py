"""Scrapy's scheduler, on the shared frontier. A URL is leased only when it can be sent at once."""

import asyncio
from collections import Counter, deque
from typing import Any

from scrapy import Request
from scrapy.core.scheduler import BaseScheduler, Scheduler
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.defer import deferred_from_coro
from twisted.internet.defer import Deferred

from opinion.crawling.meta import VISIT, WAKE_UP
from opinion.crawling.run import Run, logger, run_of
from opinion.crawling.upkeep import Upkeep
from opinion.crawling.visits import Visit, crashed
from opinion.frontier.base import Leases, State
from opinion.middlewares import PacingMiddleware, UrlScoringMiddleware, VisitMiddleware
from opinion.model import Outage, Reason
from opinion.scoring.leads import Lead

_LONGEST_NAP = 0.25  # Other workers may add URLs at any time.


class FrontierScheduler(BaseScheduler):
    supports_skip_dupefilter_once = True

    def __init__(self, run: Run) -> None:
        self.run = run
        self.visits = VisitMiddleware.of(run).visits
        self.hosts = PacingMiddleware.of(run).hosts
        self.scoring = UrlScoringMiddleware.of(run)
        self.upkeep = Upkeep.of(run)
        self.capacity = run.crawler.settings.getint("CONCURRENT_REQUESTS") or 1000
        self._leased: deque[Request] = deque()
        self._calls = 0
        self._alarm: asyncio.TimerHandle | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Any:
        try:
            return cls(run_of(crawler))
        except NotConfigured:
            if hasattr(crawler.spider, "topic") and not hasattr(crawler.spider, "run"):
                logger.warning("Nothing will be stored: a spider needs to inherit from TopicSpider for that.")
            return Scheduler.from_crawler(crawler)

    def enqueue_request(self, request: Request) -> bool:
        """Start requests and redirects come this way; a callback's requests are taken by VisitMiddleware."""
        visit = request.meta.get(VISIT)
        if visit and visit.is_downloading:
            self.run.start(self._redirect(request, visit))
        elif WAKE_UP not in request.meta:
            self.run.start(self.scoring.admit_request(request, visit.lead if visit else None))
        return True

    async def _redirect(self, request: Request, visit: Visit) -> None:
        try:
            await self.scoring.admit_redirect(request, visit)
        except Exception as error:
            crashed(visit, error)
        self.visits.end(visit)

    def next_request(self) -> Request | None:
        run, room = self.run, self.capacity - len(self.run.visits)
        if not self._leased and room > 0 and run.may_lease and not run.outages and self.upkeep.ready:
            run.may_lease = False
            try:
                leases = self._lease(room)
            except Outage:
                self._nap(None)
            else:
                self._leased.extend(filter(None, map(self.visits.begin, leases.granted)))
                if len(leases.granted) < room:
                    self._nap(leases.wait)
        return self._leased.popleft() if self._leased else None

    def _lease(self, count: int) -> Leases:
        run = self.run
        self._calls += 1
        under_way = Counter(visit.lease.host for visit in run.visits if visit.is_downloading)
        pace = self.hosts.pace._replace(under_way=under_way)
        leases = run.frontier.lease(run.lane, f"{run.token}:{self._calls}", count, run.options.lease_seconds, pace)
        for _, payload in leases.abandoned:
            run.record(State.ERROR, Reason.ABANDONED, Lead.unpacked(payload))
        return leases

    def _nap(self, wait: float | None) -> None:
        if self._alarm:
            self._alarm.cancel()
        # A wait of 0 means a host at this worker's own limit, and the end of any visit wakes it.
        self._alarm = asyncio.get_running_loop().call_later(min(wait or _LONGEST_NAP, _LONGEST_NAP), self.run.wake)

    def has_pending_requests(self) -> bool:
        """Until nothing is leased by any worker, and nothing waits but for a host that wants a long pause."""
        run = self.run
        if run.options.follow or run.tasks or run.outages or run.visits:
            return True
        try:
            # In this order, since a job admits its URLs before it ends.
            if self.upkeep.has_work():
                return True
            leases = self._lease(0)
            waiting = leases.wait is not None and leases.wait <= self.hosts.patience
            return waiting or leases.processing > 0 or not self.upkeep.is_intact()
        except Outage:
            return True

    def close(self, reason: str) -> Deferred[None]:
        return deferred_from_coro(self._close())

    async def _close(self) -> None:
        """Give back what was leased and not finished, at no cost to it."""
        if self._alarm:
            self._alarm.cancel()
        for visit in list(self.run.visits):
            if not visit.settling:
                visit.put_back()
                self.visits.end(visit)
        await self.upkeep.finish()
