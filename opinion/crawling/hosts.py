"""Taking turns at a host, with all other workers and topics.

With a delay, a host is held from a request's start to its end, and then rests for the delay. So no lag inside a
worker can bring two requests closer than that, and a slow host ties up one request and no more.
"""

import asyncio

from scrapy import Request

from opinion.crawling.failures import Postponed
from opinion.crawling.meta import LEAST_DELAY, TURN
from opinion.crawling.run import Run
from opinion.frontier.base import Pace
from opinion.scoring.experience import Recent
from opinion.urls import host_of

_BACK_OFF = (0.5, 1, 2, 4, 8, 16, 120, 300, 900, 3600)  # After so many failures in a row.


class Hosts:
    def __init__(self, run: Run) -> None:
        self.run = run
        settings = run.crawler.settings
        hold = settings.getfloat("DOWNLOAD_TIMEOUT") + settings.getfloat("DNS_TIMEOUT")
        self.pace = Pace(run.options.delay, hold, settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"))
        self.patience = max(60, 2 * run.options.delay)  # A crawl does not stay on for a longer pause.
        self._failures: Recent[int] = Recent(20_000)

    async def take_turn(self, request: Request) -> None:
        run, host = self.run, host_of(request.url)
        pace = self.pace._replace(delay=max(self.pace.delay, request.meta.get(LEAST_DELAY, 0)))
        while TURN not in request.meta:
            wait, delay = await run.in_frontier(run.frontier.take_host, host, pace)
            if not wait:
                request.meta[TURN] = delay
            elif wait > self.patience or run.closing:
                raise Postponed(f"{host} is left alone for another {wait:.0f} s")
            else:
                await asyncio.sleep(min(wait, 1))

    async def end_turn(self, request: Request, *, failed: bool | None = None, pause: float = 0) -> None:
        """`failed` is None if the request was never sent."""
        if TURN not in request.meta:
            return
        host, delay = host_of(request.url), request.meta.pop(TURN)
        if failed is not None:
            failures = (self._failures.get(host) or 0) + 1 if failed else 0
            self._failures.put(host, failures)
            pause = max(pause, delay, _BACK_OFF[min(failures, len(_BACK_OFF)) - 1] if failed else 0)
        if delay or pause:
            await self.run.in_frontier(self.run.frontier.release_host, host, pause)
