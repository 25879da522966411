import json
import os
import pty
import signal
import subprocess
import sys
import time

import xlsxwriter
from warcio import ArchiveIterator

from tests.crawl.web import NOW, article, exported, finish, headline, listing, paragraphs
from tests.servers import wait_until

A, B = "http://a.test", "http://b.test"
FOOTBALL = [
    "主队在昨晚的足球联赛中以三比一战胜客队，暂列积分榜第二位。",
    "主教练在赛后表示，球队下一轮将继续起用年轻球员。",
]


def test_a_crawl_stores_stories_and_explains_every_url(backend, web, opinion, fate, tmp_path):
    good, reprint = f"{A}/news/100001.html", f"{B}/news/100002.html"
    web.pages |= {
        f"{A}/robots.txt": "User-agent: *\nDisallow: /paid/",
        f"{A}/": listing(
            [
                (f"{good}?utm_source=home", headline(1), "2026-05-30"),
                ("/go/123456", headline(1), "2026-05-30"),
                (reprint, headline(1), "2026-05-31"),
                ("/paid/100003.html", headline(3), "2026-05-30"),
                ("/news/100004.html", headline(4), "2024-01-01"),
                ("/news/100005.html", headline(5), "2026-05-30"),
                ("/news/100006.html", headline(6), "2026-05-30"),
                ("/news/100007.html", headline(7), "2026-05-30"),
                ("http://c.test/news/100008.html", "主队三比一战胜客队暂列积分榜第二", "2026-05-30"),
            ]
        ),
        f"{good}?utm_source=home": article(1),
        good: article(1),
        f"{A}/go/123456": (302, {"Location": good}, ""),
        reprint: article(1, "2026-05-31 08:00", text=[*paragraphs(1), "（来源：合成日报）"])
        .encode("gbk")
        .replace(b"utf-8", b"gb2312"),
        f"{A}/news/100005.html": article(5, title="主队三比一战胜客队", text=FOOTBALL),
        f"{A}/news/100006.html": article(6, "2023-01-01 08:00"),
    }
    printed = web.crawl([f"{A}/"], "-O", str(tmp_path / "items.jsonl"))

    rows = exported(opinion)
    assert sorted(row["site"] for row in rows) == ["a.test", "b.test"]
    assert rows[0]["story"] == rows[1]["story"]
    assert [json.loads(line)["title"] for line in (tmp_path / "items.jsonl").open(encoding="utf-8")] == [
        headline(1)
    ] * 2
    assert sum(count for url, count in web.fetches().items() if url.startswith(good)) == 1
    assert not {f"{A}/paid/100003.html", f"{A}/news/100004.html", "http://c.test/news/100008.html"} & set(web.fetches())
    assert web.hits[0].headers["User-Agent"].startswith("opinion/")
    assert "2 stored" in printed and "Finished" in printed and "\r" not in printed and len(printed.splitlines()) < 6

    assert fate(good) == ("done", "stored")
    assert fate(f"{A}/") == ("done", "index")
    assert fate(f"{A}/go/123456") == ("done", "redirected")
    assert fate(f"{A}/paid/100003.html") == ("discarded", "robots")
    assert fate(f"{A}/news/100004.html") == ("discarded", "stale")
    assert fate(f"{A}/news/100005.html") == ("done", "off_topic")
    assert fate(f"{A}/news/100006.html") == ("done", "stale")
    assert fate(f"{A}/news/100007.html") == ("error", "not_found")
    assert fate("http://c.test/news/100008.html") == ("discarded", "out_of_scope")
    assert fate(f"{A}/never") == (None, None)

    told = opinion("explain", good).stdout
    assert all(
        words in told for words in ("was stored", "0.6 ×", "parent page", "timeliness", "防腐剂", f"Link on {A}/")
    )
    status = opinion("status").stdout
    assert "0 waiting, 0 processing, 1 error" in status
    assert "2 documents in 1 stories" in status
    assert "100007.html  HTTP 404" in status

    web.pages[f"{A}/news/100007.html"] = article(7)
    web.hits.clear()
    assert opinion("retry").stdout.startswith("1 URLs")
    web.crawl([f"{A}/"])
    assert web.fetches() == {f"{A}/": 1, f"{A}/news/100007.html": 1}
    assert fate(f"{A}/news/100007.html") == ("done", "stored")


