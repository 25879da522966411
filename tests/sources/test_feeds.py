"""Feeds and sitemaps."""

import gzip
from datetime import UTC, datetime

import pytest

from opinion.model import CHINA
from opinion.sources import sitemap
from opinion.sources.listed import kind_of
from opinion.sources.protocol import Fetched
from opinion.sources.state import load_state
from tests.sources.web import BLOCK_PAGE, Reply, newest_first, rss, title, urlset, when


def feed(*items, encoding="utf-8"):
    body = "".join(f"<item>{item}</item>" for item in items)
    return f'<?xml version="1.0" encoding="{encoding}"?><rss version="2.0"><channel>{body}</channel></rss>'


def test_rss(site, watch):
    site.pages["/feed"] = "\ufeff\n" + rss([1000, 999])
    first = watch(url=f"{site.url}/feed").poll().records[0]
    assert (first.url, first.title, first.published) == (f"{site.url}/a/1000.html", title(1000), when(1000))


def test_atom_with_pages(site, watch):
    def atom(number, following=""):
        return f"""<!-- made by hand --><feed xmlns="http://www.w3.org/2005/Atom">{following}<entry>
            <title type="html">A &lt;b&gt;bold&lt;/b&gt; recall</title><link rel="edit" href="/edit"/>
            <link href="/a/{number}"/><updated>2026-05-30T01:00:00Z</updated><summary>Milk</summary></entry></feed>"""

    site.pages |= {"/atom": atom(2, '<link rel="next" href="/older"/>'), "/older": atom(1)}
    polled = watch(url=f"{site.url}/atom").poll()
    assert polled.numbers == [2, 1]
    assert (polled.records[0].title, polled.records[0].summary) == ("A bold recall", "Milk")


def test_one_bad_byte_in_a_gbk_feed_costs_one_character(site, watch):
    text = feed("<title>朱镕基@食品安全</title><link>/a/1</link>", encoding="gb2312")
    site.pages["/feed"] = text.encode("gbk").replace(b"@", b"\xff")
    assert watch(url=f"{site.url}/feed").poll().records[0].title == "朱镕基\ufffd食品安全"


@pytest.mark.parametrize(
    ("written", "zone", "expected"),
    [
        ("2026-5-28 16:05:36", "Asia/Shanghai", datetime(2026, 5, 28, 16, 5, 36, tzinfo=CHINA)),
        ("2026-05-28 16:05:36", "America/New_York", datetime(2026, 5, 28, 20, 5, 36, tzinfo=UTC)),
        ("Thu, 28 May 2026 16:05:36 CST", "Asia/Shanghai", datetime(2026, 5, 28, 16, 5, 36, tzinfo=CHINA)),
        ("Thu, 28 May 2036 16:05:36 GMT", "Asia/Shanghai", None),
    ],
)
def test_dates(site, watch, written, zone, expected):
    site.pages["/feed"] = feed(f"<link>/a/1</link><pubDate>{written}</pubDate>")
    assert watch(url=f"{site.url}/feed", zone=zone).poll().records[0].published == expected


def test_identity_comes_from_the_link(site, watch, store):
    watcher = watch(url=f"{site.url}/feed")
    site.pages["/feed"] = feed(*(f"<title>旧</title><link>/a/{n}</link><guid>same</guid>" for n in (1, 2)))
    assert watcher.poll().numbers == [1, 2]
    site.pages["/feed"] = feed(*(f"<title>新</title><link>/a/{n}?utm_source=x</link><guid>{n}</guid>" for n in (1, 2)))
    watcher.poll(hours=1)
    assert load_state(store, "food", watcher.source).arrivals == []


def test_a_bad_link_costs_only_itself(site, watch):
    site.pages["/feed"] = feed(
        "<link>javascript:alert(1)</link>", "<title>no link</title>", "<link>/a/1?x=1&y=2</link>"
    )
    assert [record.url for record in watch(url=f"{site.url}/feed").poll().records] == [f"{site.url}/a/1?x=1&y=2"]


@pytest.mark.parametrize("reply", [BLOCK_PAGE, "", feed()])
def test_a_feed_that_stops_being_one_is_broken(site, watch, reply):
    watcher = watch(url=f"{site.url}/feed", kind="feed")
    site.pages["/feed"] = rss([1000])
    watcher.poll()
    site.pages["/feed"] = reply
    assert watcher.poll(hours=1).health.broken


