"""Whole-web news search, by keyword and watchlist name."""

from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from urllib.parse import parse_qsl, quote

from ada_url import URL
from w3lib.url import add_or_replace_parameters

from opinion.sources.engines import ENGINES
from opinion.sources.feed import read_feed
from opinion.sources.listed import kind_of, read_json
from opinion.sources.paging import Sheet, declared_page, fill_in, walk
from opinion.sources.plan import DAY, HOUR
from opinion.sources.protocol import Fetch, Fetched, Steps
from opinion.sources.results import read_results, unwrapped
from opinion.sources.snapshot import Snapshot
from opinion.sources.trouble import SourceFailed, Trouble
from opinion.sources.visit import Visit

GDELT_REACH = 89 * DAY


def read_search(visit: Visit) -> Steps[None]:
    yield from visit.search(visit.queries, partial(_ask, visit))


def _ask(visit: Visit, query: str) -> Steps[None]:
    engine, snapshot = visit.source.engine, visit.snapshot(query)
    request = _request(visit, snapshot, query)
    reply = yield from visit.send(request)
    if engine == "searxng" and reply.status == 403:
        raise SourceFailed(Trouble.BLOCKED, "SearXNG refuses JSON. Add json to search.formats in its settings.yml")

    def read(request: Fetch, reply: Fetched, number: int) -> Sheet:
        sheet = (
            ENGINES[engine].read(visit, request, reply)
            if engine
            else _any_service(visit, query, request, reply, number)
        )
        return replace(sheet, records=unwrapped(sheet.records, reply.url))

    yield from walk(visit, snapshot, request, reply, read)


def _request(visit: Visit, snapshot: Snapshot, query: str) -> Fetch:
    source = visit.source
    if not source.engine:
        return Fetch(fill_in(source.url, 1, query), render=source.render)
    service, now = ENGINES[source.engine], visit.clock().timestamp()
    address = URL(source.url or service.url)
    if source.engine == "searxng" and not address.pathname.endswith("/search"):
        address.pathname = address.pathname.rstrip("/") + "/search"
    if source.engine == "gdelt" and " " in query and not set('":(') & set(query):
        query = f'"{query}"'
    start = snapshot.newest or snapshot.cursor.setdefault("start", now - DAY)  # An empty reply moves neither.
    since = datetime.fromtimestamp(max(start - 2 * HOUR, now - GDELT_REACH), UTC)
    own = dict(parse_qsl(address.search[1:]))  # The source's own parameters win.
    address.search = service.parameters.format(query=quote(query, safe=""), since=f"{since:%Y%m%d%H%M%S}")
    headers = {"Referer": service.referer} if service.referer else {}
    return Fetch(add_or_replace_parameters(address.href, own), headers=headers, delay=service.delay)


def _any_service(visit: Visit, query: str, request: Fetch, reply: Fetched, number: int) -> Sheet:
    kind = kind_of(reply)
    if kind == "page":
        sheet = read_results(reply.page(visit.clock()), query, number)
    else:
        sheet = read_json(visit, request, reply) if kind == "json" else read_feed(visit, reply)
        sheet = replace(sheet, may_be_empty=True)
    following = declared_page(visit, request, number + 1, query) or sheet.following
    return replace(sheet, following=replace(following, render=request.render) if following else None)
