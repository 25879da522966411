"""An article's date is that of its first publication, or None."""

from datetime import datetime, timedelta

import pytest

from opinion.model import CHINA
from tests.articles.pages import NOW, TEXT, TITLE, URL, day, document, page, paragraphs, read

COMMENT = "<div><h3>网友评论</h3><div><b>小舟</b> <i>2024-04-02 10:15</i><p>希望公开结果，让人放心。</p></div></div>"
CLOCKS = [
    "今天是2025年9月18日 星期四",
    "2025年9月18日 星期四",
    "2025-09-18",
    "2025-09-17 14:03:27",
    "9月18日 周四 多云",
]


def test_the_time_has_its_zone(layout):
    assert read(page(layout)).published == datetime(2024, 3, 12, 8, 41, tzinfo=CHINA)


@pytest.mark.parametrize("clock", CLOCKS)
@pytest.mark.parametrize(("dateline", "expected"), [("2024年3月12日", "2024-03-12"), ("来源：本站", None), ("", None)])
def test_the_clock_in_the_header_is_never_the_date(layout, clock, dateline, expected):
    assert day(read(page(layout, clock=clock, dateline=dateline))) == expected


@pytest.mark.parametrize(
    "parts",
    [
        {"after": COMMENT},
        {"after": "<ul><li><b>小舟</b> <i>2024-04-02 10:15</i><p>希望公开结果，让人放心。</p></li></ul>"},
        {"after": "<div>页面生成时间：2025-09-18 14:00:00</div>"},
        {"body": "<table><tr><td>单位<td>日期<tr><td>穗丰蔬菜店<td>2024-02-01<tr><td>潮生水产行<td>2024-02-03</table>"},
        {"after": '<div class="comments"><div><span>小舟 2024-04-02 10:15</span><p>说得对。</p></div></div>'},
        {"body": paragraphs(["2023年11月6日，区里启动了这项检查", *TEXT])},
        {"body": paragraphs([*TEXT, "报名截止日期：2024年6月30日"])},
        {"body": paragraphs(["时间：2024年6月3日 14:00", "地点：图书馆报告厅", *TEXT])},
        {"title": "关于2024年6月3日停水的通知"},
        {"after": '<p>上一篇：<a href="/a/1.html">春季植树活动报名开始</a> 2024-03-01</p>'},
        {"head": "<script>var serverTime = '2025-09-18 14:00:00', buildDate = '2025-01-05';</script>"},
        {"head": '<script>var hot = [{"title": "北环路高架桥封闭", "publishTime": "2025-09-10 08:00"}];</script>'},
    ],
)
def test_other_dates_leave_it_undated(layout, parts):
    assert read(page(layout, dateline="来源：本站", **parts)).published is None


@pytest.mark.parametrize(
    ("dateline", "head"),
    [
        ("更新时间：2024-05-01 09:00 发布时间：2024-03-12 08:41", ""),
        ("2024-03-12 08:41 发布　2024-05-01 09:00 更新", ""),
        ("<p>最后更新：2024-05-01 09:00</p><p>2024-03-12</p>", ""),
        ("成文日期：2024-03-01 发布日期：2024-03-12", ""),
        ("更新于 2024-05-01 09:00", '<meta property="article:published_time" content="2024-03-11T17:00:00Z">'),
        ("2024-03-12 08:41", '<meta name="PubDate" content="2025-01-01 00:00">'),
        ("", '<script type="application/ld+json">{"dateModified":"2024-05-01","datePublished":"2024-03-12"}</script>'),
        ("<span>2024-03-12</span><span>1024</span>", ""),
        ("<span>2024</span><span>03/12</span><span>08:41</span>", ""),
        ("<div>2024</div><div>03/12</div><div>08:41</div>", ""),
        ("二〇二四年三月十二日", ""),
        ("本文发表于2024年3月12日。", ""),
        ("更新时间：2024-03-12", ""),
        ('<script>document.write(show("2024-03-12 08:41:00"))</script>', ""),
        ('<span style="display:none">2024-03-12 08:41</span><span>3小时前</span>', ""),
        ("", "<!--enpproperty <articleid>1</articleid><date>2024-03-12 08:41:00.0</date>/enpproperty-->"),
        ('<time datetime="2024-03-12T08:41:00+08:00"></time>', ""),
        ('<span data-time="1710204060">3小时前</span>', ""),
        ('<time datetime="2024-03-12">昨天 08:41</time>', ""),
        ('<span data-publish-ts="1710204060000">2天前</span>', ""),
        ("03-12 08:41", "<script>window.article = {pubTime: '2024-03-12 08:41:00'}</script>"),
        ("3月12日", '<meta itemprop="dateUpdate" content="2024-03-12 08:41:00">'),
        ("昨天", '<script>var info = {"publish_time": 1710204060}</script>'),
        ("", '<script>var ct = "1710204060";</script>'),
    ],
)
def test_first_publication_is_found(layout, dateline, head):
    assert day(read(page(layout, dateline=dateline, head=head))) == "2024-03-12"


