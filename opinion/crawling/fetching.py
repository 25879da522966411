"""Requests outside a URL's own lease: for polls, rechecks, further pages and attachments."""

import asyncio

from scrapy import Request
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from opinion.crawling.failures import Postponed, diagnose, retry_after
from opinion.crawling.meta import LEAST_DELAY, SEED, UNCHECKED
from opinion.crawling.rendering import RENDERED
from opinion.crawling.run import Run
from opinion.http_rules import is_transient
from opinion.model import Outage
from opinion.sources.protocol import Fetch, Fetched, FetchFailed
from opinion.urls import host_of

_MOST_ATTEMPTS = 3
_LONG_PAUSE = 10  # Seconds. If a server asks for this much, the caller decides when to come back.


def fetched_from(response: Response) -> Fetched:
    headers = {
        name.decode("latin-1").lower(): b"\n".join(values).decode("latin-1")
        for name, values in response.headers.items()
    }
    return Fetched(response.url, response.status, headers, response.body)


async def fetch(run: Run, wanted: Fetch, *, seed: str = "", most_bytes: int | None = None) -> Fetched:
    """The reply, whatever its status. A passing fault is tried again, unless the request may cost money or standing."""
    meta = {
        SEED: seed,
        LEAST_DELAY: wanted.delay,
        "dont_redirect": not wanted.follow_redirects,
        "dont_merge_cookies": True,
    }
    meta |= RENDERED if wanted.render else {}
    meta |= {UNCHECKED: host_of(wanted.url)} if wanted.ignore_robots else {}
    meta |= {"download_maxsize": most_bytes} if most_bytes else {}
    attempts_left = _MOST_ATTEMPTS if wanted.follow_redirects and not wanted.delay else 1
    while True:
        attempts_left -= 1
        request = Request(wanted.url, NO_CALLBACK, wanted.method, dict(wanted.headers), wanted.body, meta=dict(meta))
        try:
            response = await run.crawler.engine.download_async(request)
        except Outage:
            raise
        except Exception as error:
            if run.closing:
                raise Postponed("the crawl is closing") from error
            reason, detail, transient = diagnose(error)
            if not (transient and attempts_left):
                raise FetchFailed(reason, detail) from error
        else:
            if not (is_transient(response.status) and attempts_left) or retry_after(response) >= _LONG_PAUSE:
                return fetched_from(response)
        await asyncio.sleep(0.5)
