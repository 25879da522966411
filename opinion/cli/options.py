"""Options that the commands on stored documents share."""

from datetime import datetime, time, timedelta
from typing import Annotated

import typer

from opinion.config import Config
from opinion.model import OpinionError
from opinion.store.base import Store
from opinion.store.schema.documents import DOCUMENTS

TopicName = Annotated[str, typer.Option("--topic", metavar="NAME", help="The topic, such as food_safety.")]
Since = Annotated[str | None, typer.Option(metavar="DATE", help="From this day or time.")]
Until = Annotated[str | None, typer.Option(metavar="DATE", help="Up to this time, or the end of this day.")]


def moment(text: str | None, option: str, now: datetime) -> datetime | None:
    if not text:
        return None
    from opinion.cells import Dates

    try:
        return Dates(collected=now).read(text, now)
    except OpinionError:
        raise OpinionError(
            f'{option} "{text}" is not a clear date. Write it as 2026-05-03 or 2026-05-03T14:05.'
        ) from None


def period(since: str | None, until: str | None, now: datetime) -> tuple[datetime | None, datetime | None]:
    start, end = moment(since, "--since", now), moment(until, "--until", now)
    if end and end.time() == time() and ":" not in str(until):
        end += timedelta(days=1)
    if start and end and start >= end:
        raise OpinionError("--since is later than --until. Swap them.")
    return start, end


def stored_topic(store: Store, name: str, config: Config) -> str:
    """The name that a topic's documents are stored under. The topic is loaded, which is slow, only if none are."""
    if store.count(DOCUMENTS, {"topic": name}, at_most=1):
        return name
    from opinion.store.topics import current_topic

    return current_topic(store, name, config).name
