from datetime import date

import pytest
from ada_url import join_url
from hypothesis import given, settings
from hypothesis import strategies as st

from opinion.extraction.links import read_links
from opinion.extraction.resolving import Resolver
from tests.lists.pages import LAYOUTS, SITE, URL, item, list_page, page


@pytest.mark.parametrize(
    ("head", "href", "url"),
    [
        ("", "\n  a.html \t", f"{SITE}/tzgg/a.html"),
        ("", "/a/\n1.html", f"{SITE}/a/1.html"),
        ("", "../../a.html#top", f"{SITE}/a.html"),
        ("", "..\\files\\a.pdf", f"{SITE}/files/a.pdf"),
        ("", "//Other.TEST:80/a b", "http://other.test/a%20b"),
        ("", "?/board/6", f"{URL}?/board/6"),
        ("", "a?x=1&amp;y=2&copy=3", f"{SITE}/tzgg/a?x=1&y=2&copy=3"),
        ("", "#/notice/3", f"{URL}#/notice/3"),
        ('<base href="/zwgk/">', "a.html", f"{SITE}/zwgk/a.html"),
        ('<base target="_blank"><base href="//cdn.test/x/"><base href="/no/">', "/a.html", "http://cdn.test/a.html"),
        ('<!-- <base href="/old/"> -->', "a.html", f"{SITE}/tzgg/a.html"),
        ('<base href="http://[">', "a.html", f"{SITE}/tzgg/a.html"),
        *(
            ("", href, None)
            for href in [
                "",
                "#top",
                "index.html",
                "mailto:a@b.test",
                "JavaScript:void(0)",
                "http://[此处",
                "ftp://a.test/",
            ]
        ),
    ],
)
def test_links_resolve_as_in_a_browser(head, href, url):
    links = read_links(page(f'<head>{head}</head><a href="{href}">甲</a><a href="http://fine.test/">乙</a>'))
    assert [link.url for link in links] == [*filter(None, [url]), "http://fine.test/"]


def test_a_query_is_in_the_pages_encoding_and_a_path_in_utf8():
    html = '<a href="/搜?q=奶粉">甲</a>'
    assert read_links(page(html))[0].url == f"{SITE}/%E6%90%9C?q=%E5%A5%B6%E7%B2%89"
    assert read_links(page(html, codec="gbk"))[0].url == f"{SITE}/%E6%90%9C?q=%C4%CC%B7%DB"


@settings(max_examples=400)
@given(
    st.lists(
        st.sampled_from(
            ["http://", "https://", "a.test", "/", "/", ".", "..", "a", "?", "=", "%2e", "~", "1", "xn--", ":80"]
        ),
        min_size=1,
        max_size=7,
    )
)
def test_the_shortcut_for_plain_addresses_agrees_with_the_full_parser(parts):
    href = "".join(parts)
    try:
        expected = join_url(URL, href)
    except ValueError:
        expected = None
    assert Resolver(page("")).resolve(href) == (expected if expected and expected.startswith("http") else None)


@pytest.mark.parametrize(
    ("markup", "anchor", "context"),
    [
        ('<a href="/a">奶粉<b>抽检</b>\n 结果</a>', "奶粉抽检 结果", ""),
        ('<a href="/a" title="奶粉抽检结果公布">奶粉抽检…</a>', "奶粉抽检结果公布", ""),
        ('<a href="/a" title="在新窗口打开">奶粉抽检结果</a>', "奶粉抽检结果", ""),
        ('<a href="/a"><img alt="奶粉抽检结果公布"></a>', "奶粉抽检结果公布", ""),
        ('<a href="/a"><img src="p.jpg"></a>奶粉抽检结果公布', "", "奶粉抽检结果公布"),
        ('<b>奶粉抽检结果公布</b> <a href="/a">[详细]</a> 2025-01-02', "[详细]", "奶粉抽检结果公布"),
        ('<a href="/a">奶粉抽…</a><p>两批次不合格</p>', "奶粉抽…", "两批次不合格"),
        (
            '<a href="/a"><img src="p.jpg"></a><a href="/a">奶粉抽检结果公布</a><a href="/a">详细</a>',
            "奶粉抽检结果公布",
            "",
        ),
    ],
)
def test_anchor_and_context(markup, anchor, context):
    link, _ = read_links(page(f'<ul><li>{markup}</li><li><a href="/b">另一条新闻的标题</a>它的摘要</li></ul>'))
    assert (link.anchor, link.context) == (anchor, context)


@pytest.mark.parametrize("layout", sorted(set(LAYOUTS) - {"clickable rows", "two rows each", "written row by row"}))
def test_each_link_has_the_date_of_its_own_row(layout):
    links = {link.url: link for link in read_links(list_page(layout, 6))}
    for entry in map(item, range(6)):
        link = links[SITE + entry["url"]]
        assert entry["title"] in link.anchor + link.context
        assert link.published.date() == entry["d"].date()


ONE, TWO, THREE = (f'<a href="/a/{n}.html">第{n}条新闻的标题</a>' for n in range(3))


@pytest.mark.parametrize(
    "markup",
    [
        f"<ul><li>{ONE} 2025-01-02</li><li>{TWO}</li><li>{THREE} 2025-01-02</li></ul>",
        f"<p>{ONE} 2025-01-02<br>{TWO}<br>{THREE} 2025-01-02</p>",
        f"<p>2025-01-02 {ONE}<br>{TWO}<br>2025-01-02 {THREE}<br></p>",
        f"<dl><dt>{ONE}</dt><dd>2025-01-02</dd><dt>{TWO}</dt><dt>{THREE}</dt><dd>2025-01-02</dd></dl>",
        f"<div><div>{ONE}<i>2025-01-02</i></div><div>{TWO}</div><div>{THREE}<i>2025-01-02</i></div></div>",
        f"<table><tr><td>{ONE} 2025-01-02<br>{TWO}<br>{THREE} 2025-01-02</td></tr></table>",
    ],
)
def test_an_undated_link_does_not_take_a_neighbours_date(markup):
    days = [link.published and link.published.date() for link in read_links(page(markup))]
    assert days == [date(2025, 1, 2), None, date(2025, 1, 2)]


def test_a_link_in_an_article_does_not_take_the_articles_date():
    html = f"<div><h1>标题</h1><span>2025-01-02</span><p>{'正文。' * 20}详见{ONE}。</p><p>{'正文。' * 20}</p></div>"
    assert read_links(page(html))[0].published is None


def test_relative_links_of_one_page_are_not_remembered_for_another():
    html = '<a href="a.html">同一个链接文字</a>'
    assert [read_links(page(html, f"{SITE}/{folder}/"))[0].url for folder in "xy"] == [
        f"{SITE}/x/a.html",
        f"{SITE}/y/a.html",
    ]


def test_links_met_before_are_left_out_unless_their_text_is_new():
    met = set()
    assert len(read_links(page(ONE + TWO), met)) == 2
    again = read_links(page(ONE + TWO.replace("标题", "新标题") + THREE), met)
    assert [link.anchor for link in again] == ["第1条新闻的新标题", "第2条新闻的标题"]


@pytest.mark.parametrize("inner", ['<img alt="{}">', "<b>{}</b>", '<b x"y="\x01">{}</b><o:p></o:p>'])
def test_an_address_seen_on_an_earlier_page_gets_the_text_that_this_page_gives_it(inner):
    for text in ("食品抽检结果公布", "图书馆开放时间调整"):
        links = read_links(page(f'<a href="/a/1.html">{inner.format(text)}</a>'))
        assert [link.anchor for link in links] == [text]
