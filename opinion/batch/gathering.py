"""The workers' findings, put together. Nothing here depends on the order in which they arrive."""

import pickle
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import IO, Any

from opinion.batch.job import Job
from opinion.batch.reading import Findings, Index, Text
from opinion.extraction.articles.parts import MOST_PARTS, add_part
from opinion.extraction.attachments import with_attachments
from opinion.extraction.reuse import Known, scope_of
from opinion.extraction.saved import NOWHERE
from opinion.model import Document, Reason
from opinion.store.rows import document_key, url_key
from opinion.urls import canonical


def _index_key(index: Index) -> str:
    """Saved pages that do not know their address may share a file name."""
    return canonical(index.url) + (index.listing.records[0].title if index.url.startswith(NOWHERE) else "")


class Spool:
    """Values in a temporary file, so that memory holds only their keys. Of two for a key, the later page's stays."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._places: dict[str, tuple[float, int]] = {}

    def put(self, key: str, value: object, time: float) -> None:
        if time >= self._places.get(key, (time, 0))[0]:
            self._places[key] = time, self._file.seek(0, 2)
            pickle.dump(value, self._file)

    def get(self, key: str) -> Any:
        if key not in self._places:
            return None
        self._file.seek(self._places[key][1])
        return pickle.load(self._file)

    def sorted_keys(self) -> list[str]:
        return sorted(self._places)


class Gathering:
    def __init__(self, job: Job, file: IO[bytes]) -> None:
        self.job = job
        self.pages = 0
        self.passed_over: Counter[Reason] = Counter()
        self.unread: list[str] = []
        self.prints: dict[str, list[str]] = {}  # Of the documents that are kept, once `finish` has run.
        self._texts, self._indexes = Spool(file), Spool(file)
        self._rules: dict[str, dict[Known, list[str]]] = defaultdict(lambda: defaultdict(list))

    def add(self, findings: Findings) -> None:
        self.pages += len(findings.texts) + len(findings.indexes) + findings.passed_over.total()
        self.passed_over += findings.passed_over
        self.unread += findings.unread
        for text in findings.texts:
            self._texts.put(document_key(text.document), text, text.document.first_seen.timestamp())
        for index in findings.indexes:
            self._indexes.put(_index_key(index), index, index.fetched.timestamp())
            if index.learned and not index.url.startswith(NOWHERE):
                self._rules[scope_of(index.url)][index.learned].append(index.url)

    def finish(self) -> None:
        """Join to each document its later pages and its attachments, where the archive has them."""
        reasons: dict[str, Reason | None] = {}
        joined: dict[str, Text] = {}
        parts: set[str] = set()
        for key in self._texts.sorted_keys():
            text: Text = self._texts.get(key)
            if text.reason is None and (taken := self._join(key, text)):
                parts |= taken
                joined[key] = text
            reasons[key] = text.reason or (None if text.document.body else Reason.NO_TEXT)
            self.prints[key] = text.document.fingerprints
        for key, text in joined.items():
            self._texts.put(key, text, text.document.first_seen.timestamp())
        self.passed_over.update(reason for key, reason in reasons.items() if reason and key not in parts)
        self.prints = {key: values for key, values in self.prints.items() if not reasons[key] and key not in parts}

    def _join(self, key: str, text: Text) -> set[str]:
        """The keys of the texts that became part of this one."""
        taken = self._add_parts(key, text) | self._add_files(text)
        if taken:
            text.reason = self.job.judge(text.document)
        return taken

    def _add_parts(self, key: str, text: Text) -> set[str]:
        taken: set[str] = set()
        last = text
        while last.next_part and len(taken) + 1 < MOST_PARTS:
            following = url_key(self.job.name, last.next_part)
            if following == key or following in taken or not (last := self._texts.get(following)):
                break
            taken.add(following)
            add_part(text.document, last.document.body, last.document.replies)
        return taken

    def _add_files(self, text: Text) -> set[str]:
        """A link that is named like a file may lead to a page, which stays a document of its own."""
        names = {url_key(self.job.name, link.url): link.anchor for link in text.files}
        files = {key: file.document.body for key in names if (file := self._texts.get(key)) and file.is_file}
        text.document.body = with_attachments(text.document.body, [(names[key], body) for key, body in files.items()])
        return set(files)

    def document(self, key: str) -> Document:
        text: Text = self._texts.get(key)
        return text.document

    def indexes(self) -> Iterator[Index]:
        return map(self._indexes.get, self._indexes.sorted_keys())

    def rules(self) -> Iterator[tuple[Known, Index]]:
        """For each list, the rule that most of its pages gave, with one of those pages."""
        for scope in sorted(self._rules):
            known, urls = max(
                self._rules[scope].items(), key=lambda vote: (len(vote[1]), vote[0].records, repr(vote[0]))
            )
            yield known, self._indexes.get(canonical(min(urls)))
