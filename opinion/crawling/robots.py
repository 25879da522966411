"""Each site's robots.txt: fetched once a day for all workers and topics."""

import asyncio
import time
from urllib.parse import urlsplit

from protego import Protego
from scrapy import Request
from scrapy.http.request import NO_CALLBACK

from opinion.addresses import ROBOTS_NAME
from opinion.crawling.failures import Postponed, Refused, diagnose
from opinion.crawling.meta import SEED, UNCHECKED
from opinion.crawling.run import Run
from opinion.http_rules import LONGEST_PAUSE, robots_text
from opinion.model import Outage, Reason
from opinion.scoring.experience import Recent
from opinion.urls import host_of

_KEPT_HERE, _KEPT_SHARED = 3600, 23 * 3600


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


class Robots:
    def __init__(self, run: Run) -> None:
        self.run = run
        self._rules: Recent[tuple[Protego, float]] = Recent(4000)
        self._loading: dict[str, asyncio.Task[Protego]] = {}

    def at_hand(self, url: str) -> Protego | None:
        rules, until = self._rules.get(origin_of(url)) or (None, 0.0)
        return rules if time.monotonic() < until else None

    async def load(self, url: str, seed: str) -> Protego:
        origin = origin_of(url)
        if origin not in self._loading:
            task = self._loading[origin] = asyncio.create_task(self._load(origin, seed))
            task.add_done_callback(lambda _: self._loading.pop(origin).cancelled() or task.exception())
        return await asyncio.shield(self._loading[origin])

    async def _load(self, origin: str, seed: str) -> Protego:
        run, frontier = self.run, self.run.frontier
        shared = await run.in_frontier(frontier.recall, f"robots:{origin}")
        text = await self._download(origin, seed) if shared is None else shared
        rules = Protego.parse(text)
        if shared is None:
            if text:
                delay = min(rules.crawl_delay(ROBOTS_NAME) or 0, LONGEST_PAUSE)
                await run.in_frontier(frontier.set_host_delay, host_of(origin), delay)
                if delay:
                    await run.in_frontier(frontier.release_host, host_of(origin), delay)
            await run.in_frontier(frontier.remember, f"robots:{origin}", text, _KEPT_SHARED)
        self._rules.put(origin, (rules, time.monotonic() + _KEPT_HERE))
        return rules

    async def _download(self, origin: str, seed: str) -> str:
        meta = {UNCHECKED: "*", SEED: seed, "allow_offsite": True}
        try:
            response = await self.run.crawler.engine.download_async(
                Request(f"{origin}/robots.txt", callback=NO_CALLBACK, meta=meta)
            )
        except (Refused, Outage):
            raise
        except Exception as error:
            reason, detail, _ = diagnose(error)
            if reason is Reason.REDIRECT_LOOP:
                return ""
            raise Refused(Reason.NETWORK_ERROR, f"robots.txt: {detail}", transient=True) from error
        if (text := robots_text(response.status, response.body)) is None:
            raise Postponed(f"robots.txt: HTTP {response.status}", transient=True)
        return text