def test_sitemap_offers_only_what_is_new_and_not_stale(site, watch):
    watcher = watch(url=f"{site.url}/map")
    site.pages["/map"] = urlset([999, 998, -9000], site.url)
    assert watcher.poll().numbers == [999, 998]
    site.pages["/map"] = urlset([999, 1000, 998], site.url)
    assert watcher.poll(hours=1).numbers == [1000]
    assert watcher.poll(hours=23).numbers == [999, 1000, 998]
    assert watcher.poll(hours=1).numbers == []


def test_news_sitemap(site, watch):
    site.pages["/map"] = f"""<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"
        xmlns:n="http://www.google.com/schemas/sitemap-news/0.9"><url><loc> {site.url}/a/1?a=1&amp;b=2 </loc><n:news>
        <n:publication_date>2026-05-31</n:publication_date><n:title>奶粉召回</n:title></n:news></url></urlset>"""
    (record,) = watch(url=f"{site.url}/map").poll().records
    assert (record.url, record.title, record.published.day) == (f"{site.url}/a/1?a=1&b=2", "奶粉召回", 31)


def test_sitemap_index_reads_changed_files_past_a_broken_one(site, watch):
    files = {"old.gz": "2026-05-01", "live": "2026-06-01", "missing": "2026-06-01", "ancient": "2019-01-01"}
    entries = "".join(f"<sitemap><loc>/{name}</loc><lastmod>{day}</lastmod></sitemap>" for name, day in files.items())
    site.pages["/index"] = f"<sitemapindex>{entries}</sitemapindex>"
    site.pages |= {"/old.gz": gzip.compress(urlset([5], site.url).encode()), "/live": urlset([999], site.url)}
    watcher = watch(url=f"{site.url}/index")
    polled = watcher.poll()
    assert sorted(polled.numbers) == [5, 999]
    assert "/missing" in polled.error
    site.pages["/live"] = urlset([1000, 999], site.url)
    assert watcher.poll(hours=1).numbers == [1000]
    assert (len(site.asked("/old.gz")), site.asked("/ancient")) == (1, [])


def test_a_long_sitemap_index_is_read_through_over_several_polls(site, watch, monkeypatch):
    monkeypatch.setattr(sitemap, "FILES_A_POLL", 2)
    entries = "".join(f"<sitemap><loc>/{n}</loc><lastmod>2026-06-01</lastmod></sitemap>" for n in range(5))
    site.pages = {"/index": f"<sitemapindex>{entries}</sitemapindex>"} | {
        f"/{n}": urlset([n], site.url) for n in range(5)
    }
    watcher = watch(url=f"{site.url}/index")
    assert sorted(number for _ in range(3) for number in watcher.poll(minutes=5).numbers) == list(range(5))


def test_broken_files_do_not_use_up_a_poll(site, watch, monkeypatch):
    monkeypatch.setattr(sitemap, "FILES_A_POLL", 2)
    entries = "".join(f"<sitemap><loc>/{n}</loc></sitemap>" for n in range(4))
    site.pages = {"/index": f"<sitemapindex>{entries}</sitemapindex>", "/3": urlset([3], site.url)}
    assert watch(url=f"{site.url}/index").poll().numbers == [3]


def test_a_sitemap_that_unpacks_too_large_is_refused(site, watch, monkeypatch):
    monkeypatch.setattr(sitemap, "LARGEST", 500)
    site.pages["/map"] = Reply(gzip.compress(urlset(newest_first(1000), site.url).encode()))
    assert "larger than" in watch(url=f"{site.url}/map").poll().error


@pytest.mark.parametrize(
    "shape",
    [
        "<rss><channel><item><link>{}</link><title>{}</title></item></channel></rss>",
        "<rss><channel><item><link><![CDATA[{}]]></link><title><![CDATA[{}]]></title></item></channel></rss>",
        "<urlset><url><loc>{}</loc><news><title>{}</title></news></url></urlset>",
    ],
)
def test_a_bare_ampersand_and_an_emoji_in_halves(site, watch, shape):
    site.pages["/list"] = shape.format("/a?id=1&copy=2", "R&D &#55357;&#xDE00; &#99999999999;")
    (record,) = watch(url=f"{site.url}/list").poll().records
    assert (record.url, record.title) == (f"{site.url}/a?id=1&copy=2", "R&D 😀 \ufffd")


def test_a_reply_that_is_cut_inside_a_meta_tag():
    assert kind_of(Fetched("http://a.test/", 200, {}, b" " * 4091 + b"<meta charset=gbk>")) == "page"
