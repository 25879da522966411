"""Walk the whole website by its own links."""

import io
from collections import Counter
from itertools import product
from urllib.parse import unquote, urljoin, urlsplit

import feedparser
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html as lxml_html
from parsel import Selector

from opinion.analysis.update import analyse
from opinion.ingest import ingest
from opinion.model import Document, Reply, wall_clock
from opinion.store.topic_edits import add_sources, watch
from opinion.store.topics import enable
from opinion.topics.definition import Watch
from opinion.topics.source import Source
from opinion.web.highlighting import changes, marked
from tests.web.office import TOPIC

HOSTILE = "\"'></title></textarea><blink onclick=alert(1)>{{7*7}}{0}%s&amp;]]>\x0b"
ODD_VALUES = ("", "\0" + HOSTILE + "长" * 300, "9999-12-31")


def walk(office, *starts):
    """Yield each response's endpoint and, for a page, its tree: a few of each kind."""
    waiting, seen, kinds = list(starts), set(starts), Counter()
    while waiting:
        address = waiting.pop()
        endpoint, _ = office.app.url_map.bind("localhost").match(unquote(urlsplit(address).path))
        kinds[endpoint] += 1
        if kinds[endpoint] > 5:
            continue
        with office.client.get(address) as response:
            assert response.status_code == 200, (address, response.text)
            page = Selector(response.text if response.mimetype == "text/html" else "<p>")
        yield endpoint, page
        links = {urljoin(address, link) for link in page.css("main a::attr(href), .top nav a::attr(href)").getall()}
        waiting += sorted(link for link in links - seen if link.startswith("/"))
        seen |= links


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_page_opens_loads_nothing_from_elsewhere_and_labels_its_fields(office, language):
    reached = set()
    for endpoint, page in walk(office, "/account", f"/?lang={language}"):
        reached.add(endpoint)
        assert all(address.startswith("/") for address in page.css("::attr(src), link::attr(href)").getall())
        assert not page.xpath("//*[@style] | //style | //script[not(@src)]"), endpoint
        fields = "(//input[@type != 'hidden' or not(@type)] | //select | //textarea)"
        assert not page.xpath(f"{fields}[not(@aria-label or ancestor::label)]"), endpoint
    pages = {rule.endpoint for rule in office.app.url_map.iter_rules() if "GET" in rule.methods}
    assert {name for name in pages - reached if not name.startswith(("api.", "public."))} == {"static", "login.form"}


def test_an_empty_store_has_pages_that_say_what_to_do(backend, empty_office):
    hints = {endpoint for endpoint, page in walk(empty_office, "/") if page.css(".empty")}
    assert {"today.page", "stories.search", "crawl.page", "reports.page"} <= hints


def test_hostile_text_stays_text(backend, empty_office):
    store, config, now = empty_office.store, empty_office.config, wall_clock()
    enable(store, TOPIC, config)
    watch(store, TOPIC, config, Watch(name="<blink>乳业", aliases=[HOSTILE]))
    add_sources(store, TOPIC, config, [Source(name=HOSTILE.strip(), url="https://news.example/?a='<blink>")])
    body = f"<blink>乳业的奶粉检出三聚氰胺，多名婴儿食物中毒。{HOSTILE}食品安全部门已立案。"
    documents = [
        Document(
            TOPIC,
            text,
            now,
            HOSTILE + "奶粉中毒",
            url,
            id,
            published=now,
            byline=HOSTILE,
            credit=HOSTILE,
            replies=[Reply(HOSTILE)],
        )
        for id, url, text in [("1", "javascript:alert(1)", body), ("2", None, body), ("2", None, body + HOSTILE)]
    ]
    ingest(store, empty_office.topic, documents, now, keep_all=True)
    analyse(store, empty_office.topic, now)
    empty_office.submit("/reports", kind="weekly")

    showing = set()
    for endpoint, page in walk(empty_office, "/", "/search?q=<blink>"):
        assert not page.xpath("//blink | //*[@onclick] | //a[starts-with(@href, 'javascript')]"), endpoint
        if "<blink" in page.xpath("string()").get():
            showing.add(endpoint)
    assert {
        "today.page",
        "stories.search",
        "events.page",
        "documents.page",
        "sources.page",
        "topic.page",
        "reports.editor",
    } <= showing
    feed = feedparser.parse(io.BytesIO(empty_office.client.get("/feed.atom").data))
    assert not feed.bozo and feed.entries[0].title_detail.type == "text/plain"
    assert feed.entries[0].link.startswith("http://localhost/documents/")


def test_no_odd_value_in_any_field_breaks_a_page(office):
    """Each form that the website shows is sent as it stands, but for one field."""
    forms = {}
    for _, page in walk(office, "/account", "/"):
        for form in lxml_html.fromstring(page.get()).forms:
            path = urlsplit(form.action or "/search").path
            endpoint, _ = office.app.url_map.bind("localhost").match(path, form.method)
            forms[endpoint] = form.method, path, dict.fromkeys(form.fields, "") | dict(form.form_values())
    assert len(forms) > 15
    for endpoint, (method, path, fields) in sorted(forms.items(), key=lambda entry: "remove" in entry[0]):
        for name, value in product(fields.keys() - {"form_token"}, ODD_VALUES):
            sent = {"data" if method == "POST" else "query_string": fields | {name: value}}
            assert office.client.open(path, method=method, **sent).status_code < 500, (endpoint, name, value[:30])


TEXTS = st.text("<>&\"'aA…食品安全ＡＢ臺灣ﬁ。")


@given(TEXTS, st.lists(TEXTS, max_size=3))
def test_marking_words_keeps_the_text(text, words):
    tree = lxml_html.fragment_fromstring(str(marked(text, words)), create_parent="p")
    assert tree.text_content() == text and {child.tag for child in tree} <= {"mark"}


@given(TEXTS, TEXTS)
def test_only_different_texts_show_changes(before, after):
    assert bool(changes(before, after)) == (before != after)
