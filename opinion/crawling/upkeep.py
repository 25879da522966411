"""What a worker does beside fetching: renew its leases, follow the topic's edits, and take up jobs and duties."""

import asyncio
import gc
import signal
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler

from opinion.crawling.channels import queue_of_channels, revisit_channel
from opinion.crawling.duties import DUTIES, Duty
from opinion.crawling.jobs import Jobs
from opinion.crawling.polling import Polls
from opinion.crawling.rechecks import queue_of_rechecks, recheck
from opinion.crawling.run import Run, logger, run_of
from opinion.crawling.start_key import take_start_urls
from opinion.frontier.binding import is_built, rebuild
from opinion.model import OpinionError, Outage

TOPIC_SECONDS = 10
_FIRST_REPLY_SECONDS = 45
_PRESENCE_SECONDS = 4


class Upkeep:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.ready = False  # The frontier knows what the store already holds.
        self.polls = Polls(run)
        self.jobs = [
            Jobs(run, self.polls.queue, self.polls.poll, asked_only=not run.options.follow),
            Jobs(run, queue_of_channels(run), lambda name: revisit_channel(run, name)),
        ]
        if run.options.follow:
            self.jobs.append(Jobs(run, queue_of_rechecks(run), lambda name: recheck(run, name)))
        self._loops: list[asyncio.Task[None]] = []
        run.crawler.signals.connect(self._begin, signals.engine_started)
        run.crawler.signals.connect(self.polls.fail_if_nothing_was_read, signals.spider_idle)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(run_of(crawler))

    @classmethod
    def of(cls, run: Run) -> Self:
        upkeep = run.crawler.get_extension(cls)
        assert upkeep, "Upkeep is missing from the settings"
        return upkeep

    def _begin(self) -> None:
        run = self.run
        # Each page makes thousands of short-lived objects, and by default the collector would run for every 700.
        gc.freeze()
        gc.set_threshold(5000)
        self._every(0.5, self._look_for_work)
        self._every(run.options.lease_seconds / 5, self._renew)
        self._every(2, run.write_verdicts)
        self._every(TOPIC_SECONDS, self._follow_edits)
        if path := run.crawler.settings.get("OPINION_WHILE_LOCKED"):
            self._loops.append(asyncio.create_task(self._stop_once_unlocked(path)))
        if run.options.follow:
            for duty in DUTIES:
                self._every(duty.rest / 2, lambda duty=duty: self._serve(duty))  # type: ignore[misc]
        else:
            self._loops.append(asyncio.create_task(self._expect_a_reply()))

    def _every(self, seconds: float, step: Callable[[], Awaitable[None]]) -> None:
        async def loop() -> None:
            complaint = None
            while True:
                try:
                    await step()
                except OpinionError as error:
                    if str(error) != complaint:
                        logger.warning(complaint := str(error))
                except Exception:
                    logger.exception("Upkeep failed, and will be tried again")
                await asyncio.sleep(seconds)

        self._loops.append(asyncio.create_task(loop()))

    def is_intact(self) -> bool:
        return is_built(self.run.frontier, self.run.lane)

    def has_work(self) -> bool:
        return not self.ready or any(jobs.due(1) for jobs in self.jobs)

    async def _look_for_work(self) -> None:
        run = self.run
        intact = await run.in_frontier(self.is_intact)
        if not (intact and self.ready):
            self.ready = False
            if not intact:
                await run.in_store(rebuild, run.frontier, run.store, run.topic.name, run.lane)
                run.aim.forget_links()
            await self.polls.plan(ask_all=not intact or await self._is_first_worker())
            self.ready = True
            run.wake()
        if not run.outages and not run.closing:
            await self._is_first_worker()
            await take_start_urls(run)
            for jobs in self.jobs:
                await run.in_frontier(jobs.take_up)

    async def _is_first_worker(self) -> bool:
        """A crawl revisits its sources when it starts, but not each time that a worker joins it. Asking renews."""
        run = self.run
        first = await run.in_frontier(run.frontier.hold, self.polls.queue, run.token, _PRESENCE_SECONDS)
        return first and not run.options.follow

    async def _renew(self) -> None:
        run, seconds = self.run, self.run.options.lease_seconds
        leases = [visit.lease for visit in run.visits]
        await run.in_frontier(run.frontier.renew, run.lane, leases, seconds)
        for name in [name for jobs in self.jobs for name in jobs.held()]:
            await run.in_frontier(run.frontier.hold, name, run.token, seconds)

    async def _follow_edits(self) -> None:
        run = self.run
        topic = await run.in_store(run.load_topic)
        if topic.version != run.saved_version:
            run.adopt(topic)
            await self.polls.plan(ask_all=False)

    async def _serve(self, duty: Duty) -> None:
        await asyncio.to_thread(duty.serve, self.run)

    async def _expect_a_reply(self) -> None:
        await asyncio.sleep(_FIRST_REPLY_SECONDS)
        if not self.run.crawler.stats.get_value("downloader/response_count"):
            self.polls.stop_if_none_reached()

    async def _stop_once_unlocked(self, path: str) -> None:
        """`opinion run` holds the lock for as long as it lives and wants this worker."""
        from filelock import AsyncFileLock

        async with AsyncFileLock(path, poll_interval=0.25, run_in_executor=False):
            if not self.run.closing:
                signal.raise_signal(signal.SIGTERM)

    async def finish(self) -> None:
        run = self.run
        for task in self._loops:
            task.cancel()
        for jobs in self.jobs:
            jobs.cancel()
        while run.tasks:
            await asyncio.wait(run.tasks)
        with suppress(Outage):
            run.frontier.hold(self.polls.queue, run.token, 0)
            await run.write_verdicts()
