"""Queues, documents and source health as Prometheus metrics. Read from the servers, they cover all workers."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from prometheus_client import CollectorRegistry, generate_latest, start_http_server
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from opinion.frontier.base import Frontier
from opinion.model import Clock, OpinionError, Outage
from opinion.sources.health import stored_health
from opinion.store.base import Store
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.schema.topics import TOPICS


@dataclass(eq=False)
class Metrics(Collector):
    store: Store
    frontier: Frontier
    clock: Clock

    def collect(self) -> Iterator[GaugeMetricFamily]:
        try:
            gauges = self._gauges()
        except Outage:
            gauges = []
        yield GaugeMetricFamily("opinion_up", "1 if the store and the frontier answer.", value=bool(gauges))
        yield from gauges

    def _gauges(self) -> list[GaugeMetricFamily]:
        def gauge(name: str, meaning: str, *labels: str) -> GaugeMetricFamily:
            return GaugeMetricFamily(f"opinion_{name}", meaning, labels=["topic", *labels])

        urls = gauge("urls", "URLs in each of the five states.", "state")
        documents = gauge("documents", "Stored documents.")
        states = gauge("source_state", "1 for a source's state: healthy, quiet, broken or new.", "source", "state")
        successes = gauge("source_last_success_timestamp_seconds", "When a source was last read.", "source")
        newest = gauge("source_newest_timestamp_seconds", "The time of a source's newest item.", "source")
        for topic in [row["key"] for row in self.store.find(TOPICS, fields=())]:
            for state, count in self.frontier.counts(topic).items():
                urls.add_metric([topic, state], count)
            documents.add_metric([topic], self.store.count(DOCUMENTS, {"topic": topic}))
            for source in stored_health(self.store, topic, self.clock()):
                states.add_metric([topic, source.name, source.state], 1)
                for family, moment in ((successes, source.succeeded), (newest, source.newest)):
                    if moment:
                        family.add_metric([topic, source.name], moment.timestamp())
        return [urls, documents, states, successes, newest]

    def _registry(self) -> CollectorRegistry:
        registry = CollectorRegistry()
        registry.register(self)
        return registry

    def text(self) -> bytes:
        return generate_latest(self._registry())

    @contextmanager
    def served(self, host: str, port: int) -> Iterator[None]:
        try:
            server, _ = start_http_server(port, host, self._registry())
        except OSError as error:
            raise OpinionError(f"Metrics cannot use port {port} ({error.strerror}). Choose another.") from error
        with server:
            yield
            server.shutdown()
