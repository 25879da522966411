"""The four steps that every item takes: extraction, de-duplication, filtering and storage."""

from dataclasses import dataclass
from typing import Any, Self

from scrapy.crawler import Crawler

from opinion.crawling.assembling import assemble
from opinion.crawling.batches import Batches
from opinion.crawling.rechecks import plan_recheck
from opinion.crawling.run import Run, run_of
from opinion.crawling.visits import Filtered
from opinion.ingest import fingerprint, prepare, screen
from opinion.model import Document, Outage
from opinion.store.documents import Outcome, save_documents

_LINGER = 0.5  # Seconds for which a document waits for others to be written with.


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
        self.batches = Batches(self._save, _LINGER, run.visits)

    async def process_item(self, item: Document) -> Document:
        try:
            outcome = await self.batches.submit(item)
        except Outage:
            raise
        except Exception:  # Alone, a document that the store refuses costs only itself.
            (outcome,) = await self._save([item])
        if outcome is Outcome.NEW:
            await plan_recheck(self.run, item)
        return item

    async def _save(self, documents: list[Document]) -> list[Outcome]:
        return await self.run.in_store(save_documents, self.run.store, documents)
