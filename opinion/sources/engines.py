"""News search services: how each is asked, and how it answers."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from json import JSONDecoder
from typing import Any

from ada_url import URL
from w3lib.url import add_or_replace_parameter, url_query_parameter

from opinion.model import Record
from opinion.sources.feed import read_feed
from opinion.sources.index import check_page
from opinion.sources.json_list import json_records
from opinion.sources.listed import expect_json, kind_of
from opinion.sources.paging import Sheet, counted_on
from opinion.sources.protocol import Fetch, Fetched
from opinion.sources.replies import dig, excerpt, objects_at, parse_json
from opinion.sources.trouble import SourceFailed, Trouble
from opinion.sources.visit import Visit
from opinion.topics.source import Engine, JsonFields

GDELT_CAP = 250


@dataclass(frozen=True)
class Service:
    url: str  # A source's own `url` takes its place.
    parameters: str
    read: Callable[[Visit, Fetch, Fetched], Sheet]
    delay: float = 3.0
    referer: str | None = None


def _bing(visit: Visit, request: Fetch, reply: Fetched) -> Sheet:
    if kind_of(reply) != "feed":
        raise SourceFailed(
            Trouble.BLOCKED, "Bing answered with a page in place of its feed; it may not serve this region"
        )
    records = read_feed(visit, reply).records
    return Sheet(records, _offset(request, "first", len(records)), may_be_empty=True)


def _baidu(visit: Visit, request: Fetch, reply: Fetched) -> Sheet:
    page = reply.page(visit.clock())
    if "wappass" in URL(reply.url).hostname or "安全验证" in (page.root.findtext(".//title") or ""):
        raise SourceFailed(Trouble.BLOCKED, "Baidu shows a captcha")
    items = [parse_json(data) for data in re.findall(r"<!--s-data:(.*?)-->", page.text, re.DOTALL)]
    fields = JsonFields(list="", url="titleUrl", title="title", published="dispTime", summary="summary")
    records = json_records(visit, [item for item in items if dig(item, "dispTime") is not None], reply.url, fields)
    more = any("下一页" in "".join(map(str, link.itertext())) for link in page.root.iter("a"))
    empty = page.root.find(".//*[@id='noresult']") is not None
    return Sheet(records, _offset(request, "pn", 10) if more else None, may_be_empty=empty)


def _sina(visit: Visit, request: Fetch, reply: Fetched) -> Sheet:
    data = expect_json(visit, reply)
    if dig(data, "code") != 0:
        raise SourceFailed(Trouble.ERROR, f"Sina reports an error: {excerpt(dig(data, 'message'))}")
    records = json_records(visit, data, reply.url, JsonFields(list="data.list", url="url", title="title"))
    return Sheet(records, counted_on(request), may_be_empty=not dig(data, "data.list"))


def _chinanews(visit: Visit, request: Fetch, reply: Fetched) -> Sheet:
    assigned = re.search(r"\bdocArr\s*=\s*(?=\[)", text := reply.text())
    try:
        items = JSONDecoder(strict=False).raw_decode(text, assigned.end())[0] if assigned else None
    except (ValueError, RecursionError):
        items = None
    if items is None:
        check_page(reply.page(visit.clock()))
    records = json_records(visit, items, reply.url, JsonFields(list="", url="url", title="title"))
    return Sheet(records, counted_on(request), may_be_empty=items == [])


def _searxng(visit: Visit, request: Fetch, reply: Fetched) -> Sheet:
    data = expect_json(visit, reply)
    fields = JsonFields(list="results", url="url", title="title", published="publishedDate", summary="content")
    records = json_records(visit, data, reply.url, fields)
    if not records and (silent := dig(data, "unresponsive_engines")):
        raise SourceFailed(Trouble.ERROR, f"SearXNG's engines did not answer: {excerpt(silent)}")
    return Sheet(records, counted_on(request), may_be_empty=dig(data, "results") == [])


def _gdelt(visit: Visit, request: Fetch, reply: Fetched) -> Sheet:
    data = parse_json(text := reply.text())
    if data is None:
        trouble = Trouble.THROTTLED if "limit requests" in text else Trouble.ERROR
        raise SourceFailed(trouble, f"GDELT answered: {excerpt(text)}")
    articles = objects_at(data, "articles")
    records = [
        replace(record, published=_seen(article))
        for article in articles
        if (record := visit.record(reply.url, article.get("url"), article.get("title"), None))
    ]
    return Sheet(records, _earlier(visit, request, records) if len(articles) >= GDELT_CAP else None, may_be_empty=True)


def _seen(article: dict[str, Any]) -> datetime | None:
    try:
        return datetime.fromisoformat(str(article.get("seendate"))).astimezone(UTC)
    except ValueError:
        return None


def _earlier(visit: Visit, request: Fetch, records: list[Record]) -> Fetch | None:
    """GDELT has no pages: end the window where the full reply ended."""
    times = [record.published for record in records if record.published]
    if len(set(times)) < 2:
        visit.notes.append(f"more than {GDELT_CAP} results share one moment; the rest are out of reach")
        return None
    end = f"{min(times) + timedelta(seconds=1):%Y%m%d%H%M%S}"
    return replace(request, url=add_or_replace_parameter(request.url, "enddatetime", end))


def _offset(request: Fetch, name: str, step: int) -> Fetch:
    offset = int(url_query_parameter(request.url, name) or 0) + step
    return replace(request, url=add_or_replace_parameter(request.url, name, str(offset)))


ENGINES: dict[Engine, Service] = {
    "bing": Service("https://www.bing.com/news/search", "q={query}&format=rss&mkt=zh-CN&setlang=zh-CN&first=1", _bing),
    "baidu": Service("https://www.baidu.com/s", "tn=news&rtt=4&bsst=1&cl=2&word={query}&pn=0", _baidu, delay=10),
    "sina": Service(
        "https://search.sina.com.cn/api/news", "q={query}&page=1&size=20", _sina, referer="https://search.sina.com.cn/"
    ),
    "chinanews": Service(
        "https://sou.chinanews.com.cn/search/news",
        "q={query}&searchField=all&sortType=time&dateType=1month&channel=all&pageNum=1",
        _chinanews,
    ),
    "searxng": Service("", "q={query}&format=json&categories=news&language=zh-CN&pageno=1", _searxng),
    "gdelt": Service(
        "https://api.gdeltproject.org/api/v2/doc/doc",
        f"query={{query}}&mode=artlist&format=json&maxrecords={GDELT_CAP}&sort=datedesc&startdatetime={{since}}",
        _gdelt,
        delay=5.5,
    ),
}
