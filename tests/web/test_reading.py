import csv
import io
from dataclasses import replace
from datetime import timedelta
from functools import partial

import feedparser
import pytest

from opinion.files.tables import read_table
from opinion.ingest import ingest
from opinion.model import Document, Outage, wall_clock
from opinion.store import search as searching
from opinion.store.documents import mark_withdrawn
from opinion.store.rows import document_from_row
from opinion.store.schema.documents import DOCUMENTS
from opinion.web import stories
from tests.web.office import TOPIC, text_of


def test_today(office):
    page = office.page("/")
    assert "启明中学" in text_of(page.css("ol.ranked h3"))[0]
    assert "望溪县 政务公开" in text_of(page.css(".notice.error"))[0]
    assert page.css("aside .rows li") and len(page.css(".chart svg")) == 2
    assert len(office.page("/", days=30).css("ol.ranked li")) > len(page.css("ol.ranked li"))


def test_today_says_when_nothing_is_collecting(office):
    assert not office.page("/").css(".notice.plain")
    office.restart(clock=lambda: wall_clock() + timedelta(days=2))
    assert text_of(office.page("/").css(".notice.plain code")) == ["opinion run"]


def test_today_looks_back_and_leads_to_the_latest_events(office):
    rice = office.document("大米镉")
    earlier = text_of(office.page("/", day=rice["day"]).css("ol.ranked h3"))
    assert rice["title"] in earlier and not any("启明中学" in title for title in earlier)
    office.restart(clock=lambda: wall_clock() + timedelta(days=90))
    latest = office.page("/").css(".empty a::attr(href)").get()
    assert "启明中学" in office.headlines(f"/{latest}")[0]


def test_search_folds_reprints_and_marks_the_words(office):
    rows = office.page("/search", topic=TOPIC, q="沙門氏菌 凉拌").css(".stories > li")
    assert text_of(rows.css("h3")) == ["启明中学食物中毒原因查明：食堂凉拌鸡丝检出沙门氏菌"]
    assert text_of(rows.css("h3 mark")) == ["凉拌", "沙门氏菌"]
    assert "2 reprints" in text_of(rows)[0]
    assert "No story matches" in text_of(office.page("/search", q="没有这个词").css(".empty"))[0]


def test_a_search_that_pauses_says_so_and_goes_on(empty_office, monkeypatch):
    monkeypatch.setattr(searching, "search", partial(searching.search, patience=5))
    now = wall_clock()
    bodies = [*(f"第{number}批食品，监管抽检" for number in range(60)), "食品！监管"]
    documents = [
        Document(TOPIC, body, now, published=now - timedelta(seconds=age / 3)) for age, body in enumerate(bodies)
    ]
    ingest(empty_office.store, empty_office.topic, documents, now, keep_all=True)
    page, pauses = empty_office.page("/search", q='"食品！监管"'), 0
    while (earlier := page.css(".empty a::attr(href)").get()) and pauses < 20:
        assert "No story matches" not in page.get()
        page, pauses = empty_office.page(f"/search{earlier}"), pauses + 1
    assert pauses and text_of(page.css("main h3")) == ["食品！监管"]


def test_filters_and_pages(office):
    everything = office.headlines() + office.headlines(page=2)
    assert len(everything) == len(set(everything)) == office.store.count(DOCUMENTS, {"lead": True}) > 20
    assert office.page("/search").css("a[rel=next]") and not office.page("/search", page=2).css("a[rel=next]")
    rice = office.document("大米镉")
    assert office.headlines(since=rice["day"], until=rice["day"].replace("-", "/"), q="抽检") == [rice["title"]]
    assert office.headlines(since="2000-01-01", until=f"{wall_clock().year + 1}-12-31") == everything[:20]
    assert rice["title"] in office.headlines(section=rice["section"]) != everything[:20]
    assert all("禾晨乳业" in title for title in office.headlines(watched="禾晨乳业") or [""])
    assert office.headlines(place="浙江") == ["禾晨乳业两批次纯牛奶黄曲霉毒素超标 已启动召回"]
    assert len(office.headlines(site="wire.localhost")) == 3


