"""Drive the polls of a crawl's sources: make their requests, and admit what they find."""

import asyncio
from dataclasses import replace
from typing import Any

from scrapy.exceptions import CloseSpider
from xxhash import xxh3_64_hexdigest

from opinion.crawling.failures import Postponed
from opinion.crawling.fetching import fetch
from opinion.crawling.reading import read_page
from opinion.crawling.run import Run, logger
from opinion.frontier.base import State
from opinion.middlewares import UrlScoringMiddleware
from opinion.model import Reason
from opinion.scoring.leads import Lead, LinkBatch, frontier_key
from opinion.sources.poll import poll
from opinion.sources.protocol import Fetch, FetchFailed, Found, PollResult, Steps
from opinion.store.rules import find_rule
from opinion.topics.source import Source
from opinion.urls import host_of


class Polls:
    def __init__(self, run: Run) -> None:
        self.run = run
        # Workers share the polls only if they were given the same seeds.
        seeds = " ".join(sorted(source.name for source in run.options.seeds or ()))
        self.queue = f"polls:{run.lane}:{xxh3_64_hexdigest(seeds.encode())}"
        self._planned: dict[str, Source] = {}
        self._begun: set[str] = set()
        self._errors: dict[str, str] = {}
        self._reached = False

    async def plan(self, *, ask_all: bool) -> None:
        jobs = dict.fromkeys(self.run.sources, 0.0)
        await self.run.in_frontier(self.run.frontier.schedule, self.queue, jobs, replace=ask_all)
        # A source that was mended or marked urgent must not wait out its old interval.
        planned, self._planned = self._planned, self.run.sources
        if edited := [name for name, source in self._planned.items() if planned.get(name, source) != source]:
            await self.run.in_frontier(self.run.frontier.schedule, self.queue, dict.fromkeys(edited, 0.0))

    async def poll(self, name: str) -> float | None:
        run = self.run
        if name not in run.sources:
            # It was removed, or another worker has already seen the edit that adds it.
            if (topic := await run.in_store(run.load_topic)).version != run.saved_version:
                run.adopt(topic)
                await self.plan(ask_all=False)
            if name not in run.sources:
                return None
        self._begun.add(name)
        result = await self._drive(run.sources[name])
        self._reached |= result.reached
        if result.error:
            self._errors[name] = result.error
            run.crawler.stats.inc_value("opinion/error/source")
            if self._errors.keys() >= run.sources.keys() and not run.options.follow:
                self.stop_if_none_reached()
            if not run.failure:
                logger.warning("Source %s: %s", name, result.error)
        return max((result.next_due - run.clock()).total_seconds(), 1)

    def stop_if_none_reached(self) -> None:
        stats = self.run.crawler.stats
        if self._begun and not self._reached and not stats.get_value("opinion/pages") and not self.run.closing:
            name = next(iter(self._errors or self._begun))
            self.run.stop(
                f"No source or seed could be reached ({name}: {self._errors.get(name, 'no reply')}). "
                "Check the network, http_proxy and the addresses."
            )

    def fail_if_nothing_was_read(self) -> None:
        """A scheduled crawl whose every request was refused must not look like a quiet day."""
        run, stats = self.run, self.run.crawler.stats
        failed_urls = any(name.startswith("opinion/error/") for name in stats.get_stats())
        failed = self._errors.keys() >= run.sources.keys() if run.sources else failed_urls
        if failed and not stats.get_value("opinion/pages/read"):
            cause = next(iter(self._errors.values()), "see `opinion status`")
            run.failure = f"No source or seed could be read ({cause}). Check the addresses, or try again later."
            raise CloseSpider("failed", error=True)

    async def _drive(self, source: Source) -> PollResult:
        run = self.run
        steps = poll(source, run.topic, run.store, run.config, run.clock)
        answer: Any = None
        requested = source.url
        while not isinstance(step := await asyncio.to_thread(_advance, steps, answer), PollResult):
            if isinstance(step, Fetch):
                requested = step.url
                try:
                    answer = await fetch(run, step)
                except FetchFailed as failure:
                    answer = failure
            else:
                answer = None
                await self._admit(source, step, requested)
        return step

    async def _admit(self, source: Source, found: Found, requested: str) -> None:
        run = self.run
        url = found.page.url if found.page else requested
        weight = run.topic.site_weight(host_of(url))
        seed = "" if source.searches and source.kind != "form" else source.url
        lead = Lead(url, site_weight=weight, seed=seed, source=source.name, trusted=source.on_topic)
        outputs: list[Any] = [*found.documents]
        if found.page:
            stored = await run.in_store(find_rule, run.store, url)
            lead.rule = vars(stored.rule) if stored else None
            outputs += read_page(run, found.page, lead, found.records)
        elif found.records:
            outputs.append(LinkBatch(lead, (), records=found.records))
        for batch in (output for output in outputs if isinstance(output, LinkBatch)):
            await UrlScoringMiddleware.of(run).admit(replace(batch, searched=source.searches, fresh=run.options.follow))
            if batch.score is None and found.page:
                run.record(State.DONE, Reason.INDEX, lead)
        items = [output for output in outputs if not isinstance(output, LinkBatch)]
        await asyncio.gather(*(run.crawler.engine.scraper.start_itemproc_async(item, response=None) for item in items))
        if run.closing:  # The store may have been out of reach, so the snapshot must not advance.
            raise Postponed("the crawl is closing")
        if found.page:
            await run.in_frontier(run.frontier.mark_done, run.lane, {frontier_key(url), frontier_key(requested)})


def _advance(steps: Steps[PollResult], answer: Any) -> Fetch | Found | PollResult:
    try:
        return steps.throw(answer) if isinstance(answer, FetchFailed) else steps.send(answer)
    except StopIteration as end:
        result: PollResult = end.value
        return result
