"""Declaring, previewing, importing and checking sources."""

import pytest
import xlsxwriter

from opinion.model import OpinionError
from opinion.sources.client import Client
from opinion.sources.health import stored_health
from opinion.sources.lists import declare, read_sources
from opinion.sources.poll import poll
from opinion.sources.preview import preview
from opinion.store.schema.sources import SNAPSHOTS, SOURCES
from opinion.topics.loading import load_topic
from opinion.topics.source import Source
from opinion.topics.topic import Topic
from tests.sources.web import NOW, Reply, article, html, index, newest_first, rows, rss, urlset

ADVERT = '<link rel="alternate" type="application/rss+xml" href="/feed">'
EXPECTED = [("总局", "https://a.example/list?a=1&b=2", True), ("新闻", "https://b.example/feed", False)]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"url": "ftp://a.example/"}, "not a web address"),
        ({"url": "https://me:secret@a.example/"}, "holds a login"),
        ({"kind": "weibo", "url": "https://a.example/"}, "takes no url"),
        ({"kind": "feed"}, "has no url"),
        ({"kind": "search", "url": "https://a.example/"}, "needs an engine"),
        ({"url": "https://a.example/", "zone": "Beijing"}, "not a time zone"),
        ({"url": "https://a.example/", "urgent": "soon"}, "urgent.*soon"),
    ],
)
def test_a_bad_declaration_names_its_cause(given, cause):
    with pytest.raises(OpinionError, match=cause):
        declare(**given)


@pytest.mark.parametrize("name", ["food_safety", "climate_change", "campus"])
def test_shipped_sources_need_no_credential_money_or_permission(name):
    sources = load_topic(name).sources
    assert sum(source.enabled for source in sources) >= 12
    assert not any(source.ignore_robots for source in sources)
    assert not any(source.enabled for source in sources if (source.engine or source.kind) in ("x", "weibo", "baidu"))


@pytest.fixture
def look(site, topic, store, config):
    return lambda path: preview(site.url + path, topic, store, config, lambda: NOW, [site.url])


def test_preview_works_out_the_kind_and_remembers_nothing(site, look, store):
    site.pages |= {
        "/page": index(newest_first(1000)),
        "/feed": rss([1000]),
        "/sitemap": urlset([1000], site.url),
        "/json": [{"url": "/a/1.html", "title": "奶粉抽检通告"}],
        "/form": html('<form action="/page"><input name="q"></form>'),
    }
    for kind in ("page", "feed", "sitemap", "json", "form"):
        found = look(f"/{kind}")
        assert (found.source.kind, found.error, bool(found.records)) == (kind, None, True)
    assert store.count(SOURCES) == store.count(SNAPSHOTS) == 0


@pytest.mark.parametrize(("feed", "kind"), [(rss(newest_first(1000)), "feed"), (rss([7, 6]), "page"), ("", "page")])
def test_an_advertised_feed_is_taken_only_if_it_carries_the_list(site, look, feed, kind):
    site.pages |= {"/": html(rows(newest_first(1000)), ADVERT), "/feed": feed}
    found = look("/")
    assert (found.source.kind, found.feeds) == (kind, [f"{site.url}/feed"])


def test_preview_of_an_article_and_of_a_page_that_forwards(site, look):
    site.pages |= {
        "/a": article(1),
        "/old": '<meta http-equiv="refresh" content="0;url=/new">',
        "/new": index([3, 2, 1]),
    }
    assert "single article" in look("/a").error
    assert len(look("/old").records) == 3


@pytest.mark.parametrize(
    "text",
    [
        "name,url,urgent\n总局,https://a.example/list?a=1&b=2,yes\n新闻,https://b.example/feed,\n",
        "监测网站\n\n序号;名称;网址;紧急\n1;总局;https://a.example/list?a=1&b=2;是\n\n2;新闻; b.example/feed ;否\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk"])
def test_tables(tmp_path, text, encoding):
    (path := tmp_path / "sources.csv").write_text(text, encoding=encoding)
    assert [(source.name, source.url, source.urgent) for source in read_sources(path)] == EXPECTED