@pytest.mark.parametrize(
    ("path", "dateline", "expected"),
    [
        ("/a/20190347.html", "", None),
        ("/a/20190312.html", "", None),
        ("/2024/03/58213.html", "", None),
        ("/202403/t20240312_58213.html", "", "2024-03-12"),
        ("/2021/0506/58213.html", "2024-03-12", "2024-03-12"),
        ("/2023/1230/c41.html", "12-30 21:40", "2023-12-30"),
        ("/2022/12/c41.html", "12月30日 21:40", "2022-12-30"),
        ("/2023/12/31/c41.html", "12-30 23:58", "2023-12-30"),
        ("/a/1.html", "12-30 21:40", "2024-12-30"),
        ("/a/1.html", "昨天 21:40", "2025-09-17"),
    ],
)
def test_the_address_only_fills_gaps(layout, path, dateline, expected):
    assert day(read(page(layout, dateline=dateline), f"https://www.linchuan.test{path}")) == expected


def test_a_relative_date_counts_back_from_the_fetch(layout):
    assert read(page(layout, dateline="3小时前")).published == NOW - timedelta(hours=3)


def test_a_date_under_the_text(layout):
    article = read(page(layout, dateline="", after="<div>发布时间：2024-03-12 供稿：办公室</div>"))
    assert (day(article), article.body) == ("2024-03-12", "\n".join(TEXT))


def test_the_index_card_of_a_government_document():
    card = (
        "<table><tr><td>索引号：</td><td>0113/2024-00218</td><td>成文日期：</td><td>2024-03-01</td></tr>"
        "<tr><td>发布机构：</td><td>区市场监管局</td><td>发布日期：</td><td>2024-03-12</td></tr></table>"
    )
    for column in (f"{card}<h1>{TITLE}</h1>", f"<h1>{TITLE}</h1>{card}"):
        article = read(document(f"<div>{column}<div>{paragraphs()}</div></div>"), URL)
        assert (article.title, day(article), article.body) == (TITLE, "2024-03-12", "\n".join(TEXT))


@pytest.mark.parametrize(
    ("dateline", "expected"),
    [
        ("By Mara Quill | March 12, 2024 at 8:41 a.m. EDT", "2024-03-12T08:41:00-04:00"),
        ("Updated 1 May 2024. First published 12 March 2024", "2024-03-12T00:00:00+08:00"),
        ('<time datetime="2024-03-12T08:41:00Z">12 March 2024</time>', "2024-03-12T08:41:00+00:00"),
    ],
)
def test_english_datelines(dateline, expected):
    text = paragraphs(["The harbour wall will be raised by a metre, the council said, after three winter floods."] * 3)
    html = document(f"<article><h1>Harbour wall to be raised</h1><p>{dateline}</p>{text}</article>", "Harbour wall")
    assert read(html).published.isoformat() == expected
