from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from opinion.model import Reply
from opinion.store.documents import Outcome, mark_withdrawn, revisions
from opinion.store.rows import document_from_row, document_key, url_key
from opinion.store.schema.documents import DOCUMENTS
from tests.store.samples import NOW, TOPIC, document, rows_by_id, save

pytestmark = pytest.mark.usefixtures("backend")
URL = "https://news.example.org/a.html"


def test_a_document_survives_the_store(store):
    saved = document("a", url=URL, title="标题", replies=[Reply("好", NOW)], terms={"PM2.5": 1.0}, likes=3)
    save(store, saved)
    assert document_from_row(store.get(DOCUMENTS, document_key(saved))) == replace(saved, fingerprints=[])


def test_identity_is_the_id_then_the_address_then_the_text(store):
    assert save(
        store,
        document(None, "甲", url=URL),
        document(None, "甲", url="http://news.example.org/a.html?utm_source=x"),
        document("id", "甲", url=URL),
        document(None, "甲"),
        document(None, "甲"),
        document(None, "甲", hours_ago=50),
        document(None, "甲", topic="other"),
    ) == ["new", "same", "new", "new", "same", "new", "new"]
    assert store.get(DOCUMENTS, url_key(TOPIC, URL))["url"] == URL


def test_a_changed_text_keeps_the_earlier_one_and_the_analysis(store):
    save(store, first := document("a", "旧文"))
    key = document_key(first)
    store.update(DOCUMENTS, {key: {"event": "e1", "pending": False}})
    assert save(store, document("a", "新文", first_seen=NOW + timedelta(days=1))) == [Outcome.CHANGED]
    row = store.get(DOCUMENTS, key)
    assert (row["body"], row["event"], row["pending"], row["first_seen"]) == ("新文", "e1", True, NOW.timestamp())
    assert [revision["body"] for revision in revisions(store, key)] == ["旧文"]


def test_a_page_that_always_changes_keeps_its_first_text_and_its_latest(store):
    save(store, *(document("a", f"第{n}版", first_seen=NOW + timedelta(hours=n)) for n in range(30)))
    kept = [revision["body"] for revision in revisions(store, document_key(document("a")))]
    assert kept == [f"第{n}版" for n in (*range(28, 9, -1), 0)]


def test_newer_counts_replace_older_but_unknown_ones_do_not(store):
    assert save(store, document("a", likes=5), document("a", likes=9), document("a")) == ["new", "updated", "same"]
    assert rows_by_id(store)["a"]["likes"] == 9


def test_a_date_is_never_invented_and_one_in_the_future_heads_no_list(store):
    save(store, document("undated", published=None), document("future", hours_ago=-999))
    rows = rows_by_id(store)
    assert rows["undated"]["published"] is None
    assert rows["undated"]["time"] == rows["future"]["time"] == NOW.timestamp()
    save(store, document("undated", hours_ago=48))
    assert rows_by_id(store)["undated"]["day"] == "2026-05-30"


def test_a_withdrawn_page_keeps_its_text_and_may_come_back(store):
    save(store, document(None, "正文", url=URL))
    assert [mark_withdrawn(store, TOPIC, URL, NOW) for _ in range(2)] == [True, False]
    row = rows_by_id(store)[None]
    assert (row["withdrawn"], row["body"]) == (NOW.timestamp(), "正文")
    save(store, document(None, "正文", url=URL))
    assert rows_by_id(store)[None]["withdrawn"] is None


def test_whatever_a_spider_adds_is_stored_as_plain_values(store):
    extra = {"when": NOW, 7: {2**70, }, "phone": "13800138000", "nul\0": ("\ud83d",)}  # fmt: skip
    save(store, document("a", "断\ud83d字", extra=extra))
    row = rows_by_id(store)["a"]
    assert datetime.fromisoformat(row["extra"].pop("when")) == NOW
    assert (row["body"], row["extra"]) == ("断?字", {"7": [str(2**70)], "phone": "138********", "nul": ["?"]})
