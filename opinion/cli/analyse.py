"""`opinion analyse`."""

from datetime import datetime
from typing import Annotated

import typer

from opinion.analysis import update
from opinion.analysis.study import study
from opinion.cli.options import TopicName
from opinion.cli.progress import progress
from opinion.config import load_config
from opinion.model import wall_clock
from opinion.store import open_store
from opinion.store.base import Range, Store, Where
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.topics import current_topic
from opinion.topics.topic import Topic

_PATIENCE = 150  # Seconds: long enough for the lock of a dead process to run out.


def analyse(
    topic: TopicName,
    everything: Annotated[bool, typer.Option("--all", help="Cover every date, not just the last year.")] = False,
) -> None:
    """Bring events, sections, sentiment, ranks, alerts and themes up to date."""
    config, now = load_config(), wall_clock()
    with open_store(config) as store:
        followed = current_topic(store, topic, config)
        done = catch_up(store, followed, now, everything)
        study(store, followed, now, config, force=done.documents > 0)
        archived: Where = {"topic": followed.name, "pending": True, "time": Range(high=update.horizon(now))}
        left = store.count(DOCUMENTS, archived)
    print(f"Documents analysed: {done.documents:,}. Events new or changed: {done.events:,}. Alerts: {done.alerts:,}.")
    if done.more:
        print("Another process is analysing this topic, and will do the rest.")
    elif left:
        print(f"Left out as over a year old: {left:,}. To analyse those too, add --all.")
    if done.events:
        print(f"To see them: opinion events --topic {followed.name}{' --all' if everything else ''}")


def catch_up(store: Store, topic: Topic, now: datetime, everything: bool = False) -> update.Progress:
    """Analyse what is pending, with a progress bar."""
    pending: Where = {"topic": topic.name, "pending": True, "time": Range(None if everything else update.horizon(now))}
    with progress("Analysing", lambda: store.count(DOCUMENTS, pending)) as advance:
        return update.analyse(store, topic, now, everything, patience=_PATIENCE, clock=wall_clock, on_round=advance)