@pytest.mark.parametrize(
    ("query", "status", "cause"),
    [
        ({"topic": "../food_safety.toml"}, 404, "no topic called"),
        ({"page": "0"}, 400, "from 1 to 500"),
        ({"page": "x"}, 400, "from 1 to 500"),
        ({"since": "soon"}, 400, "is not a date"),
        ({"since": "2026-06-02", "until": "2026-06-01"}, 400, "after the last"),
        ({"sentiment": "angry"}, 400, "positive, neutral, negative"),
    ],
)
def test_a_bad_address_says_why(empty_office, query, status, cause):
    assert cause in empty_office.page("/search", status, **query).css("[role=alert]::text").get()


def test_an_event_shows_its_timeline_and_spread(office):
    page = office.page(f"/events/{office.document('47名学生')['event']}")
    entries = text_of(page.css(".timeline li"))
    assert "First source" in entries[0] and "47名学生" in entries[0] and "4 reprints" in entries[0]
    assert len(entries) > 1 and "portal.localhost" in text_of(page.css("table th"))
    office.page("/events/none", 404)


def test_a_document_shows_its_text_changes_copies_and_score(office):
    row, now = office.document("47名学生"), wall_clock()
    corrected = replace(document_from_row(row), body=row["body"].replace("病情平稳", "均已好转"), first_seen=now)
    ingest(office.store, office.topic, [corrected], now)
    mark_withdrawn(office.store, TOPIC, row["url"], now)
    page = office.page(f"/documents/{row['key']}")
    assert text_of(page.css("article .text p")) == corrected.body.split()
    assert "食物中毒" in text_of(page.css("article mark"))
    assert text_of(page.css("del, ins")) == ["其中12人住院观察，目前病情平稳。", "其中12人住院观察，目前均已好转。"]
    assert len(page.css("#copies li")) == 5 and "withdrew" in text_of(page.css(".notice"))[0]
    assert text_of(page.css("aside table")[0].css("td.number"))[1:] == ["1.00 × 0.2", "1.00 × 0.2"]


def test_exports_hold_the_matching_documents(office, monkeypatch, tmp_path):
    def exported(suffix):
        with office.client.get(f"/export.{suffix}", query_string={"q": "凉拌鸡丝"}) as response:
            assert response.headers["Content-Disposition"].endswith(f".{suffix}")
            return response.data

    rows = list(csv.DictReader(io.StringIO(exported("csv").decode("utf-8-sig"))))
    assert {row["site"] for row in rows} == {"daily.localhost", "portal.localhost", "evening.localhost"}
    (tmp_path / "export.xlsx").write_bytes(exported("xlsx"))
    assert [cells["url"] for _, cells in read_table(tmp_path / "export.xlsx", {"url": ()})] == [
        row["url"] for row in rows
    ]
    monkeypatch.setattr(stories, "MOST_EXPORTED", 2)
    assert "Over 2 documents match" in office.client.get("/export.csv").text


def test_a_search_has_an_atom_feed(office):
    office.restart(OPINION_PUBLIC_URL="https://news.example/")
    address = office.page("/search", q="孔雀石绿").css("link[rel=alternate]::attr(href)").get()
    response = office.client.get(address)
    feed = feedparser.parse(io.BytesIO(response.data))
    assert (feed.version, feed.bozo) == ("atom10", False)
    assert [entry.title for entry in feed.entries] == office.headlines(q="孔雀石绿")
    row = office.document("运输商")
    assert [link.href for link in feed.entries[0].links] == [
        row["url"],
        f"https://news.example/documents/{row['key']}?topic={TOPIC}",
    ]
    assert office.client.get(address, headers={"If-None-Match": response.headers["ETag"]}).status_code == 304


def test_the_crawl_page_counts_and_explains(office, web):
    counts = office.frontier.counts(TOPIC)
    assert text_of(office.page("/crawl").css(".figures dd")) == [str(count) for count in counts.values()]
    assert office.page("/crawl").css(".chart path.line")

    def explained(url):
        return text_of(office.page("/crawl", url=url).css(".card"))[0]

    assert "The saved text" in explained(office.document("47名学生")["url"])
    basketball = next(article for article in web.articles if "篮球" in article.title)
    assert "The saved text" not in explained(web.url(basketball.site, basketball.path))
    assert "Never met" in explained("unknown.example/a.html")


def test_a_store_outage_is_a_clear_page(empty_office, monkeypatch):
    def fail(*_, **__):
        raise Outage("The store cannot be reached.")

    monkeypatch.setattr(empty_office.store, "count", fail)
    assert empty_office.page("/", 503).css("[role=alert]::text").get() == "The store cannot be reached."
    assert empty_office.client.get("/api/v1/events").json == {"error": "The store cannot be reached."}
