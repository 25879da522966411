"""One worker's topic, store and frontier, and how it waits out their outages."""

import asyncio
import logging
import uuid
from collections.abc import Callable, Coroutine
from functools import partial
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from scrapy import Request
from scrapy.core.engine import EngineState
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy_redis import get_redis_from_settings

from opinion.addresses import AddressRule
from opinion.crawling.meta import WAKE_UP
from opinion.crawling.options import Options
from opinion.frontier import open_frontier
from opinion.frontier.base import Frontier, State
from opinion.frontier.binding import check_store
from opinion.model import Document, Outage, Reason, wall_clock
from opinion.scoring.aim import Aim
from opinion.scoring.leads import Lead
from opinion.sources.kinds import addresses_of
from opinion.store import open_store
from opinion.store.base import Row
from opinion.store.topics import current_topic
from opinion.store.verdicts import save_verdicts, verdict_row
from opinion.topics.topic import Topic

if TYPE_CHECKING:
    from opinion.crawling.visits import Visit

logger = logging.getLogger("opinion")
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Run:
    def __init__(self, crawler: Crawler, options: Options, own_lane: str | None) -> None:
        self.crawler = crawler
        self.options = options
        self.config = options.config
        self.clock = options.clock
        self.token = uuid.uuid4().hex
        self.frontier = _open_frontier(crawler, options)
        self.store = open_store(self.config)
        check_store(self.frontier, self.store)
        self.adopt(self.load_topic())
        self.lane = f"{self.topic.name}/{own_lane}" if own_lane else self.topic.name
        self.visits: set[Visit] = set()  # Leased, and not yet settled.
        self.tasks: set[asyncio.Task[Any]] = set()  # The crawl does not end while any is under way.
        self.outages = 0  # Calls that are waiting for a server to come back.
        self.failure: str | None = None  # Why the crawl had to stop.
        self.may_lease = True  # Something has changed since the frontier last had nothing more to give.
        self._verdicts: list[Row] = []

    def load_topic(self) -> Topic:
        return current_topic(self.store, self.options.topic, self.config)

    def adopt(self, topic: Topic) -> None:
        self.saved_version = topic.version
        self.topic = topic.overridden(**self.options.overrides)
        declared = {source.url: source for source in self.topic.sources if source.enabled}
        seeds = self.options.seeds
        sources = self.topic.sources if seeds is None else [declared.get(seed.url, seed) for seed in seeds]
        self.sources = {source.name: source for source in sources if source.enabled}
        given = [url for source in self.sources.values() for url in addresses_of(source, self.config)]
        listing = [url for source in self.sources.values() if not source.searches for url in (source.url, source.more)]
        self.addresses = AddressRule.allowing(given)
        self.aim = Aim(self.topic, filter(None, listing), learning=self.options.learning)

    @property
    def closing(self) -> bool:
        """An engine that is still starting is not `running` either, but has all its work ahead."""
        return self.crawler.engine.state in (EngineState.SPIDER_CLOSING, EngineState.STOPPING, EngineState.STOPPED)

    async def in_frontier(
        self, call: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """Frontier calls are too short to be worth a thread."""

        async def attempt() -> Result:
            return call(*args, **kwargs)

        return await self._persist(attempt)

    async def in_store(
        self, call: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        return await self._persist(partial(asyncio.to_thread, call, *args, **kwargs))

    async def _persist(self, attempt: Callable[[], Coroutine[Any, Any, Result]]) -> Result:
        """Try until the server is back, or the crawl is told to stop."""
        try:
            return await attempt()
        except Outage as outage:
            if not self.outages:
                logger.warning("Paused: %s", outage)
        self.outages += 1
        try:
            while True:
                await asyncio.sleep(0.5)
                try:
                    return await attempt()
                except Outage:
                    if self.closing:
                        raise
        finally:
            self.outages -= 1
            if not self.outages and not self.closing:
                logger.warning("Going on.")
                self.wake()

    def start(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.get_running_loop().create_task(work)
        self.tasks.add(task)
        task.add_done_callback(self._ended)
        return task

    def _ended(self, task: asyncio.Task[Any]) -> None:
        self.tasks.discard(task)
        if not task.cancelled() and (error := task.exception()) and not isinstance(error, Outage):
            logger.error("A background task failed", exc_info=error)
        self.wake()

    def wake(self) -> None:
        """An idle engine sleeps for five seconds, unless it is handed a request. The scheduler swallows this one."""
        self.may_lease = True
        if not self.closing:
            self.crawler.engine.crawl(Request("data:,", meta={WAKE_UP: True, "verbatim_url": True}))

    def stop(self, failure: str) -> None:
        self.failure = failure
        self._stopping = asyncio.create_task(self.crawler.engine.close_spider_async(reason="failed", error=True))

    def record(
        self, state: State, reason: Reason, lead: Lead, detail: str = "", document: Document | None = None
    ) -> None:
        self._verdicts.append(verdict_row(self.topic.name, state.value, reason, lead, wall_clock(), detail, document))
        self.crawler.stats.inc_value(f"opinion/{state}/{reason}")

    async def write_verdicts(self) -> None:
        rows, self._verdicts = self._verdicts, []
        if rows:
            await self.in_store(save_verdicts, self.store, rows)


def _open_frontier(crawler: Crawler, options: Options) -> Frontier:
    if not (url := options.config.get("REDIS_URL")):
        return open_frontier(options.config)
    from opinion.frontier.redis import RedisFrontier

    def connect(url: str, **defaults: Any) -> Any:
        settings = crawler.settings.copy()
        settings.set("REDIS_URL", url, "cmdline")
        settings.set("REDIS_PARAMS", defaults | settings.getdict("REDIS_PARAMS"), "cmdline")
        return get_redis_from_settings(settings)

    return RedisFrontier(url, connect)


def run_of(crawler: Crawler) -> Run:
    """Without a run, as in `scrapy shell` or after a failed start, the project's components stay off."""
    run: Run | None = getattr(crawler.spider, "run", None)
    if run is None:
        raise NotConfigured
    return run
