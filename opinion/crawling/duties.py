"""Analysis, delivery and retention. Every worker that follows a topic offers; one at a time does each."""

from collections.abc import Callable
from dataclasses import dataclass

from opinion.crawling.run import Run
from opinion.frontier.base import State
from opinion.frontier.leadership import leading

_DAY = 86400
# A page that was done over 400 days ago has a timeliness of 0, so meeting it again stores nothing.
_FORGOTTEN_AFTER = {
    State.DISCARDED: 30 * _DAY,
    State.ERROR: 30 * _DAY,
    State.WAITING: 180 * _DAY,
    State.DONE: 400 * _DAY,
}


@dataclass(frozen=True)
class Duty:
    name: str  # Of its lease.
    rest: float  # Seconds between two rounds.
    work: Callable[[Run], object]

    def serve(self, run: Run) -> None:
        name = self.name.format(topic=run.topic.name)
        with leading(run.frontier, f"next:{name}", run.options.lease_seconds, rest=self.rest) as is_due:
            if is_due:
                with leading(run.frontier, name, run.options.lease_seconds) as is_free:
                    if is_free:
                        self.work(run)


def _analyse(run: Run) -> None:
    from opinion.analysis.update import analyse

    analyse(run.store, run.topic, run.clock(), at_most=2000)


def _study(run: Run) -> None:
    from opinion.analysis.study import study

    study(run.store, run.topic, run.clock(), run.config)


def _deliver(run: Run) -> None:
    from opinion.delivery.dispatch import deliver

    deliver(run.store, run.config, run.clock())


def _expire(run: Run) -> None:
    from opinion.store.retention import expire

    expire(run.store, run.config, run.clock())
    for lane in run.frontier.lanes():
        run.frontier.forget(lane, _FORGOTTEN_AFTER)


DUTIES = (
    Duty("analysis:{topic}", 5, _analyse),
    Duty("study:{topic}", 300, _study),
    Duty("delivery", 5, _deliver),
    Duty("retention", 6 * 3600, _expire),
)
