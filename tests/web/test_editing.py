import io

import docx
import pytest

from opinion.analysis.events import get_event
from opinion.demo.web import DemoWeb
from opinion.model import wall_clock
from opinion.store.proposals import open_proposals
from opinion.store.rules import find_rule
from opinion.store.topics import current_topic, enabled_topics
from tests.web.office import TOPIC, text_of


def error_on(page):
    return text_of(page.css("[role=alert]"))[0]


def test_a_mark_hides_a_document_and_can_be_reversed(office):
    row = office.document("大米镉")
    page = office.submit(f"/documents/{row['key']}/mark", relevant="no")
    assert text_of(page.css("[aria-pressed=true]")) == ["Not relevant"]
    assert office.headlines(q="大米镉") == [] and office.headlines(hidden=1) == [row["title"]]
    assert row["title"] not in office.headlines("/", days=30)
    office.submit(f"/documents/{row['key']}/mark", relevant="yes")
    assert row["title"] in office.headlines("/", days=30)
    assert office.headlines(q="大米镉") == [row["title"]]


def test_events_are_merged_split_and_dismissed(office):
    school, rice = office.document("47名学生"), office.document("大米镉")
    office.submit(f"/events/{school['event']}/merge", other=rice["event"])
    merged = get_event(office.store, rice["event"], wall_clock()).id
    assert merged == get_event(office.store, school["event"], wall_clock()).id
    assert "Tick the stories" in error_on(office.submit(f"/events/{merged}/split", 400))
    assert text_of(office.submit(f"/events/{merged}/split", story=rice["story"]).css(".timeline h3")) == [rice["title"]]
    title = office.submit(f"/events/{merged}/dismiss", dismissed="yes").css("h1::text").get()
    assert title not in office.headlines("/") and title in office.headlines("/", dismissed=1)


def test_a_source_is_previewed_added_paused_and_removed(office, web):
    url = web.url("evening", "/health/")

    def saved():
        return [(each.name, each.urgent, each.enabled) for each in office.topic.sources if each.url == url]

    assert len(office.submit("/sources/preview", url=url).css("[name=record][checked]")) == 4
    assert saved() == []
    assert "Choose a different name" in error_on(office.submit("/sources/save", 400, url=url, name="青岚日报 要闻"))
    office.submit("/sources/save", url=url, name="健康/频道", urgent="on")
    assert "already followed" in error_on(office.submit("/sources/save", 400, url=url, name="again"))
    office.submit("/sources/switch", source="健康/频道", enabled="no")
    assert saved() == [("健康/频道", True, False)] and office.headlines("/sources", state="off") == ["健康/频道"]
    office.submit("/sources/remove", source="健康/频道")
    assert saved() == []


def test_ticking_records_corrects_the_rule(office, web):
    url = web.url("evening", "/health/")
    found = office.submit("/sources/preview", url=url).css("[name=record]::attr(value)").getall()
    assert "Tick at least one" in error_on(office.submit("/sources/rule", 400, url=url))
    page = office.submit("/sources/rule", url=url, record=found[:4])
    assert find_rule(office.store, url).by_user
    assert page.css("[name=record][checked]::attr(value)").getall() == found[:4]


@pytest.mark.parametrize("proxied", [True, False])
def test_previews_and_pasted_articles_obey_the_address_rules(office, proxied):
    if not proxied:
        office.restart(http_proxy="", https_proxy="")
    report = office.page("/reports").css("main h3 a::attr(href)").get()
    with DemoWeb(wall_clock()) as private:
        url = f"{private.proxy}/"
        assert "private address" in error_on(office.submit("/sources/preview", url=url))
        assert "private address" in error_on(office.submit("/sources/save", 400, url=url))
        assert "private address" in error_on(
            office.submit(report, 400, title="", introduction="", language="zh", url=url)
        )
        assert private.requests == []
    page = office.submit("/sources/preview", 400, url="file:///news.html")
    assert "not a web address" in error_on(page) and page.css("[name=url]::attr(value)").get() == "file:///news.html"


