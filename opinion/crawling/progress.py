"""One live line while a crawl runs, and a summary when it ends. Logs and pipes get plain lines."""

import asyncio
import logging
import shutil
import sys
import time
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.logformatter import LogFormatter, LogFormatterResult

from opinion.crawling.failures import Postponed
from opinion.crawling.meta import UNCHECKED
from opinion.crawling.run import Run, logger, run_of
from opinion.frontier.base import State
from opinion.model import Outage


class Progress:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.stats = run.crawler.stats
        settings = run.crawler.settings
        self.logged = logger.isEnabledFor(logging.INFO) and settings["LOG_LEVEL"] in ("DEBUG", "INFO")
        self.silent = not settings.getbool("LOG_ENABLED") or settings["LOG_LEVEL"] in ("ERROR", "CRITICAL")
        self.live = settings.getbool("OPINION_LIVE") and sys.stderr.isatty() and not (self.logged or self.silent)
        self._began = time.monotonic()
        self._width = 0
        for receiver, signal in (
            (self._begin, signals.engine_started),
            (self._count, signals.response_received),
            (self._end, signals.spider_closed),
        ):
            run.crawler.signals.connect(receiver, signal)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(run_of(crawler))

    def _begin(self) -> None:
        self._task = asyncio.create_task(self._report())
        if self.live:
            for handler in logging.getLogger().handlers:
                handler.addFilter(self._make_way)

    def _make_way(self, record: logging.LogRecord) -> bool:
        self._draw("")
        return True

    def _count(self, request: Request, response: Response) -> None:
        if request.meta.get(UNCHECKED) != "*":
            self.stats.inc_value("opinion/pages")
            self.stats.inc_value("opinion/pages/read", response.status < 400)

    async def _report(self) -> None:
        while True:
            await asyncio.sleep(0.25 if self.live else 60)
            (self._draw if self.live else self._say)(self._line())

    def _waiting(self) -> int | None:
        try:
            return self.run.frontier.tally(self.run.lane)[State.WAITING]
        except Outage:
            return None

    def _line(self) -> str:
        fetched, stored = self.stats.get_value("opinion/pages", 0), self.stats.get_value("item_scraped_count", 0)
        errors = sum(count for name, count in self.stats.get_stats().items() if name.startswith("opinion/error/"))
        waiting = None if self.run.outages else self._waiting()
        return (
            f"{self.run.topic.name}: {fetched:,} fetched, {stored:,} stored, "
            f"{'paused' if waiting is None else f'{waiting:,} waiting'}, {errors:,} errors, "
            f"{fetched / (time.monotonic() - self._began):.1f} pages/s"
        )

    def _draw(self, line: str) -> None:
        if line or self._width:
            line = line[: shutil.get_terminal_size().columns - 1]
            sys.stderr.write(f"\r{line:{self._width}}\r" if not line else f"\r{line:{self._width}}")
            sys.stderr.flush()
            self._width = len(line)

    def _say(self, line: str) -> None:
        if self.logged:
            logger.info(line)
        elif not self.silent:
            print(line, file=sys.stderr)

    def _end(self, reason: str) -> None:
        run = self.run
        if task := getattr(self, "_task", None):
            task.cancel()
        self._draw("")
        if run.failure:
            report_failure(run.crawler, run.failure)
            return
        self._say(self._line())
        if not run.crawler.settings.getbool("OPINION_SUMMARY"):
            return
        ending = "Finished" if reason == "finished" else f"Stopped ({reason.replace('_', ' ')})"
        self._say(f"{ending} after {time.monotonic() - self._began:.0f} s. The documents are in {run.store.location}.")
        if self._waiting():
            why = (
                "are on hosts that are down or asked for a long pause" if reason == "finished" else "are still waiting"
            )
            self._say(f"Some URLs {why}; the same command goes on with them.")
        self._say(f"Next: `opinion analyse --topic {run.topic.name}` and `opinion serve`, or `opinion status`.")


def report_failure(crawler: Crawler, message: str) -> None:
    print(message, file=sys.stderr)
    if crawler.settings.get("LOG_FILE"):
        logger.error(message)


class QuietFormatter(LogFormatter):
    """Work that a closing crawl gives back to the frontier is no error."""

    def item_error(self, item: Any, exception: BaseException, response: Any, spider: Spider) -> LogFormatterResult:
        result = super().item_error(item, exception, response, spider)
        if isinstance(exception, Outage | Postponed):
            result["level"] = logging.DEBUG
        return result

    def spider_error(self, failure: Any, request: Request, response: Any, spider: Spider) -> LogFormatterResult:
        result = super().spider_error(failure, request, response, spider)
        if isinstance(failure.value, Outage | Postponed):
            result["level"] = logging.DEBUG
        return result
