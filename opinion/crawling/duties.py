"""Analysis, delivery and retention. Every worker that follows a topic offers; one at a time does each."""

from collections.abc import Callable
from dataclasses import dataclass

from opinion.crawling.run import Run
from opinion.frontier.base import State
from opinion.frontier.leadership import leading
from opinion.store.retention import expire, horizon

# A page that was done over 400 days ago has a timeliness of 0, so meeting it again stores nothing.
_DAYS_KEPT = {State.DISCARDED: 30, State.ERROR: 30, State.WAITING: 180, State.DONE: 400}


@dataclass(frozen=True)
class Duty:
    name: str  # Of its lease.
    rest: float  # Seconds between two rounds.
    work: Callable[[Run], object]

    def serve(self, run: Run) -> None:
        name = self.name.format(topic=run.topic.name)
        with leading(run.frontier, name, run.options.lease_seconds, rest=self.rest) as is_due:
            if is_due:
                self.work(run)


# The modules below are imported by the worker that needs them, which keeps a plain crawl small.
def _analyse(run: Run) -> None:
    from opinion.analysis.update import analyse

    analyse(run.store, run.topic, run.clock(), at_most=2000)


def _study(run: Run) -> None:
    from opinion.analysis.study import study

    study(run.store, run.topic, run.clock(), run.config)


def _deliver(run: Run) -> None:
    from opinion.delivery.dispatch import deliver

    deliver(run.store, run.config, run.clock())


def _beat(run: Run) -> None:
    if url := run.config.get("OPINION_HEARTBEAT_URL"):
        from opinion.delivery.heartbeat import beat, is_collecting

        if is_collecting(run.store, run.topic.name, run.clock()):
            beat(url)


def _expire(run: Run) -> None:
    from opinion.analysis.expiry import expire_analysis

    expire(run.store, run.config, run.clock())
    if before := horizon(run.config, run.clock()):
        expire_analysis(run.store, run.topic.name, before)
    for lane in run.frontier.lanes_of(run.topic.name):
        run.frontier.forget(lane, {state: days * 86400 for state, days in _DAYS_KEPT.items()})


DUTIES = (
    Duty("analysis:{topic}", 5, _analyse),
    Duty("study:{topic}", 300, _study),
    Duty("delivery", 5, _deliver),
    Duty("heartbeat:{topic}", 20, _beat),
    Duty("retention:{topic}", 6 * 3600, _expire),
)
