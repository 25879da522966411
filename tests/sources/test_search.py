"""News search, against synthetic stand-ins."""

import json
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import pytest

from opinion.sources import engines
from tests.sources.web import BLOCK_PAGE, NOW, Reply, index, newest_first, rss, title, when

TOP = 25


def link(number):
    return f"https://news.example.org/a/{number}"


def bing(request):
    def wrapped(n):
        return f"http://www.bing.com/news/apiclick.aspx?ref=FexRss&amp;url={quote(link(n), safe='')}&amp;c=1"

    first = min(int(request["first"]), 21)  # The last page repeats for ever.
    return rss(newest_first(TOP, first // 10 + 1), link=lambda n: wrapped(n) if n % 2 else link(n))


def baidu(request):
    numbers = newest_first(TOP, int(request["pn"]) // 10 + 1)
    data = (
        {"title": f"<em>{title(n)}</em>", "titleUrl": link(n), "dispTime": f"{when(n):%Y年%m月%d日 %H:%M}"}
        for n in numbers
    )
    results = "".join(f'<div tpl="news-normal"><!--s-data:{json.dumps(item)}--></div>' for item in data)
    return f'<meta charset="utf-8">{results}' + ('<a class="n">下一页 &gt;</a>' if numbers[-1] > 1 else "")


def sina(request):
    dates = ("dataTime", "ctime")
    numbers = newest_first(TOP, int(request["page"]))
    rows = [{"title": f"<font>{title(n)}</font>", "url": link(n), dates[n % 2]: str(when(n))} for n in numbers]
    return {"code": 0, "data": {"list": rows or None}}


def chinanews(request):
    numbers = newest_first(TOP, int(request["pageNum"]))
    rows = [{"title": title(n), "url": link(n), "pubtime": f"{when(n):%Y-%m-%d %H:%M:%S}"} for n in numbers]
    return f"<html><script>var docArr = {json.dumps(rows)}; var other = [1];</script></html>"


def searxng(request):
    numbers = newest_first(TOP, int(request["pageno"]))
    rows = [{"title": title(n), "url": link(n), "publishedDate": when(n).isoformat()} for n in numbers]
    return {"results": rows, "unresponsive_engines": []}


def gdelt(request):
    end = request.fields().get("enddatetime", "9")
    seen = {n: when(n).astimezone(UTC) for n in range(TOP, 0, -1)}
    rows = [
        {"title": title(n), "url": link(n), "seendate": f"{time:%Y%m%dT%H%M%SZ}"}
        for n, time in seen.items()
        if f"{time:%Y%m%d%H%M%S}" < end
    ]
    return {"articles": rows[: engines.GDELT_CAP]}


@pytest.mark.parametrize("service", [bing, baidu, sina, chinanews, searxng, gdelt])
def test_every_page_is_read_with_direct_links(site, watch, service, monkeypatch):
    monkeypatch.setattr(engines, "GDELT_CAP", 10)
    site.pages["/search"] = service
    watcher = watch(url=f"{site.url}/search", engine=service.__name__)
    polled = watcher.poll()
    assert polled.error is None
    expected = [(link(n), title(n), when(n)) for n in range(TOP, 0, -1)]
    assert [(record.url, record.title, record.published) for record in polled.records] == expected
    assert "食品安全" in site.requests[0].fields().values()
    site.requests.clear()
    watcher.poll(hours=1)
    assert len(site.requests) == 1


@pytest.mark.parametrize(
    ("engine", "reply", "trouble"),
    [
        ("bing", rss([]), None),
        ("bing", "<html><title>Bing</title></html>", "blocked"),
        ("baidu", '<div id="noresult"></div>', None),
        ("baidu", "<meta charset=utf-8><title>百度安全验证</title>", "blocked"),
        ("baidu", "<html></html>", "no_list"),
        ("sina", {"code": 0, "data": {"list": None}}, None),
        ("sina", {"code": 1, "message": "busy"}, "error"),
        ("chinanews", "<script>var docArr = [];</script>", None),
        ("chinanews", BLOCK_PAGE, "blocked"),
        ("searxng", {"results": [], "unresponsive_engines": []}, None),
        ("searxng", {"results": [], "unresponsive_engines": [["bing", "timeout"]]}, "error"),
        ("searxng", Reply(status=403), "blocked"),
        ("gdelt", {}, None),
        ("gdelt", "The specified phrase is too short.", "error"),
        ("gdelt", Reply("Please limit requests to one every 5 seconds", 429), "throttled"),
    ],
)
def test_no_results_is_told_from_a_failure(site, watch, engine, reply, trouble):
    site.pages["/search"] = reply
    assert watch(url=f"{site.url}/search", engine=engine).poll().health.trouble == trouble


def test_gdelt_asks_from_its_last_reading(site, watch):
    site.pages["/doc"] = gdelt
    watcher = watch(url=f"{site.url}/doc?sort=hybridrel", engine="gdelt", queries=["sea level"])
    watcher.poll()
    watcher.poll(days=9)
    asked = site.requests[-1]
    assert datetime.strptime(asked["startdatetime"] + "Z", "%Y%m%d%H%M%S%z") == NOW - timedelta(hours=2)
    assert (asked["query"], asked["sort"]) == ('"sea level"', "hybridrel")


def test_any_service_by_a_template(site, watch):
    def results(request):
        return index(newest_first(15, int(request["pn"])), folder="/link?url=https://news.example.org/a")

    site.pages["/ns"] = results
    polled = watch(url=site.url + "/ns?q={query}&pn={page}", queries=["R&D #1"]).poll()
    assert [record.url for record in polled.records] == [f"{link(n)}.html" for n in range(15, 0, -1)]
    assert site.requests[0]["q"] == "R&D #1"


def test_a_throttle_stops_the_poll_and_the_next_begins_where_it_stopped(site, watch):
    site.pages["/s"] = lambda request: rss([1]) if len(site.requests) % 2 else Reply("", 429, {"Retry-After": 7200})
    watcher = watch(url=site.url + "/s?q={query}", queries=["a", "b", "c"])
    assert watcher.poll().result.next_due == NOW + timedelta(hours=2)
    watcher.poll(hours=2)
    assert [request["q"] for request in site.requests] == ["a", "b", "b", "c"]


def test_one_bad_query_spares_the_others(site, watch):
    site.pages["/s"] = lambda request: Reply(status=500) if request["q"] == "a" else rss([1])
    polled = watch(url=site.url + "/s?q={query}", queries=["a", "b"]).poll()
    assert polled.numbers == [1]
    assert polled.error.startswith("a: ")


def test_what_lies_past_the_page_cap_is_reported(site, watch):
    site.pages["/s"] = rss([])
    watcher = watch(url=site.url + "/s?q={query}&page={page}")
    watcher.poll()
    site.pages["/s"] = lambda request: rss(newest_first(1000, int(request["page"]), size=1))
    assert "out of reach" in watcher.poll(hours=1).health.detail
