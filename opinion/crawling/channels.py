"""Come back to a channel that the crawl found for itself, for as long as it goes on bringing something."""

from collections.abc import Sequence

import orjson

from opinion.crawling.admission import admit, by_key
from opinion.crawling.run import Run
from opinion.scoring.leads import Lead, Role, frontier_key
from opinion.urls import host_of

_PAUSE = 6  # In units of OPINION_RECHECK_SECONDS: by default, hours.
_GIVEN_UP_AFTER = 14 * 86400


def queue_of_channels(run: Run) -> str:
    return f"channels:{run.lane}"


async def note_channel(run: Run, page: Lead, leads: Sequence[Lead]) -> None:
    finds = sum(lead.role is Role.HEADLINE and not lead.reason and lead.anchor_relevance > 0.5 for lead in leads)
    if page.role in (Role.HOME, Role.CHANNEL) and finds >= 2:
        job = orjson.dumps([page.url, page.seed]).decode()
        await run.in_frontier(run.frontier.remember, _note(run, page.url), "", _GIVEN_UP_AFTER)
        await run.in_frontier(run.frontier.schedule, queue_of_channels(run), {job: _pause(run)}, replace=False)


async def revisit_channel(run: Run, job: str) -> float | None:
    url, seed = orjson.loads(job)
    if await run.in_frontier(run.frontier.recall, _note(run, url)) is None:
        return None
    lead = Lead(url, Role.CHANNEL, site_weight=run.topic.site_weight(host_of(url)), seed=seed)
    await admit(run, by_key([lead]), again=True)
    return _pause(run)


def _note(run: Run, url: str) -> str:
    return f"fruitful:{run.lane}:{frontier_key(url)}"


def _pause(run: Run) -> float:
    return _PAUSE * run.crawler.settings.getfloat("OPINION_RECHECK_SECONDS")