def test_workbook(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "sources.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([("Name", "URL", "Urgent"), *EXPECTED]):
            sheet.write_row(number, 0, row)
    assert [(source.name, source.url, source.urgent) for source in read_sources(path)] == EXPECTED


def test_opml(tmp_path):
    (path := tmp_path / "feeds.opml").write_text(
        """<?xml version="1.0" encoding="gb2312"?><opml><body><outline text="食品安全监测">
        <outline text="总局" xmlUrl="https://a.example/list?a=1&b=2"/></outline>
        <outline title="新闻" xmlurl="https://b.example/feed" htmlUrl="https://b.example/"/></body></opml>""",
        encoding="gbk",
    )
    assert [(source.name, source.url) for source in read_sources(path)] == [row[:2] for row in EXPECTED]


def test_one_address_a_line(tmp_path):
    (path := tmp_path / "seeds.txt").write_text(
        "Seeds\n# old\nhttps://a.example/?ids=1,2;3\n\n b.example \nhttps://c.example/ # slow\nhttps://c.example\n"
    )
    urls = [source.url for source in read_sources(path)]
    assert urls == ["https://a.example/?ids=1,2;3", "https://b.example", "https://c.example/"]


@pytest.mark.parametrize(
    "text",
    [
        "监测网站：\n1. 总局 https://a.example/list?a=1&b=2\n2、新闻：https://b.example/feed。",
        "- [总局](https://a.example/list?a=1&b=2)\n- 新闻 b.example/feed",
        "https://a.example/list?a=1&b=2,总局\nhttps://b.example/feed\u3000（新闻）",
        "url,name\nhttps://a.example/list?a=1&b=2,总局\nhttps://b.example/feed,新闻",
    ],
)
def test_addresses_as_people_note_them(tmp_path, text):
    (path := tmp_path / "seeds.txt").write_text(text, encoding="utf-8")
    assert [(source.name, source.url) for source in read_sources(path)] == [row[:2] for row in EXPECTED]


@pytest.mark.parametrize("name", ["seeds.txt", "seeds.csv"])
def test_two_addresses_on_a_line(tmp_path, name):
    (path := tmp_path / name).write_text("https://a.example/,https://b.example/\nHTTP:/c.example")
    assert [source.url for source in read_sources(path)] == [
        "https://a.example/",
        "https://b.example/",
        "http://c.example/",
    ]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.txt", "https://a.example\n192.0.2.1:8000/list", "line 2"),
        ("a.txt", "https://a.example\nhtps:/b.example", "line 2"),
        ("a.csv", "url\nhttps://a.example\nhtp://b.example", "line 3"),
        ("a.csv", "", "no source"),
        ("a.opml", "<a", "OPML"),
    ],
)
def test_a_bad_list_names_its_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(OpinionError, match=cause):
        read_sources(tmp_path / name)


def test_a_source_that_is_no_longer_declared_leaves_the_status(site, watch, store):
    site.pages["/feed"] = rss([1000])
    for name in ("old", "new"):
        watch(name=name, url=f"{site.url}/feed").poll()
    assert [health.name for health in stored_health(store, "food", NOW)] == ["new"]


def test_unused_sources_are_looked_for_once_and_not_by_every_source(site, topic, store, config, monkeypatch):
    site.pages["/feed"], looks = rss([1000]), []
    monkeypatch.setattr("opinion.sources.poll.retire_unused", lambda *given: looks.append(given))
    sources = tuple(Source(name=name, url=f"{site.url}/feed") for name in "abc")
    followed = Topic(topic.name, topic.definition.model_copy(update={"sources": sources}), topic.ontology)
    with Client(config, [site.url]) as client:
        for source in sources:
            client.drive(poll(source, followed, store, config, lambda: NOW), lambda found: None)
    assert len(looks) == 1


def test_the_commands(opinion, home, site, tmp_path):
    def source(*arguments, check=True):
        return opinion("source", *arguments, "--topic", "food", check=check)

    (home / "topics").mkdir(parents=True)
    (home / "topics" / "food.toml").write_text('keywords = ["食品安全"]', encoding="utf-8")
    site.pages |= {"/list": index([1000, 999, 998], dated=False), "/gone": Reply(status=404)}
    (tmp_path / "more.csv").write_text(f"name,url\nagain,{site.url}/list\ngone,{site.url}/gone\n")

    assert "第1000批" in source("add", f"{site.url}/list", "--urgent").stdout
    assert "HTTP 404" in source("add", f"{site.url}/gone", check=False).stderr
    assert "Added 1; 1 known" in source("import", tmp_path / "more.csv").stdout
    checked = source("check", check=False)
    assert [line.split()[:2] for line in checked.stdout.splitlines()[1:]] == [["ok", "3"], ["failed", "0"]]
    assert checked.returncode == 1
    source("disable", "gone")
    source("remove", "通知公告")
    assert [line.split()[0] for line in source("list").stdout.splitlines()[1:]] == ["off"]
