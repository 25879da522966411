import threading
from datetime import date, timedelta
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from io import BytesIO
from zipfile import ZipFile

import docx
import pytest
from lxml import etree
from python_calamine import CalamineWorkbook

from opinion.analysis.editing import merge_events
from opinion.delivery.charts import Chart, add_chart
from opinion.delivery.drafts import Draft, Pick, candidates, get_draft, headlines, list_drafts, new_draft, save_draft
from opinion.delivery.pasting import add_article
from opinion.delivery.report import report_filename, write_report
from opinion.model import OpinionError
from opinion.store.schema.delivery import DRAFTS
from opinion.store.topic_edits import add_sources
from opinion.topics.source import Source
from tests.delivery.desk import HOSTILE, POISONING, TOPIC


def draft_of(desk, kind="daily", **options):
    return new_draft(desk.store, TOPIC, kind, desk.now, **options)


def opened(desk, draft):
    return docx.Document(BytesIO(write_report(desk.store, desk.config, draft, desk.now)))


def texts(document, style=None):
    return [paragraph.text for paragraph in document.paragraphs if style in (None, paragraph.style.name)]


def charts(document):
    return [relation.target_part for relation in document.part.rels.values() if relation.reltype.endswith("/chart")]


def charted(chart):
    workbook = chart.rels[etree.fromstring(chart.blob)[-1].values()[0]].target_part.blob
    return CalamineWorkbook.from_filelike(BytesIO(workbook)).get_sheet_by_index(0, load_merged_cells=False).to_python()


def test_every_statement_links_to_its_source(backend, desk):
    desk.publish(*POISONING)
    desk.publish(*POISONING, site="copy.example.net")
    desk.publish("没有网址的导入文档", url=None)
    document = opened(desk, draft_of(desk))
    statements = [each for each in document.paragraphs if each.style.name in ("Normal", "List Bullet") and each.text]
    links = {each.text: each.hyperlinks[0].url for each in statements}
    assert any("3 篇文档，合并转载后为 2 篇报道" in text for text in links)
    assert next(url for text, url in links.items() if "42人住院" in text).endswith(".html")
    assert any("/documents/" in url for url in links.values())


def test_charts_are_words_own_and_carry_their_data(desk):
    desk.publish(*POISONING)
    desk.publish("前天的报道", published=desk.now - timedelta(days=2))
    volume = charts(opened(desk, draft_of(desk, "weekly", language="en")))[0]
    assert volume.blob.count(b'<c:delete val="0"/>') == 2  # Else Word may hide both axes.
    assert [(row[0], sum(row[1:])) for row in charted(volume)[-3:]] == [("05-30", 1), ("05-31", 0), ("06-01", 1)]


def test_no_chart_label_becomes_a_formula():
    document = docx.Document()
    add_chart(document, Chart("Sites", ["=1+1", "{=1+1}", "<b>\0"], {"=2+2": [1, 2, 3]}, horizontal=True))
    (chart,) = charts(document)
    assert "=1+1" in etree.fromstring(chart.blob).itertext()
    assert b"<f>" not in ZipFile(BytesIO(chart.rels["rId1"].target_part.blob)).read("xl/worksheets/sheet1.xml")


def test_the_analysts_order_and_notes_last_through_a_merge(backend, desk):
    for title in ("甲事", "乙事", "丙事", "丁事"):
        desk.publish(title)
    draft = draft_of(desk)
    keys = {title: key for key, title in headlines(desk.store, draft.picks).items()}
    draft.picks = [Pick("event", keys[title], f"{title}的批注") for title in ("丙事", "甲事", "乙事")]
    draft.title, draft.introduction = "值班专报", "第一段\n第二段"
    save_draft(desk.store, draft, desk.now)
    assert list_drafts(desk.store, TOPIC) == [get_draft(desk.store, draft.key)] == [draft]
    assert candidates(desk.store, draft) == [Pick("event", keys["丁事"])]
    assert texts(opened(desk, draft), "Heading 2") == ["1. 丙事", "2. 甲事", "3. 乙事"]

    merge_events(desk.store, desk.topic, [keys["甲事"], keys["乙事"]], desk.now)
    draft.picks.append(Pick("document", "expired"))
    document = opened(desk, draft)
    assert len(texts(document, "Heading 2")) == 2
    assert texts(document, "Note") == ["研判：丙事的批注", "研判：甲事的批注", "乙事的批注"]
    assert {"值班专报", "第一段", "第二段"} <= set(texts(document)) and "1 项" in texts(document)[-1]


