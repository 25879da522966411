"""How far to follow a list's pages."""

from collections.abc import Sequence
from datetime import datetime

from opinion.model import Record
from opinion.scoring import gain
from opinion.scoring.leads import LinkBatch
from opinion.scoring.page import is_stale
from opinion.scoring.promise import AGEING, current_if_undated
from opinion.text.dates import date_in_url
from opinion.topics.topic import Topic


def dates_of(records: Sequence[Record]) -> list[datetime]:
    """Empty, unless most records have one."""
    dates = [date for record in records if (date := record.published or date_in_url(record.url))]
    return dates if 2 * len(dates) > len(records) else []


def has_turned_stale(dates: Sequence[datetime], now: datetime, topic: Topic) -> bool:
    """A list that runs from new to old has once its last record is; any other, once most are."""
    stale = [is_stale(date, now, topic) for date in dates]
    return stale[-1] if dates[-1] == min(dates[len(dates) // 2 :]) else 2 * sum(stale) > len(stale)


def gain_of_next_page(batch: LinkBatch, dates: Sequence[datetime], now: datetime, topic: Topic) -> float:
    hits = sum(topic.judge_anchor(record.title).relevant for record in batch.records)
    share = 1.0 if batch.parent.trusted else gain.expected_share(hits, len(batch.records))
    if not dates:
        return gain.list_gain(share * current_if_undated(batch) * AGEING)
    # If the list keeps its pace, only so much of the next page is still current.
    dates = sorted(dates)
    span = 2 * (dates[len(dates) // 2] - dates[0])
    current = sum(not is_stale(dates[0] - span * (step / 10), now, topic) for step in range(10)) / 10
    return gain.list_gain(share * max(current, 0.1))
