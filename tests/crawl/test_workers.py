import json
import re
import signal
import time
from itertools import pairwise

import pytest
import redis

from tests.crawl.web import PROJECT, article, exported, finish, headline, listing
from tests.servers import Mongo, Redis, wait_until

A, B, C = "http://a.test", "http://b.test", "http://c.test"
QUICK_LEASES = ("-s", "OPINION_LEASE_SECONDS=3")


def gaps(times):
    return [later - earlier for earlier, later in pairwise(times)]


def test_workers_share_a_crawl_and_every_hosts_clock(backend, web, stored):
    articles = web.add_site(A, range(20)) | web.add_site(B, range(20, 26)) | web.add_site(C, range(30, 34))
    web.pages[f"{B}/robots.txt"] = "User-agent: *\nCrawl-delay: 0.6"
    busy = f"{C}/news/100030.html"
    replies = iter([(429, {"Retry-After": 2}, ""), web.pages[busy]])
    web.pages[busy] = lambda _: next(replies)
    workers = [web.start([f"{A}/", f"{B}/", f"{C}/"], "-s", "DOWNLOAD_DELAY=0.25") for _ in range(3)]
    counts = [int(re.search(r"(\d+) stored", finish(worker))[1]) for worker in workers]
    assert set(stored()) == articles
    assert sum(counts) == len(articles)
    assert {url for url, count in web.fetches().items() if count > 1} == {busy}
    assert min(gaps(web.times("a.test"))) >= 0.25
    assert min(gaps([hit.time for hit in web.hits if hit.url.startswith(B) and "robots" not in hit.url])) >= 0.6
    refused_at = next(hit.time for hit in web.hits if hit.url == busy)
    assert not [moment for moment in web.times("c.test") if refused_at < moment < refused_at + 2]


def test_a_host_that_is_slow_or_has_no_readable_robots_file_holds_up_no_other(web, stored, fate):
    good, slow = web.add_site(A, range(8)), web.add_site(B, range(10, 50))
    unreadable = f"{C}/news/100099.html"
    web.pages[f"{C}/robots.txt"] = (500, {"Retry-After": 3600}, "")
    web.pages[f"{A}/"] = listing([(url, headline(n), "2026-05-30") for n, url in enumerate([*slow, unreadable, *good])])
    for url in slow:
        web.pages[url] = lambda _, body=web.pages[url]: wait_until(lambda: good <= set(web.fetches())) and body
    printed = web.crawl([f"{A}/"])
    assert set(stored()) == good | slow
    assert unreadable not in web.fetches()
    assert fate(unreadable)[0] == "waiting"
    assert "asked for a long pause" in printed


def test_a_killed_workers_pages_are_taken_over(backend, web, stored):
    articles = web.add_site(A, range(12))
    killed = []
    for url in articles:
        web.pages[url] = lambda _, body=web.pages[url]: wait_until(lambda: killed) and body
    first = web.start([f"{A}/"], *QUICK_LEASES)
    wait_until(lambda: len(web.fetches()) == 5)
    first.kill()
    killed.append(first.wait())
    under_lease = set(web.fetches()) & articles
    web.crawl([f"{A}/"], *QUICK_LEASES)
    assert set(stored()) == articles
    assert {url for url in articles if web.fetches()[url] > 1} == under_lease


def test_a_crawl_outlasts_its_servers_and_an_emptied_redis(web, need, tmp_path, monkeypatch, opinion):
    need(Redis.program), need(Mongo.program)
    articles = web.add_site(A, range(40))
    with Redis(tmp_path / "redis") as frontier, Mongo(tmp_path / "mongo") as store:
        monkeypatch.setenv("REDIS_URL", frontier.url)
        monkeypatch.setenv("MONGO_URI", store.uri() + "?serverSelectionTimeoutMS=500")
        worker = web.start([f"{A}/"], "-s", "DOWNLOAD_DELAY=0.1")
        for server, fetched in ((frontier, 5), (store, 12)):
            wait_until(lambda fetched=fetched: len(web.fetches()) >= fetched)
            server.kill()
            time.sleep(1.5)
            server.start()
        wait_until(lambda: len(web.fetches()) >= 30)
        early = [hit.url for hit in web.hits if hit.url in articles][:20]
        with redis.Redis.from_url(frontier.url) as client:
            client.flushall()
        assert "Paused" in finish(worker)
        assert sorted(row["url"] for row in exported(opinion)) == sorted(articles)
    assert {web.fetches()[url] for url in early} == {1}


