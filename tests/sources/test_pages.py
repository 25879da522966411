"""Index pages: snapshots, conditional requests and paging back."""

import json

import pytest

from opinion.extraction.page import parse_page
from opinion.extraction.rules import Rule
from opinion.sources.protocol import Fetched, Found
from opinion.sources.state import load_state
from opinion.store.rules import correct_rule
from tests.sources.web import BLOCK_PAGE, NOW, Reply, article, html, index, newest_first, rows


def serve_list(site, top, pinned=(), **options):
    def page(request):
        number = int(request.fields().get("page", 1))
        return index([*pinned, *newest_first(top, number)], f"/list?page={number + 1}", **options)

    site.pages["/list"] = page
    site.requests.clear()


def arrivals(watcher):
    return load_state(watcher.store, "food", watcher.source).arrivals


def test_first_poll_reads_one_page_and_hands_it_to_the_crawl(site, watch):
    serve_list(site, 900)
    polled = watch(url=f"{site.url}/list").poll()
    assert polled.numbers == list(newest_first(900))
    assert polled.found[0].page.url == f"{site.url}/list"
    assert len(site.requests) == 1


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize("pinned", [(), (3, 2)])
@pytest.mark.parametrize("published", [0, 3, 10, 47])
def test_pages_back_to_known_records_and_no_further(site, watch, published, pinned, dated):
    watcher = watch(url=f"{site.url}/list")
    serve_list(site, 900, pinned, dated=dated)
    watcher.poll()
    serve_list(site, 900 + published, pinned, dated=dated)
    assert set(watcher.poll(hours=5).numbers) >= set(range(901, 901 + published))
    assert len(site.requests) == published // 10 + 1


def test_many_pinned_rows_hide_nothing(site, watch):
    watcher = watch(url=f"{site.url}/list")
    serve_list(site, 900, range(1, 15))
    watcher.poll()
    serve_list(site, 925, range(1, 15))
    assert set(watcher.poll(hours=5).numbers) >= set(range(901, 926))


def test_a_failure_half_way_leaves_no_gap(backend, site, watch):
    watcher = watch(url=f"{site.url}/list")
    serve_list(site, 900)
    watcher.poll()
    serve_list(site, 935)
    working = site.pages["/list"]
    site.pages["/list"] = lambda request: Reply(status=500) if "page=3" in request.target else working(request)
    assert "HTTP 500" in watcher.poll(hours=1).error
    site.pages["/list"] = working
    assert set(watcher.poll(hours=1).numbers) >= set(range(901, 936))


def test_nothing_is_remembered_until_the_records_are_admitted(site, watch):
    watcher = watch(url=f"{site.url}/list")
    steps = watcher.steps()
    request = next(steps)
    assert isinstance(steps.send(Fetched(request.url, 200, {"etag": '"1"'}, index(newest_first(900)))), Found)
    steps.close()
    assert "If-None-Match" not in next(watcher.steps()).headers


def test_an_advert_a_clock_or_a_reshuffle_is_no_change(site, watch):
    watcher = watch(url=f"{site.url}/list")
    site.pages["/list"] = index(range(1, 11), dated=False, extra='<p>10:00</p><a href="/ad?1">限时特价优惠活动</a>')
    watcher.poll()
    site.pages["/list"] = index(range(10, 0, -1), dated=False, extra='<p>11:00</p><a href="/ad?2">全场五折大促销</a>')
    watcher.poll(hours=1)
    assert arrivals(watcher) == []
    site.pages["/list"] = index([1, 2, 3, 11, 4, 5], dated=False)
    watcher.poll(hours=1)
    assert arrivals(watcher) == [watcher.now.timestamp()]


def test_conditional_requests_until_the_topic_changes(site, watch):
    validators = {"ETag": '"7"', "Last-Modified": "Mon, 01 Jun 2026 03:00:00 GMT"}
    site.pages["/list"] = lambda request: (
        Reply(status=304)
        if request.headers["If-None-Match"] == '"7"'
        else Reply(index(newest_first(1000)), 200, validators)
    )
    watcher = watch(url=f"{site.url}/list")
    watcher.poll()
    unchanged = watcher.poll(minutes=10)
    assert (unchanged.found, unchanged.health.state, unchanged.health.records) == ([], "healthy", 10)
    assert site.requests[-1].headers["If-Modified-Since"] == validators["Last-Modified"]
    watcher.topic.version += 1
    assert len(watcher.poll(minutes=10).records) == 10


@pytest.mark.parametrize(
    ("page", "trouble"),
    [(html("<p>栏目调整中</p>"), "no_list"), (BLOCK_PAGE, "blocked"), (Reply(status=403), "blocked")],
)
def test_a_vanished_list_is_broken_and_keeps_its_snapshot(site, watch, page, trouble):
    watcher = watch(url=f"{site.url}/list")
    serve_list(site, 1000)
    watcher.poll()
    before = arrivals(watcher)
    site.pages["/list"] = page
    for _ in range(2):
        health = watcher.poll(minutes=1).health
        assert (health.state, health.trouble) == ("broken", trouble)
    serve_list(site, 1000)
    assert watcher.poll(minutes=1).health.state == "healthy"
    assert arrivals(watcher) == before


def test_a_corrected_rule_that_fails_is_reported_and_costs_no_record(site, watch, store):
    url = f"{site.url}/list"
    site.pages["/list"] = index(newest_first(995))
    correct_rule(store, parse_page(site.pages["/list"], url, None, NOW), Rule("//ul[@class='list']/li", "a"))
    watcher = watch(url=url)
    assert watcher.poll().error is None
    site.pages["/list"] = index(newest_first(1000)).replace(b'"list"', b'"redesigned"')
    polled = watcher.poll(hours=1)
    assert "rule no longer matches" in polled.health.detail
    assert polled.numbers == list(newest_first(1000))


def test_a_seed_that_is_an_article(site, watch):
    site.pages["/a/1.html"] = article(1)
    polled = watch(url=f"{site.url}/a/1.html").poll()
    assert (polled.error, polled.records, len(polled.found)) == (None, [], 1)
    assert polled.found[0].page is not None


def test_a_shell_whose_list_comes_as_an_html_fragment(site, watch):
    script = (
        """<script url="/unit" queryData="{'parseType':'bulidstatic','tagId':'ajax分页','pageId':'p1'}"></script>"""
    )
    site.pages["/column/"] = Reply(html(script), headers={"ETag": '"shell"'})
    site.pages["/unit"] = lambda request: {
        "success": True,
        "data": {"html": rows(newest_first(25, json.loads(request["paramJson"])["pageNo"]))},
    }
    watcher = watch(url=f"{site.url}/column/")
    assert watcher.poll().numbers == list(range(25, 0, -1))
    assert site.asked("/unit")[0]["tagId"] == "ajax分页"
    watcher.poll(hours=1)
    assert site.asked("/column/")[-1].headers["If-None-Match"] is None
