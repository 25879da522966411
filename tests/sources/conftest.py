import re
from dataclasses import dataclass, replace
from datetime import timedelta

import pytest

from opinion.sources.client import Client
from opinion.sources.health import source_health
from opinion.sources.kinds import addresses_of
from opinion.sources.poll import poll
from opinion.topics.loading import load_topic
from opinion.topics.source import Source
from opinion.topics.topic import Topic
from tests.sources.web import NOW, Site


@pytest.fixture
def site():
    with Site() as running:
        yield running


@pytest.fixture
def other_site():
    with Site() as running:
        yield running


@pytest.fixture(scope="session")
def topic(tmp_path_factory):
    path = tmp_path_factory.mktemp("topic") / "food.toml"
    path.write_text('keywords = ["食品安全"]', encoding="utf-8")
    return load_topic(str(path))


@dataclass
class Polled:
    result: object
    found: list
    health: object

    @property
    def error(self):
        return self.result.error

    @property
    def records(self):
        return [record for part in self.found for record in part.records]

    @property
    def numbers(self):
        return [int(re.search(r"(\d+)(\.html)?$", record.url)[1]) for record in self.records]

    @property
    def documents(self):
        return [document for part in self.found for document in part.documents]


class Watcher:
    """Polls one source over real HTTP, on a clock that the test moves."""

    def __init__(self, topic, store, config, settings, declared):
        self.source = Source(delay=0, **declared)
        definition = topic.definition.model_copy(update={"sources": (self.source,)})
        self.topic = Topic(topic.name, definition, topic.ontology)
        self.store, self.config, self.now = store, replace(config, values=settings), NOW

    def steps(self):
        return poll(self.source, self.topic, self.store, self.config, lambda: self.now)

    def poll(self, **later):
        self.now += timedelta(**later)
        found = []
        with Client(self.config, addresses_of(self.source, self.config)) as client:
            result = client.drive(self.steps(), found.append)
        return Polled(result, found, source_health(self.store, self.topic, self.now)[0])


@pytest.fixture
def watch(topic, store, config):
    return lambda settings=None, **declared: Watcher(topic, store, config, settings or {}, declared)
