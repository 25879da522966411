"""News search, against synthetic stand-ins."""

from datetime import datetime, timedelta

import pytest

from opinion.sources import engines
from tests.sources.news_services import NewsServices
from tests.sources.web import BLOCK_PAGE, NOW, Reply, index, newest_first, rss, title, when

TOP = 25


def link(number):
    return f"https://news.example.org/a/{number}"


@pytest.mark.parametrize("engine", engines.ENGINES)
def test_every_page_is_read_with_direct_links(site, watch, engine, monkeypatch):
    monkeypatch.setattr(engines, "GDELT_CAP", 10)
    site.pages["/search"] = getattr(NewsServices(link, TOP), engine)
    watcher = watch(url=f"{site.url}/search", engine=engine)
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


def test_gdelt_asks_from_the_newest_result_it_has(site, watch):
    site.pages["/doc"] = NewsServices(link, TOP).gdelt
    watcher = watch(url=f"{site.url}/doc?sort=hybridrel", engine="gdelt", queries=["sea level"])
    watcher.poll()
    watcher.poll(days=9)
    asked = site.requests[-1]
    assert datetime.strptime(asked["startdatetime"] + "Z", "%Y%m%d%H%M%S%z") == when(TOP) - timedelta(hours=2)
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
