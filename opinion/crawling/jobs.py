"""Jobs with a due time, outside the five states. A job stays due until it is finished, so none is lost."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from opinion.crawling.failures import Postponed
from opinion.crawling.run import Run, logger
from opinion.model import Outage

_AFTER_A_CRASH = 600


class Jobs:
    def __init__(
        self, run: Run, queue: str, work: Callable[[str], Awaitable[float | None]], *, asked_only: bool = False
    ) -> None:
        """`work` does the named job, and returns the seconds until its next time, or None if that was the last."""
        self.asked_only = asked_only
        self.run = run
        self.queue = queue
        self.work = work
        self.capacity = run.crawler.settings.getint("CONCURRENT_REQUESTS") or 16
        self._running: dict[str, asyncio.Task[None]] = {}

    def due(self, count: int) -> list[str]:
        return self.run.frontier.due(self.queue, count, asked_only=self.asked_only)

    def held(self) -> list[str]:
        return [self._lease_name(name) for name in self._running]

    def take_up(self) -> None:
        run = self.run
        for name in self.due(1000):
            if len(self._running) >= self.capacity:
                return
            if name not in self._running and self._hold(name, run.options.lease_seconds):
                self._running[name] = run.start(self._do(name))

    def cancel(self) -> None:
        for task in self._running.values():
            task.cancel()

    async def _do(self, name: str) -> None:
        run = self.run
        try:
            # Another worker may have finished it between our reading the list and taking the lease.
            if name in await run.in_frontier(self.due, 1000):
                after = await self._attempt(name)
                await run.in_frontier(run.frontier.schedule, self.queue, {name: after})
        except (Outage, Postponed):
            await asyncio.sleep(1)
        finally:
            del self._running[name]
            with suppress(Outage):
                self._hold(name, 0)

    async def _attempt(self, name: str) -> float | None:
        try:
            return await self.work(name)
        except (Outage, Postponed):
            raise
        except Exception:
            logger.exception("The job %s failed", name)
            return _AFTER_A_CRASH

    def _hold(self, name: str, seconds: float) -> bool:
        return self.run.frontier.hold(self._lease_name(name), self.run.token, seconds)

    def _lease_name(self, name: str) -> str:
        return f"{self.queue}:{name}"