def test_an_empty_period_says_so(desk):
    desk.publish(*POISONING)
    document = opened(desk, draft_of(desk, day=date(2026, 5, 31), language="en"))
    assert any(text.startswith("No document was collected") for text in texts(document))
    assert not texts(document, "Heading 2") and not charts(document)


@pytest.mark.parametrize(
    ("first_day", "columns"),
    [(date(2026, 4, 1), ("04-22", "06-01")), (date(2026, 1, 1), ("2026-04", "2026-06")), (date(2020, 1, 1), ("2026",))],
)
def test_a_long_period_is_led_by_its_largest_event_and_not_its_latest(backend, desk, first_day, columns):
    for site in ("a.example.org", "b.example.org", "c.example.org"):
        desk.publish(*POISONING, site=site, published=desk.now - timedelta(days=40))
    desk.publish("今天的小事")
    document = opened(desk, draft_of(desk, "period", first_day=first_day))
    assert texts(document, "Heading 2") == [f"1. {POISONING[0]}", "2. 今天的小事"]
    assert texts(document, "Facts")[0].startswith(f"{first_day} 至 2026-06-01")
    totals = {row[0]: sum(row[1:]) for row in charted(charts(document)[0])[1:]}
    assert tuple(name for name, total in totals.items() if total) == columns and sum(totals.values()) == 4


def test_documents_that_await_analysis_are_not_passed_off_as_a_quiet_day(desk):
    desk.publish(*POISONING, analysed=False)
    assert "1 document of the period awaits analysis" in texts(opened(desk, draft_of(desk, language="en")))[3]


def test_a_report_saved_without_a_first_day_still_opens(desk):
    row = {"key": "k", "topic": TOPIC, "kind": "weekly", "day": "2026-06-01", "event": None, "language": "en"}
    desk.store.put(DRAFTS, [row | {"title": "", "introduction": "", "picks": [], "saved": 0}])
    assert texts(opened(desk, get_draft(desk.store, "k")), "Facts")[0].startswith("2026-05-26 to 2026-06-01")


def test_file_names_tell_chinese_topics_and_events_apart():
    assert report_filename(Draft("k", "电动车", "event", "2026-06-01", "0a1b")) == "电动车-0a1b-2026-06-01.docx"


def test_hostile_text_stays_text_in_an_event_report(desk):
    desk.publish(HOSTILE, HOSTILE + POISONING[1], url="file:///report.docx")
    draft = draft_of(desk, "event", event=draft_of(desk).picks[0].key)
    draft.title = draft.picks[0].note = HOSTILE
    document = opened(desk, draft)
    assert "<b>粗</b><@all>" in texts(document, "Title")[0]
    targets = [relation.target_ref for relation in document.part.rels.values() if relation.is_external]
    assert targets and all(target.startswith("http://127.0.0.1:8000/") for target in targets)


@pytest.mark.parametrize(
    ("kind", "options", "cause"),
    [
        ("monthly", {}, "kind of report"),
        ("event", {"event": "x"}, "no event"),
        ("daily", {"day": date.min}, "1990"),
        ("period", {"first_day": date(2026, 6, 2)}, "no later than"),
    ],
)
def test_a_report_that_cannot_be_written_says_why(desk, kind, options, cause):
    with pytest.raises(OpinionError, match=cause):
        draft_of(desk, kind, **options)


def test_a_missed_article_is_pasted_in_under_the_crawlers_address_rule(desk, tmp_path):
    page = f"<meta charset=utf-8><title>{POISONING[0]}</title><h1>{POISONING[0]}</h1><p>{POISONING[1] * 3}</p>"
    (tmp_path / "missed.html").write_text(page, encoding="utf-8")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        url, draft = f"http://127.0.0.1:{site.server_port}/missed.html", draft_of(desk)
        with pytest.raises(OpinionError, match="private"):
            add_article(desk.store, desk.config, draft, url, desk.now)
        add_sources(desk.store, TOPIC, desk.config, [Source(url=url.removesuffix("missed.html"))])
        for _ in range(2):
            add_article(desk.store, desk.config, draft, url, desk.now)
        site.shutdown()
    document = opened(desk, get_draft(desk.store, draft.key))
    assert texts(document, "Heading 2") == [f"1. {POISONING[0]}"]
    assert url in [link.url for paragraph in document.paragraphs for link in paragraph.hyperlinks]
