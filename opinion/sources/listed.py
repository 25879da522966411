"""Sources that are read from one address: an index page, feed, sitemap or JSON list."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from opinion.sources.feed import read_feed
from opinion.sources.index import check_page, read_index, unit_request
from opinion.sources.json_list import check_for_refusal, json_records
from opinion.sources.paging import Sheet, counted_on, declared_page, fill_in, walk
from opinion.sources.protocol import Fetch, Fetched, Found, Steps
from opinion.sources.replies import check_status, parse_json
from opinion.sources.sitemap import GZIP, read_sitemap
from opinion.sources.snapshot import Snapshot
from opinion.sources.trouble import SourceFailed, Trouble
from opinion.sources.visit import Visit
from opinion.topics.source import Kind

_ROOT_TAG = re.compile(r"<(?![?!])(?:\w+:)?(\w+)")
_ROOTS: dict[str, Kind] = {"rss": "feed", "feed": "feed", "rdf": "feed", "urlset": "sitemap", "sitemapindex": "sitemap"}


def read_listed(visit: Visit) -> Steps[None]:
    source, snapshot = visit.source, visit.snapshot()
    request = Fetch(fill_in(source.url, 1), render=source.render)
    if source.post:
        request = Fetch(request.url, "POST", {"Content-Type": "application/json"}, source.post.encode())
    reply = yield from visit.send_if_changed(snapshot, request)
    if reply is None:
        return
    check_status(reply, visit.clock())
    kind = visit.kind = kind_of(reply) if source.kind == "auto" else source.kind
    if kind == "sitemap":
        yield from read_sitemap(visit, snapshot, reply)
        return
    if kind == "page" and not source.render and b"querydata" in reply.body.lower():
        page = reply.page(visit.clock())
        if unit := unit_request(visit, page):
            yield Found(page=page)
            snapshot.validators = {}  # The shell stays the same when its list changes.
            kind, request, reply = "json", unit, (yield from visit.send(unit))
    yield from walk(visit, snapshot, request, reply, partial(_read_sheet, visit, snapshot, kind))


def kind_of(reply: Fetched) -> Kind:
    """By the content, since servers label feeds and JSON as anything."""
    if reply.body.startswith(GZIP):
        return "sitemap"
    head = replace(reply, body=reply.body[:4096]).text().lstrip()
    if not head.startswith("<") and parse_json(reply.text()) is not None:
        return "json"
    root = _ROOT_TAG.search(re.sub(r"(?s)<!--.*?-->", "", head))
    return _ROOTS.get(root[1].lower(), "page") if root else "page"


def _read_sheet(visit: Visit, snapshot: Snapshot, kind: Kind, request: Fetch, reply: Fetched, number: int) -> Sheet:
    if kind == "page":
        sheet = read_index(visit, snapshot, reply.page(visit.clock()), number)
    elif kind == "feed":
        sheet = replace(read_feed(visit, reply), may_be_empty=not snapshot.known)
    elif number > 1 and kind_of(reply) == "page":
        check_page(reply.page(visit.clock()), ends_list=True)
        return Sheet()
    else:
        sheet = read_json(visit, request, reply)
    return replace(sheet, following=declared_page(visit, request, number + 1) or sheet.following)


def expect_json(visit: Visit, reply: Fetched) -> Any:
    data = parse_json(reply.text())
    if data is None:
        check_page(reply.page(visit.clock()))
        raise SourceFailed(Trouble.NO_LIST, "the reply is not JSON")
    return data


def read_json(visit: Visit, request: Fetch, reply: Fetched) -> Sheet:
    data = expect_json(visit, reply)
    records = json_records(visit, data, reply.url, visit.source.fields)
    if not records:
        check_for_refusal(data)
    return Sheet(records, counted_on(request))
