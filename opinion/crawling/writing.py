"""Save documents in batches, since a batch costs the store little more than one document does."""

import asyncio

from opinion.crawling.run import Run
from opinion.model import Document, Outage
from opinion.store.documents import Outcome, save_documents


class Writer:
    """While one batch is being written, the next gathers."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._turn = asyncio.Lock()
        self._gathered: dict[int, Document] = {}
        self._outcomes: dict[int, Outcome] = {}

    async def save(self, document: Document) -> Outcome:
        run, key = self.run, id(document)
        self._gathered[key] = document
        async with self._turn:
            if key in self._gathered:
                batch, self._gathered = self._gathered, {}
                try:
                    outcomes = await run.in_store(save_documents, run.store, list(batch.values()))
                    self._outcomes.update(zip(batch, outcomes, strict=True))
                except Outage:
                    raise
                except Exception:
                    if len(batch) == 1:
                        raise
            if key in self._outcomes:
                return self._outcomes.pop(key)
            # Its batch failed. Alone, a document that the store refuses costs only itself.
            return (await run.in_store(save_documents, run.store, [document]))[0]
