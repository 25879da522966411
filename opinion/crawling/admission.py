"""Put scored leads into the frontier, and keep the reasons of those that are discarded."""

from collections.abc import Mapping, Sequence

from opinion.crawling.run import Run
from opinion.frontier.base import Offer, State
from opinion.model import Reason
from opinion.scoring.leads import HUBS, Lead, frontier_key
from opinion.urls import host_of

_MOST_AT_ONCE = 2000  # A sitemap's worth in one call would stall the other workers.


def claim_of(lead: Lead) -> float:
    """How a link's word ranks against what other pages said of the same URL.

    The better score wins, but a date says more than a headline: an old date overrules links that have none.
    """
    if lead.reason is Reason.STALE:
        return 2.0
    if lead.reason:
        return lead.score - 1
    return lead.score + (3 if lead.trusted or (lead.published and lead.anchor_relevance > 0.5) else 0)


def by_key(leads: Sequence[Lead]) -> dict[str, Lead]:
    return {frontier_key(lead.url): lead for lead in sorted(leads, key=claim_of)}


async def admit(run: Run, leads: Mapping[str, Lead], *, ahead: bool = False, again: bool = False) -> None:
    """`ahead` puts documents before the whole backlog; `again` queues even what is done."""
    offers = [
        Offer(
            key,
            host_of(lead.url),
            lead.score + (ahead and lead.role not in HUBS),
            claim_of(lead),
            None if lead.reason else lead.packed(),
            again,
        )
        for key, lead in leads.items()
    ]
    version = f"{run.saved_version}"[:8]
    for start in range(0, len(offers), _MOST_AT_ONCE):
        for key in await run.in_frontier(run.frontier.admit, run.lane, version, offers[start : start + _MOST_AT_ONCE]):
            if reason := leads[key].reason:
                run.record(State.DISCARDED, reason, leads[key])