def test_keywords_and_the_watchlist(office):
    office.submit("/topic/keywords", alternative="食品安全，冷链\n food recall", required="", excluded="宠物")
    keywords = office.topic.keywords
    assert (set(keywords.alternative), keywords.excluded) == ({"食品安全", "冷链", "food recall"}, ("宠物",))
    office.submit("/topic/watch", name="稻香湾米业", aliases="稻香湾, DXW", exclusions="")
    assert office.topic.judge("稻香湾被立案", "").watched == ("稻香湾米业",)
    assert office.page("/topic", watch="稻香湾米业").css("[name=aliases]::attr(value)").get() == "稻香湾, DXW"
    office.submit("/topic/watch", name="稻香湾米业", remove="yes")
    assert not office.topic.judge("稻香湾被立案", "").watched


def test_proposed_terms_are_screened(office):
    first, second = office.page("/topic").css("[name=accept]::attr(value)").getall()[:2]
    office.submit("/topic/proposals", accept=first)
    office.submit("/topic/proposals", reject=second)
    assert first in office.topic.ontology.terms and second not in office.topic.ontology.terms
    assert not {first, second} & {proposal.term for proposal in open_proposals(office.store, TOPIC)}


def test_the_ontology_is_browsed_and_searched(empty_office):
    parent = empty_office.topic.ontology.terms["三聚氰胺"].parent
    assert "三聚氰胺" in text_of(empty_office.page("/topic/ontology", topic=TOPIC, **{"class": parent}).css("table"))[0]
    assert "三聚氰胺" in text_of(empty_office.page("/topic/ontology", topic=TOPIC, q="MELAMINE").css("table"))[0]


def test_a_topic_is_created(empty_office):
    fields = {"title": "电池安全", "keywords": "电池自燃，热失控"}
    refused = empty_office.submit("/topic/new", 400, name="../up", **fields)
    assert "cannot name a topic" in error_on(refused) and text_of(refused.css("textarea")) == [fields["keywords"]]
    assert text_of(empty_office.submit("/topic/new", name="batteries", **fields).css(".menu summary")) == ["电池安全"]
    assert current_topic(empty_office.store, "batteries", empty_office.config).judge("电池自燃源于热失控", "").relevant
    assert enabled_topics(empty_office.store, empty_office.config) == ["batteries"]


def test_a_report_is_picked_ordered_annotated_and_downloaded(office, web):
    page = office.submit("/reports", kind="weekly", language="en")
    address = page.css("main form::attr(action)").get()
    first, second, third = (name.removeprefix("note:") for name in page.css("li textarea::attr(name)").getall()[:3])
    titles = text_of(page.css("ol h3"))
    form = {"title": "Week in review", "introduction": "For the director.", "language": "en"}
    office.submit(address, **form, action=f"down:{first}", **{f"note:{first}": "Follow up on Friday."})
    assert text_of(office.submit(address, **form, action=f"drop:{third}").css("ol h3"))[:3] == [
        titles[1],
        titles[0],
        titles[3],
    ]
    office.submit(address, **form, action=f"up:{second}")
    office.submit(address, **form, action=f"add:{third}")
    missed = next(article for article in web.articles if article.channel == "unlisted")
    page = office.submit(address, **form, action="paste", url=web.url(missed.site, missed.path))
    expected = [titles[1], titles[0], *titles[3:], titles[2], missed.title]
    assert text_of(page.css("ol h3")) == expected

    paragraphs = docx.Document(io.BytesIO(office.send(address, **form, action="download").data)).paragraphs
    assert [each.text.partition(". ")[2] for each in paragraphs if each.style.name == "Heading 2"] == expected
    text = "\n".join(each.text for each in paragraphs)
    assert all(typed in text for typed in ("Week in review", "For the director.", "Follow up on Friday."))
    office.submit(address.replace("?", "/remove?"))
    assert "Week in review" not in office.headlines("/reports")


def test_a_topic_is_created_from_an_uploaded_table(empty_office):
    def upload(content, status):
        terms = (io.BytesIO(content), "电池词表.CSV")
        return empty_office.submit("/topic/new", status, name="batteries", keywords="", terms=terms)

    assert "电池词表.CSV" in error_on(upload("术语,权重\n热失控,很高\n".encode(), 400))
    assert "A file may have 5 MB" in error_on(upload(b" " * 6_000_000, 413))
    upload("术语,同义词\n热失控,电池自燃\n".encode("gbk"), 200)
    assert current_topic(empty_office.store, "batteries", empty_office.config).labels_of("热失控") == (
        "热失控",
        "电池自燃",
    )
