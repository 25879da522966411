"""Any bytes give a page, which holds what a browser would show."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from opinion import extract_list
from opinion.extraction.article import extract_article, read_article
from opinion.extraction.layout import html_text
from opinion.extraction.page import LARGEST_PAGE, MOST_TAGS, once_per_page, parse_page
from opinion.model import OpinionError, Reason
from tests.articles.pages import DATELINE, MENU, NOW, RANKING, TEXT, TITLE, URL, page, paragraphs

QUICK = settings(max_examples=200, derandomize=True, deadline=None)
RARE = "堃记饼家的蛋捲检出䓛，已经召回。"
FRAGMENTS = [
    *(f"<{tag}>" for tag in ("div", "p", "table", "tr", "td", "li", "h1", "pre", "form", "br", "header", "script")),
    *(f"</{tag}>" for tag in ("div", "p", "table", "td", "a", "h1", "html", "script")),
    *(f'<div class="{name}">' for name in ("comment", "content", "footer", "hidden", "title", "post")),
    *(f"<title>{TITLE}</title>", f"<h1>{TITLE}</h1>", f"<p>{DATELINE}</p>", paragraphs(TEXT[:2]), MENU, RANKING),
    *(
        '<a href="http://[">',
        '<a href="2">下一页</a>',
        "<h3>网友评论</h3>",
        "3小时前",
        "02-29",
        "2023",
        "<img>",
        "附件",
    ),
    '<script type="application/ld+json">[{"author": [], "datePublished": "2099-12-31T23:59-14:00"}]</script>',
    '<script>d = {"content": "<p>\\ud800一段话，写在脚本里。</p><p>另一段话，也写在脚本里面。</p>"}}}</script>',
]


def shown(html, encoding=None):
    return "".join(parse_page(html, URL, encoding, NOW).root.itertext())


@pytest.mark.parametrize("html", [b"", b" ", b"<!-- never closed", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" * 50, b"<html><bo"])
def test_what_is_no_page_is_no_article(html):
    article = extract_article(html, URL, None, NOW)
    assert (article.kind, article.body, article.published) == ("other", "", None)


@pytest.mark.parametrize(
    ("meta", "codec", "header"),
    [
        ("gb2312", "gb18030", None),
        ("utf-8", "gb18030", "gbk"),
        ("gbk", "utf-8", "utf-8"),
        ("gbk", "utf-8-sig", "gbk"),
        ("utf-8", "utf-16", "utf-8"),
        ("gbk", "gb18030", "no-such-charset"),
        ("no-such-charset", "utf-8", None),
        ("", "gb18030", None),
    ],
)
def test_decoding(meta, codec, header):
    html = page("portal", body=paragraphs([RARE, *TEXT]), head=f'<meta charset="{meta}">')
    assert extract_article(html.encode(codec), URL, header, NOW).body.splitlines() == [RARE, *TEXT]


def test_a_bad_byte_costs_only_itself():
    assert shown("<p>前".encode() + b"\xff" + "后</p><p>下\0文</p>".encode(), "utf-8") == "前\ufffd后下文"


def test_a_page_cut_short_keeps_what_arrived():
    html = page("portal").encode()
    article = extract_article(html[: html.index(TEXT[4].encode()) + 4], URL, "utf-8", NOW)
    assert article.body.splitlines()[:4] == TEXT[:4]


def test_a_page_may_be_cut_anywhere_in_its_head():
    html = b'<p>kept</p><!-- a --><META http-equiv="Content-Type" content="text/html; charset=gbk">'
    assert all(shown(html[:end]).startswith("kept") for end in range(7, len(html)))


def test_text_after_the_end_tag_is_kept():
    assert shown(b"<html><body><p>one</p></BODY></html ><p>two</p>") == "onetwo"


@pytest.mark.parametrize("tag", ["div", "font", "table><tr><td"])
def test_deep_nesting_is_flattened(tag):
    html = f"<title>{TITLE}</title>{f'<{tag}>' * 3000}<h1>{TITLE}</h1><div>{paragraphs()}</div><script>a<b</script>"
    deep = parse_page(html.encode(), URL, "utf-8", NOW)
    assert max(len(list(element.iterancestors())) for element in deep.root.iter("p")) < 256
    assert (deep.root.findtext(".//script"), read_article(deep).body.splitlines()) == ("a<b", TEXT)


def test_a_fragment_becomes_paragraphs():
    assert html_text("a <b>b</b><br>c<p>d &amp; e</p><script>f</script>") == "a b\nc\nd & e"


@QUICK
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40), st.sampled_from([URL, "https://bbs.test/thread-1.html", "?"]))
def test_any_markup_is_read_and_left_unchanged(fragments, url):
    soup = parse_page("".join(fragments).encode(), url, "utf-8", NOW)
    before = etree.tostring(soup.root)
    article = read_article(soup)
    assert etree.tostring(soup.root) == before
    assert article.kind in ("article", "thread") or (article.body, article.published) == ("", None)
    assert article.problem is None or article.kind == "other"
    assert article.published is None or article.published.tzinfo


def test_pages_parsed_in_several_threads_do_not_disturb_each_other():
    def last_words(number):
        html = f"{'<div>' * 400 * (number % 2)}<p>第{number}页</p>"
        return parse_page(html.encode(), URL, "utf-8", NOW).root.findtext(".//p")

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(last_words, range(200))) == [f"第{number}页" for number in range(200)]


def test_shared_work_is_done_once_for_each_page_and_does_not_keep_it_alive():
    texts = once_per_page(lambda page: [page.text])
    one, other = (parse_page(html, URL, None, NOW) for html in (b"<p>one", b"<p>other"))
    assert texts(one) is texts(one)
    assert (texts(one), texts(other)) == (["<p>one"], ["<p>other"])
    gone = weakref.ref(one)
    del one
    gc.collect()
    assert gone() is None


@pytest.mark.parametrize("filler", [b"<br>" * MOST_TAGS, b" " * LARGEST_PAGE], ids=["tags", "bytes"])
def test_a_page_past_a_limit_is_refused(filler):
    html = page("portal").encode() + filler
    assert extract_article(html, URL, "utf-8", NOW).problem is Reason.TOO_LARGE
    with pytest.raises(OpinionError, match="the limit for a page"):
        extract_list(html, URL, "utf-8", NOW)


def test_a_tag_with_endless_attributes_keeps_its_first_and_its_text():
    words = " ".join(f"word{number}" for number in range(20_000))
    box = parse_page(f'<div class="text" {words}>kept</div>'.encode(), URL, "utf-8", NOW).root.find(".//div")
    assert (box.get("class"), len(box.attrib), box.text) == ("text", 300, "kept")


def test_a_caller_may_give_text_and_a_time_without_a_zone():
    html = page("portal", head='<meta charset="gbk">')
    assert extract_article(html, URL, fetched=NOW.replace(tzinfo=None)) == extract_article(
        html.encode(), URL, "utf-8", NOW
    )
    assert extract_article(html, URL).body.splitlines() == TEXT
