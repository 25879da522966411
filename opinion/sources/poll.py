"""One poll of one source: read it, then bring its revisit plan and health up to date."""

import logging
from weakref import WeakSet

from opinion.config import Config
from opinion.model import Clock, Outage
from opinion.sources.kinds import reader_of
from opinion.sources.plan import DAY, HOUR, limits_of
from opinion.sources.protocol import PollResult, Steps
from opinion.sources.snapshot import times_of
from opinion.sources.state import load_state, retire_unused, save_state
from opinion.sources.trouble import SourceFailed, Trouble
from opinion.sources.visit import Visit
from opinion.store.base import Store, moment
from opinion.topics.source import Source
from opinion.topics.topic import Topic

ARRIVALS_KEPT = 20
# The first pause after a refusal. It doubles with each further one, up to six hours.
PAUSES = {
    Trouble.THROTTLED: HOUR / 4,
    Trouble.BLOCKED: HOUR,
    Trouble.LOGIN: HOUR,
    Trouble.ROBOTS: 6 * HOUR,
    Trouble.BUDGET: 6 * HOUR,
}

logger = logging.getLogger(__name__)
_tidied: WeakSet[Topic] = WeakSet()  # Tidying reads every source's row, so one poll does it for each version.


def poll(source: Source, topic: Topic, store: Store, config: Config, clock: Clock) -> Steps[PollResult]:
    """Yields each `Fetch` that it needs and what it has `Found`; see `protocol`."""
    state = load_state(store, topic.name, source)
    visit = Visit(source, topic, store, config, clock, state)
    failure = yield from attempt(visit)
    now = state.checked = clock().timestamp()
    _note_arrivals(visit, now)
    state.due = _after_failure(visit, failure, now) if failure else _after_success(visit, now)
    if state.topic_version != topic.version and topic not in _tidied and source in topic.sources:
        retire_unused(store, topic)
        _tidied.add(topic)
    state.topic_version = topic.version
    save_state(store, state)
    return PollResult(moment(state.due), str(failure) if failure else None, visit.reached)


def attempt(visit: Visit) -> Steps[SourceFailed | None]:
    try:
        yield from reader_of(visit.source.kind)(visit)
    except SourceFailed as failure:
        return failure
    except Outage:
        raise
    except Exception as error:  # Whatever one site sends must not stop the other sources.
        logger.exception("Could not read the source %s", visit.source.name)
        return SourceFailed(Trouble.ERROR, f"its reply could not be read ({type(error).__name__})")
    return visit.fault


def _note_arrivals(visit: Visit, now: float) -> None:
    latest = [record.published.timestamp() if record.published else now for record in visit.new]
    arrivals = [*latest, *times_of(visit.backlog), *visit.state.arrivals]
    visit.state.arrivals = sorted(arrivals, reverse=True)[:ARRIVALS_KEPT]


def _after_success(visit: Visit, now: float) -> float:
    state = visit.state
    if state.succeeded is not None:
        state.plan.learn(len(visit.new), state.succeeded, now)
    elif recent := state.arrivals[: len(state.arrivals) * 3 // 4]:  # The oldest may be pinned rows.
        state.plan.assume(len(recent), min(max(now - recent[-1], 0), 21 * DAY))
    state.succeeded, state.failures, state.trouble = now, 0, None
    state.detail = "; ".join(dict.fromkeys(visit.notes))[:500]
    state.records = state.records if visit.listed is None else visit.listed
    return state.plan.schedule(now, limits_of(visit.source))


def _after_failure(visit: Visit, failure: SourceFailed, now: float) -> float:
    state, limits = visit.state, limits_of(visit.source)
    doubling = 2.0 ** min(state.failures, 20)
    state.failures, state.trouble, state.detail = state.failures + 1, failure.trouble.value, str(failure)
    if failure.retry_at:
        return max(failure.retry_at.timestamp(), now + limits.floor)
    if failure.trouble in PAUSES:
        return now + max(min(PAUSES[failure.trouble] * doubling, 6 * HOUR), limits.floor)
    return now + min(limits.floor * doubling, limits.cap)
