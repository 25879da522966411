"""A frontier belongs to one store, and can be rebuilt from it."""

from opinion.frontier.base import Frontier, State
from opinion.model import OpinionError, Reason
from opinion.scoring.leads import frontier_key
from opinion.store.base import In, Store, Table, Where, batched
from opinion.store.schema.crawl import VERDICTS
from opinion.store.schema.documents import DOCUMENTS

# Lists are left out: reading them again is how the URLs that were waiting are found again.
_FILTERED = In([Reason.OFF_TOPIC.value, Reason.EXCLUDED.value, Reason.STALE.value, Reason.LOW_SCORE.value])
_FINISHED: dict[Table, Where] = {DOCUMENTS: {}, VERDICTS: {"state": "done", "reason": _FILTERED}}


def check_store(frontier: Frontier, store: Store) -> None:
    """URLs that are done for one store would never be fetched for another."""
    if not frontier.hold("store", store.identity, None):
        raise OpinionError(
            f"The frontier in {frontier.location} belongs to another store than {store.location}. "
            "Give every worker the same MONGO_URI (or home folder), or start with an empty frontier: "
            "`opinion retry --from-store`."
        )


def is_built(frontier: Frontier, lane: str) -> bool:
    return frontier.recall(f"built:{lane}") is not None


def rebuild(frontier: Frontier, store: Store, topic: str, lane: str) -> None:
    """Mark as done, in a new or emptied frontier, the pages that the store has already seen."""
    check_store(frontier, store)
    if lane == topic:
        for table, where in _FINISHED.items():
            for rows in batched(store.find(table, {"topic": topic, **where}, fields=["url"]), 1000):
                frontier.mark_done(lane, [frontier_key(row["url"]) for row in rows if row.get("url")])
    frontier.remember(f"built:{lane}", "yes", None)


def unbind(frontier: Frontier) -> None:
    """Empty the frontier, so that the next crawl rebuilds it from whichever store it is given."""
    for lane in frontier.lanes():
        frontier.forget(lane, dict.fromkeys(State, 0))
        frontier.remember(f"built:{lane}", "", 0)
    frontier.remember("store", "", 0)