def test_ctrl_c_then_a_second_run_loses_and_repeats_nothing(backend, web, stored):
    articles = web.add_site(A, range(24))
    for url in articles:
        web.pages[url] = lambda _, body=web.pages[url]: time.sleep(0.2) or body
    first = web.start([f"{A}/"])
    wait_until(lambda: len(web.fetches()) > 4)
    first.send_signal(signal.SIGINT)
    assert "still waiting" in finish(first)
    assert 0 < len(stored()) < 24
    web.crawl([f"{A}/"])
    assert set(stored()) == articles
    assert {web.fetches()[url] for url in articles} == {1}


def test_a_terminal_shows_one_live_line_from_any_folder(web, tmp_path):
    web.add_site(web.address, range(3))
    (tmp_path / "种子.txt").write_text(f"{web.address}/\n", "utf-8")
    ours, theirs = pty.openpty()
    options = ["-a", "seeds=种子.txt", "-s", "DOWNLOAD_DELAY=0.2", "-s", f"OPINION_NOW={NOW}"]
    subprocess.run(
        [sys.executable, "-m", "opinion", "crawl", "food_safety", *options], stderr=theirs, cwd=tmp_path, check=True
    )
    os.close(theirs)
    first_line = os.read(ours, 2**16).decode().split("\r\n")[0]
    os.close(ours)
    assert first_line.count("\rfood_safety: ") > 1
    assert "4 fetched, 3 stored, 0 waiting, 0 errors" in first_line


def test_pages_are_joined_and_attachments_read(web, stored, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "list.xlsx") as book:
        book.add_worksheet().write_row(0, 0, ["合成牌辣椒酱", "不合格", *paragraphs(30)])
    url = f"{A}/news/100001.html"
    pager = "<div class='pages'><span>1</span> <a href='100001_2.html'>2</a> <a href='100001_2.html'>下一页</a></div>"
    files = "<p><a href='/files/a.xlsx'>附件1：不合格产品信息.xlsx</a> <a href='/files/gone.xlsx'>附件2.xlsx</a></p>"
    web.add_site(A, range(1, 5))
    workbook = 200, {"Content-Type": "application/octet-stream"}, (tmp_path / "list.xlsx").read_bytes()
    at_first_busy = iter([(503, {}, "")] * 3 + [workbook])
    bland = article(
        2,
        title="合成市通告",
        text=["现将本期有关情况予以公布，具体信息详见附件，请各单位知悉。"],
        extra="<p><a href='/b.xlsx'>附件</a></p>",
    )
    web.pages |= {
        url: article(1, extra=files + pager),
        f"{A}/news/100001_2.html": article(1, text=paragraphs(20)),
        f"{A}/files/a.xlsx": workbook,
        f"{A}/news/100002.html": bland,
        f"{A}/b.xlsx": lambda _: next(at_first_busy),
    }
    web.crawl([f"{A}/"], "-s", f"OPINION_WARC={tmp_path / 'pages.warc.gz'}")
    assert len(stored()) == 4
    assert all(text in stored()[url]["body"] for text in (paragraphs(1)[0], paragraphs(20)[2], "合成牌辣椒酱"))
    assert "合成牌辣椒酱" in stored()[f"{A}/news/100002.html"]["body"]
    assert {url: count for url, count in web.fetches().items() if count > 1} == {
        f"{A}/news/100002.html": 2,
        f"{A}/b.xlsx": 4,
    }

    with (tmp_path / "pages.warc.gz").open("rb") as file:
        assert url in [record.rec_headers["WARC-Target-URI"] for record in ArchiveIterator(file)]


def test_a_moved_seeds_channel_is_followed_and_later_revisited(web, stored):
    web.pages |= {f"{A}/": (301, {"Location": f"{B}/"}, ""), f"{B}/": listing([("/food/", "食品安全")])}
    articles = web.add_site(f"{B}/food", range(4))
    web.crawl([f"{A}/"], "-s", "OPINION_RECHECK_SECONDS=0.3")
    assert set(stored()) == articles
    articles |= web.add_site(f"{B}/food", range(2, 6))
    time.sleep(1.8)
    web.crawl([f"{A}/"])
    assert set(stored()) == articles
    assert {web.fetches()[url] for url in articles} == {1}


def test_a_crawl_imports_no_library_that_it_does_not_use(backend, web, monkeypatch):
    web.add_site(A, [1])
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imported = {line.rpartition("|")[2].strip() for line in web.crawl([f"{A}/"]).splitlines()}
    assert "lxml" in imported
    assert not imported & {"aiohttp", "requests", "httpx", "jieba", "owlready2", "flask"}
