"""The four steps that every item takes: extraction, de-duplication, filtering and storage."""

from dataclasses import dataclass
from typing import Any, Self

from scrapy.crawler import Crawler

from opinion.crawling.assembling import assemble
from opinion.crawling.rechecks import plan_recheck
from opinion.crawling.run import Run, run_of
from opinion.crawling.visits import Filtered
from opinion.crawling.writing import Writer
from opinion.ingest import fingerprint, prepare, screen
from opinion.model import Document
from opinion.store.documents import Outcome


@dataclass
class Pipeline:
    run: Run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(run_of(crawler))


class ExtractionPipeline(Pipeline):
    async def process_item(self, item: Any) -> Document:
        document = await assemble(self.run, item)
        prepare(document)
        return document


class DeduplicationPipeline(Pipeline):
    """Fingerprints only. Copies are matched once the document is written, so two workers still find each other's."""

    def process_item(self, item: Document) -> Document:
        fingerprint(item)
        return item


class FilterPipeline(Pipeline):
    def process_item(self, item: Document) -> Document:
        if reason := screen(item, self.run.topic, self.run.clock()):
            raise Filtered(reason, item)
        return item


class StoragePipeline(Pipeline):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.writer = Writer(run)

    async def process_item(self, item: Document) -> Document:
        if await self.writer.save(item) is Outcome.NEW:
            await plan_recheck(self.run, item)
        return item
