import gzip
import itertools
import random
from urllib.parse import urlsplit

import pytest

from opinion.frontier.base import Pace
from tests.crawl.web import Web, article, headline, listing, page
from tests.servers import free_port

A = "http://a.test"


def truncated(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n<html>")


def endless(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n")
    for _ in range(2000):
        handler.wfile.write(b"<p>more</p>" * 1000)


def test_a_bad_page_costs_that_page_alone(web, fate, stored, frontier):
    flaky = iter([(500, {}, ""), (429, {"Retry-After": 1}, ""), article(40)])
    bad = {
        "binary": ((200, {}, b"\0\0" + random.Random(0).randbytes(5000)), "not_a_page"),
        "truncated": (truncated, "network_error"),
        "huge": ("x" * 2_000_000, "too_large"),
        "endless": (endless, "too_large"),
        "packed": ((200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 5_000_000)), "too_large"),
        "loop": ((302, {"Location": "/100000"}, ""), "redirect_loop"),
        "gone": (
            page("404 页面不存在", "<p>您访问的页面不存在或已被删除</p><a href='x/100000'>食品安全抽检不合格通告</a>"),
            "not_found",
        ),
        "challenge": (page("安全验证", "<p>您的访问过于频繁，请输入验证码后继续访问</p>"), "blocked"),
        "nested": ("<div>" * 50_000 + article(41), None),
        "mislabelled": ((200, {"Content-Type": "text/html; charset=nonsense"}, article(42)), "stored"),
        "flaky": (lambda _: next(flaky), "stored"),
    }
    urls = {name: f"http://{name}.a.test/100000" for name in bad}
    good = web.add_site(A, range(3))
    web.pages |= {urls[name]: reply for name, (reply, _) in bad.items()}
    web.pages[f"{A}/"] = listing([(url, headline(n), "2026-05-30") for n, url in enumerate([*urls.values(), *good])])
    web.crawl([f"{A}/"], "-s", "DOWNLOAD_MAXSIZE=1000000")
    assert good <= set(stored())
    assert {name: fate(urls[name])[1] for name, (_, reason) in bad.items() if reason} == {
        name: reason for name, (_, reason) in bad.items() if reason
    }
    assert fate(urls["nested"])[0] == "done"
    assert frontier.take_host("challenge.a.test", Pace(0, 0))[0] > 120
    assert web.fetches()[urls["truncated"]] == 3
    assert "http://gone.a.test/x/100000" not in web.fetches()


def test_an_endless_web_ends(web):
    serial = itertools.count(1)

    def breed(handler):
        if handler.path.endswith("robots.txt"):
            return 404, {}, ""
        n = next(serial)
        days = "".join(f"<a href='/calendar/{2026 + n}-01-{day:02}.html'>{day}</a>" for day in range(1, 29))
        filters = "".join(f"<a href='/find?colour={n}&size={size}'>筛选</a>" for size in range(3))
        return page("往期回顾", f"{days}{filters}<a href='deeper/'>栏目</a><a href='/list_{n}.html'>下一页</a>")

    web.otherwise = breed
    assert "Finished" in web.crawl([f"{A}/"])
    assert len(web.fetches()) < 300
    assert not [url for url in web.fetches() if "calendar" in url]


def test_a_link_is_fetched_as_written_and_may_move_to_another_spelling(web, stored):
    odd, moved = f"{A}/index.php?/news/100001&a", f"{A}/news/100002/index.html"
    web.pages |= {
        f"{A}/": listing([(odd.replace("&", "&amp;"), headline(1)), (moved, headline(2)), ("/100003", headline(3))]),
        odd: article(1),
        moved: (301, {"Location": "/news/100002/"}, ""),
        f"{A}/news/100002/": article(2),
        f"{A}/100003": "<html><head><meta http-equiv='refresh' content='0;url=/100004'></head></html>",
        f"{A}/100004": article(3).replace("<title>", "<meta http-equiv='refresh' content='60'><title>"),
    }
    web.crawl([f"{A}/"])
    assert set(stored()) == {odd, f"{A}/news/100002/", f"{A}/100004"}


def test_only_the_private_address_that_was_given_is_visited(web, fate, stored, tmp_path):
    other = Web(tmp_path)
    good, port = web.add_site(web.address, range(3)), urlsplit(other.address).port
    refused = [f"{other.address}/100001", f"http://localhost:{port}/100002"]
    web.pages[f"{web.address}/100003"] = (302, {"Location": f"{other.address}/100004"}, "")
    web.pages[f"{web.address}/"] = listing([(url, headline(n)) for n, url in enumerate([*good, *refused, "/100003"])])
    web.crawl([f"{web.address}/"], proxy=False)
    other.close()
    assert set(stored()) == good
    assert other.hits == []
    assert {fate(url) for url in [*refused, f"{other.address}/100004"]} == {("discarded", "private_address")}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-s", "REDIS_URL=redis://127.0.0.1:{port}"], "REDIS_URL"),
        (["-s", "MONGO_URI=mongodb://127.0.0.1:{port}/x?serverSelectionTimeoutMS=200"], "MONGO_URI"),
        (["-s", "OPINION_HOME={folder}/broken.toml/home"], "OPINION_HOME"),
        (["-a", "topic={folder}/broken.toml"], "broken.toml"),
        (["-a", "topic=nothing"], "nothing"),
        (["-s", "OPINION_BETA=50"], "OPINION_BETA=50"),
        (["-s", "OPINION_NOW=soon"], "OPINION_NOW=soon"),
        (["-a", "sites={folder}/missing.csv"], "missing.csv"),
        ([], "No source or seed could be reached"),
    ],
)
def test_a_crawl_that_cannot_work_stops_with_one_message(web, tmp_path, options, cause):
    (tmp_path / "broken.toml").write_text("keywords = [")
    port = free_port()
    options = [option.format(port=port, folder=tmp_path) for option in options]
    printed = web.crawl([f"http://127.0.0.1:{port}/"], *options, status=1, proxy=False)
    assert cause in printed
    assert len(printed.strip().splitlines()) == 1, printed


def test_a_crawl_whose_every_seed_is_refused_fails(web):
    web.pages[f"{A}/"] = (403, {}, "")
    assert "No source or seed could be read" in web.crawl([f"{A}/"], status=1)


def test_a_frontier_refuses_a_worker_that_writes_elsewhere(web, redis_url, tmp_path, opinion, monkeypatch):
    web.add_site(A, range(3))
    monkeypatch.setenv("REDIS_URL", redis_url)
    web.crawl([f"{A}/"])
    monkeypatch.setenv("OPINION_HOME", str(tmp_path / "other"))
    assert "belongs to another store" in web.crawl([f"{A}/"], status=1)
    opinion("retry", "--from-store")
    assert "3 stored" in web.crawl([f"{A}/"])