def test_a_follower_takes_pushed_urls_analyses_and_notices_changes(web, redis_url, monkeypatch, stored, store):
    changed, withdrawn, replaced = sorted(web.add_site(A, range(3)))
    web.pages[pushed := f"{B}/news/100007.html"] = article(7)
    web.pages[as_json := f"{B}/news/100008.html"] = article(8)
    monkeypatch.setenv("REDIS_URL", redis_url)
    worker = web.start([f"{A}/"], "-a", "follow=1", "-s", "OPINION_RECHECK_SECONDS=1")
    wait_until(lambda: len(stored()) == 3)
    web.pages[changed] = article(0, extra="").replace("立案调查", "处以罚款")
    del web.pages[withdrawn]
    web.pages |= {replaced: (302, {"Location": "/notice"}, ""), f"{A}/notice": article(50, title="网站改版公告")}
    with redis.Redis.from_url(redis_url) as client:
        client.lpush("food_safety:start_urls", pushed, "no address", json.dumps({"url": as_json}))
        wait_until(lambda: {pushed, as_json} <= set(stored()) and not client.exists("food_safety:start_urls"))
    wait_until(lambda: "处以罚款" in stored()[changed]["body"] and stored()[withdrawn].get("withdrawn"))
    assert wait_until(lambda: stored()[replaced].get("withdrawn") and stored()[replaced])["title"] == headline(2)
    wait_until(lambda: stored()[pushed].get("sentiment"))
    worker.send_signal(signal.SIGTERM)
    finish(worker)

    from opinion.store.documents import revisions

    assert "立案调查" in revisions(store, stored()[changed]["key"])[0]["body"]


@pytest.mark.parametrize("backend", ["servers"], indirect=True)
def test_a_users_request_survives_a_lease_by_another_worker(backend, web, stored, tmp_path):
    """The spider is the one that the manual shows."""
    code = re.search(r"```python\n(.*?)```", (PROJECT / "docs" / "own-spider.md").read_text("utf-8"), re.DOTALL)[1]
    (tmp_path / "notices.py").write_text(code, "utf-8")
    rows = [{"id": n, "title": headline(n)} for n in (1, 2, 3)]
    web.pages |= {
        "http://notices.example/api/list": (200, {"Content-Type": "application/json"}, json.dumps({"rows": rows})),
        "http://notices.example/api/notice": lambda _: {"id=1": article(1), "id=2": article(2)}.get(
            web.hits[-1].body.decode(), (404, {}, "")
        ),
    }
    how = {"command": ("runspider", str(tmp_path / "notices.py"))}
    one_by_one = ("-s", "CONCURRENT_REQUESTS=1", "-s", "DOWNLOAD_DELAY=0.5")
    web.crawl([], *one_by_one, "-s", "CLOSESPIDER_PAGECOUNT=2", **how)
    assert stored() == {}
    printed = web.crawl([], *one_by_one, **how)
    assert {row["url"]: row["extra"] for row in stored().values()} == {
        f"http://notices.example/notice/{n}": {"number": n, "board": "food"} for n in (1, 2)
    }
    assert "Notice 3 could not be read" in printed
    assert web.fetches() == {"http://notices.example/api/list": 2, "http://notices.example/api/notice": 3}
    assert {hit.headers.get("X-Requested-With") for hit in web.hits if hit.body} == {"XMLHttpRequest"}
