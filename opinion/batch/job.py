"""What a batch's workers are told."""

import json
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from opinion.config import Config
from opinion.extraction.reuse import Known, scopes_of
from opinion.ingest import fingerprint, prepare, screen
from opinion.model import Document, Reason
from opinion.store.base import Store
from opinion.store.rules import list_rules
from opinion.store.schema.topics import LEARNED, TOPICS
from opinion.store.topics import current_topic, stored_texts
from opinion.topics.files import TopicText
from opinion.topics.loading import build_topic
from opinion.topics.topic import Topic

_topics: dict[str, Topic] = {}  # By job: a job is sent again with each piece, and its topic is slow to build.


@dataclass(frozen=True)
class Job:
    """All that a worker needs. It holds no secret, and no connection to the store."""

    id: str
    name: str
    texts: Mapping[str, TopicText]
    edits: Any
    marks: Any
    home: Path
    rules: Mapping[str, Known]  # Those that users wrote, by scope.
    now: datetime | None  # Without it, a page's age is judged as of the time it was saved.
    keep_all: bool

    @property
    def topic(self) -> Topic:
        if self.id not in _topics:
            _topics.clear()
            _topics[self.id] = build_topic(self.name, self.texts, Config(self.home), self.edits, self.marks)
        return _topics[self.id]

    def rule_for(self, url: str) -> Known | None:
        return next(filter(None, map(self.rules.get, scopes_of(url))), None)

    def judge(self, document: Document) -> Reason | None:
        """Score and fingerprint a document, or say why it is not kept."""
        document.trusted = self.keep_all
        prepare(document)
        reason = screen(document, self.topic, self.now or document.first_seen)
        if reason and not self.keep_all:
            return reason
        fingerprint(document)
        return None


def plan_job(store: Store, config: Config, name: str, now: datetime | None, keep_all: bool) -> Job:
    """Workers build the topic from the store's version of its files, with users' edits and marks."""
    name = current_topic(store, name, config).name
    row, learned = store.get_many(TOPICS, [name])[name], store.get(LEARNED, name)
    rules = {stored.scope: stored for stored in list_rules(store) if stored.by_user}
    edits, marks = json.loads(row["edits"]), learned and json.loads(learned["text"])
    return Job(uuid.uuid4().hex, name, stored_texts(store, row), edits, marks, config.home, rules, now, keep_all)
