"""Stories in the store."""

from concurrent.futures import ThreadPoolExecutor
from itertools import permutations
from threading import Barrier

import pytest

from opinion.store import open_store, reprints
from opinion.store.rows import document_key
from opinion.store.schema.documents import DOCUMENTS, FINGERPRINTS, PAIRS
from opinion.store.stories import count_stored, resolve_story, set_hidden, story_copies
from opinion.stories.proposing import MOST_HOLDERS
from tests.store.samples import TOPIC, document, prose, rows_by_id, save, stories
from tests.stories.test_confirmation import FACTS, NOTICE

pytestmark = pytest.mark.usefixtures("backend")
TEXT = prose("story")


def halves_and_whole(topic="t"):
    """The two parts are copies of the whole, but not of each other."""
    parts = {"start": (TEXT[:7], 2), "end": (TEXT[5:], 3), "whole": (TEXT, 1)}
    return [document(id, body, hours_ago=age, topic=topic) for id, (body, age) in parts.items()]


def test_every_order_of_arrival_gives_the_same_story(store):
    for number, order in enumerate(permutations(range(3))):
        documents = halves_and_whole(f"topic{number}")
        for place in order:
            save(store, documents[place])
        rows = store.find(DOCUMENTS, {"topic": f"topic{number}"}, order=["time"])
        earliest = document_key(documents[1])
        assert [(row["id"], row["story"], row["lead"], row["copies"]) for row in rows] == [
            ("end", earliest, True, 3),
            ("start", earliest, False, 1),
            ("whole", earliest, False, 1),
        ]


def test_an_old_id_stays_as_an_alias(store):
    start, end, whole = halves_and_whole()
    save(store, start, end)
    assert start.story != end.story
    save(store, whole)
    assert resolve_story(store, start.story) == resolve_story(store, end.story) == whole.story
    assert [row["key"] for row in story_copies(store, start.story)] == list(map(document_key, (end, start, whole)))


def test_workers_that_meet_copies_at_once_make_one_story(store, config):
    together = Barrier(3)

    def work(worker):
        with open_store(config) as own:
            for story in range(10):
                copy = document(f"{story}-{worker}", prose(story), hours_ago=worker)
                together.wait(60)
                save(own, copy)

    with ThreadPoolExecutor(3) as workers:
        list(workers.map(work, range(3)))
    assert stories(store) == [[f"{story}-{worker}" for worker in range(3)] for story in range(10)]
    assert [row["copies"] for row in store.find(DOCUMENTS, {"lead": True})] == [3] * 10


def test_a_save_that_was_cut_short_is_finished_by_the_next(store, monkeypatch):
    save(store, document("a", TEXT))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(reprints, "settle", lambda *_: 1 / 0)
        save(store, document("b", TEXT, hours_ago=5))
    save(store, document("b", TEXT, hours_ago=5))
    assert stories(store) == [["a", "b"]]


def test_a_story_of_many_copies_keeps_its_index_short(store):
    for start in range(0, 60, 20):
        save(store, *(document(str(number), TEXT) for number in range(start, start + 20)))
    assert len(stories(store)) == 1
    assert sum(bool(row["prints"]) for row in store.find(FINGERPRINTS)) == MOST_HOLDERS


def test_a_reprint_is_found_among_many_notices_on_its_template(store):
    notices = [NOTICE.format(**FACTS | {"count": 100 + number}) for number in range(40)]
    save(store, *(document(f"{number:02}", text) for number, text in enumerate(notices)))
    save(store, document("copy", notices[-1].rpartition("\n")[0]))
    assert [ids for ids in stories(store) if len(ids) > 1] == [["39", "copy"]]


def test_empty_bodies_form_no_story(store):
    save(store, document("a", "", title="图"), document("b", "", title="图"))
    assert stories(store) == [["a"], ["b"]]


def test_a_page_that_becomes_another_text_leaves_its_story(store):
    save(store, document("a", TEXT, hours_ago=9), document("b", TEXT), document("c", TEXT))
    save(store, document("a", prose("other"), hours_ago=9))
    assert stories(store) == [["a"], ["b", "c"]]
    assert sorted(row["copies"] for row in store.find(DOCUMENTS, {"lead": True})) == [1, 2]


def test_a_corrected_article_keeps_its_reprints(store):
    save(store, document("a", NOTICE.format(**FACTS), hours_ago=9), document("b", NOTICE.format(**FACTS)))
    save(store, document("a", NOTICE.format(**FACTS | {"count": "321"}), hours_ago=9))
    assert list(reprints.dedup(store, TOPIC)) == [2]
    assert stories(store) == [["a", "b"]]
    save(store, document("b", NOTICE.format(**FACTS), hours_ago=99))
    assert rows_by_id(store)["b"]["lead"]


def test_a_dedup_that_finds_nothing_new_writes_nothing(store, monkeypatch):
    save(store, *halves_and_whole(TOPIC), document("other"))
    list(reprints.dedup(store, TOPIC))
    written = []
    for method in ("add", "put", "update", "delete"):
        monkeypatch.setattr(store, method, lambda _, rows: written.extend(rows) or [])
    assert (list(reprints.dedup(store, TOPIC)), written) == ([4], [])


def test_a_hidden_copy_neither_leads_nor_counts(store):
    save(store, first := document("a", TEXT, hours_ago=9), document("b", TEXT))
    set_hidden(store, {document_key(first): True})
    rows = rows_by_id(store)
    assert (rows["a"]["lead"], rows["b"]["lead"], rows["b"]["copies"]) == (False, True, 1)
    save(store, document("c", TEXT), document("d"), document("elsewhere", topic="other"))
    assert count_stored(store, TOPIC) == (3, 2)


def test_dedup_merges_what_was_missed_and_splits_what_was_wrong(store, opinion, monkeypatch):
    unprinted = document("b", TEXT)
    unprinted.fingerprints = []
    save(store, document("a", TEXT), unprinted)
    with monkeypatch.context() as patch:
        patch.setattr(reprints, "are_copies", lambda *_: True)
        save(store, *(document(id, NOTICE.format(**FACTS | {"count": id})) for id in ("1", "2")))
    assert stories(store) == [["1", "2"], ["a"], ["b"]]
    assert "4 documents in 3 stories" in opinion("dedup").stdout
    assert stories(store) == [["1"], ["2"], ["a", "b"]]
    assert store.count(PAIRS) == 1
