"""Tell an outside monitor that collection works. When the calls stop, that monitor raises the alarm."""

from datetime import datetime, timedelta

import httpx

from opinion.addresses import USER_AGENT
from opinion.model import OpinionError
from opinion.sources.health import stored_health
from opinion.store.base import Store

_OVERDUE = timedelta(minutes=15)


def is_collecting(store: Store, topic: str, now: datetime) -> bool:
    """At least one source answered its last check, and its next is not overdue."""
    return any(
        not source.failures and source.next_check and now - source.next_check < _OVERDUE
        for source in stored_health(store, topic, now)
    )


def beat(url: str) -> None:
    try:
        httpx.get(url, headers={"User-Agent": USER_AGENT}, timeout=10).raise_for_status()
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        # The address is a secret, and httpx's messages repeat it.
        raise OpinionError(f"The heartbeat failed ({type(error).__name__}). Check OPINION_HEARTBEAT_URL.") from None
