import random
from datetime import timedelta

import pytest

from opinion.model import OpinionError
from opinion.store import search as searching
from opinion.store import text_index
from opinion.store.base import Range
from opinion.store.phrases import Phrases
from opinion.store.queries import parse_query
from opinion.store.rows import document_key
from opinion.store.schema.documents import DOCUMENTS, POSTINGS, SEGMENTS
from opinion.store.search import Filters, matching, search
from opinion.store.snippets import highlight, snippet
from opinion.store.text_lookup import Candidates
from tests.store.samples import NOW, TOPIC, document, prose, save

TEXTS = {
    "milk": "奶粉中检出三聚氰胺，ＰＭ2.5无关。",
    "rice": "大米鎘超標。Rice recalls spread as the sea-level rises.",
    "price": "三聚磷酸钠与氰胺。The price of level sea salt.",
}


def found(store, query, **filters):
    return [row["id"] for row in search(store, TOPIC, query, Filters(**filters), limit=1000).rows]


@pytest.mark.parametrize("others", [0, text_index.BACKLOG], ids=["backlog", "indexed"])
def test_words_and_phrases(backend, store, others):
    save(store, *map(document, TEXTS, TEXTS.values()), *(document(str(number)) for number in range(others)))
    save(store, document("elsewhere", TEXTS["milk"], topic="other"))
    assert store.count(SEGMENTS) == bool(others)
    wanted = {
        "三聚氰胺": {"milk"},
        "三聚 氰胺": {"milk", "price"},
        "氰胺 -奶粉": {"price"},
        '"三聚 氰胺"': {"milk"},
        "镉": {"rice"},
        "超标 OR 奶粉": {"rice", "milk"},
        "pm2.5无关": {"milk"},
        "RICE": {"rice"},
        "recall": {"rice"},
        "sea level": {"rice", "price"},
        "“sea level”": {"rice"},
        "粉中检出三聚氰胺,pm": set(),
        "a.* ( [ \\ $where": set(),
    }
    assert {query: set(found(store, query)) for query in wanted} == wanted


def test_the_index_agrees_with_reading_everything(backend, store, monkeypatch):
    """Small segments are made and merged, and texts change, while documents arrive out of order."""
    monkeypatch.setattr(text_index, "BACKLOG", 4)
    monkeypatch.setattr(text_index, "FULL", 32)
    monkeypatch.setattr(searching, "_FEW", 30)
    rng, ages = random.Random(1), random.Random(2).sample(range(1, 999), 150)
    for _ in range(60):
        numbers = rng.sample(range(150), rng.randint(1, 5))
        texts = ["".join(rng.choices("甲乙丙丁戊", k=6)) for _ in numbers]
        save(
            store,
            *(document(n, t, hours_ago=ages[n], site="ab"[n % 9 > 0]) for n, t in zip(numbers, texts, strict=True)),
        )
    rows = list(store.find(DOCUMENTS, order=["-time"]))
    store.update(DOCUMENTS, {row["key"]: {"rank": row["time"] / 1e6 + row["id"] % 10 / 11} for row in rows})
    store.update(DOCUMENTS, {row["key"]: {"places": ["北京市"]} for row in rows if row["id"] % 4 == 0})
    best = [row["id"] for row in store.find(DOCUMENTS, order=["-rank"])]
    assert 3 < store.count(SEGMENTS) < 20
    since, until = NOW - timedelta(hours=600), NOW - timedelta(hours=200)
    for phrase in ("甲", "乙丙", "丁戊甲", "己"):
        wanted = [row for row in rows if phrase in row["body"]]
        ids = [row["id"] for row in wanted]
        assert found(store, phrase) == ids
        assert found(store, phrase, order="rank") == [id for id in best if id in ids]
        assert found(store, phrase, order="rank", until=until) == [id for id in best if id in ids and ages[id] > 200]
        assert found(store, phrase, site="a") == [row["id"] for row in wanted if row["site"] == "a"]
        assert found(store, phrase, site="b") == [row["id"] for row in wanted if row["site"] == "b"]
        assert found(store, phrase, place="北京市", order="rank") == [id for id in best if id in ids and id % 4 == 0]
        assert found(store, phrase, since=since, until=until) == [id for id in ids if 200 < ages[id] <= 600]
        page = search(store, TOPIC, phrase, skip=3, limit=4)
        assert ([row["id"] for row in page.rows], page.more) == (ids[3:7], len(ids) > 7)
    store.update(DOCUMENTS, {row["key"]: {"hidden": True} for row in rows[::10]})
    assert found(store, "甲", hidden=True) == [row["id"] for row in rows[::10] if "甲" in row["body"]]


def test_a_rare_word_best_first(store):
    texts = {number: f"{number}号{'奶粉' * (number % 6 == 0)}" for number in range(1500)}
    save(store, *(document(number, text, hours_ago=number) for number, text in texts.items()))
    ranks = {number: (number * 37 % 100 - number) / 100.5 for number in texts}
    store.update(DOCUMENTS, {row["key"]: {"rank": ranks[row["id"]]} for row in store.find(DOCUMENTS)})
    assert [ranks[id] for id in found(store, "奶粉", order="rank")] == sorted(ranks[n] for n in range(0, 1500, 6))[::-1]


def test_a_search_that_reads_in_vain_says_how_far_it_got(store):
    save(store, *(document(age, "乙，甲" if age < 90 else "甲，乙", hours_ago=age) for age in range(91)))
    first = search(store, TOPIC, '"甲，乙"', patience=30)
    assert (first.rows, first.more) == ([], False)
    assert NOW - timedelta(hours=90) < first.reached < NOW - timedelta(hours=29)
    rest = search(store, TOPIC, '"甲，乙"', Filters(until=first.reached), patience=30)
    assert ([row["id"] for row in rest.rows], rest.reached) == ([90], None)


def test_a_large_batch_is_indexed_as_it_arrives(store):
    save(store, *(document(str(number), f"第{number}号") for number in range(text_index.FULL // 2)))
    assert (store.count(SEGMENTS), store.count(DOCUMENTS, {"indexed": False})) == (1, 0)
    assert found(store, "第777号") == ["777"]


def test_a_text_that_changes_while_it_is_indexed_is_indexed_again(store, monkeypatch):
    def write_and_change(*arguments):
        monkeypatch.setattr(text_index, "_write_segments", write)
        write(*arguments)
        store.update(DOCUMENTS, {document_key(document("0")): {"body": "奶粉", "digest": "new"}})

    write = text_index._write_segments
    monkeypatch.setattr(text_index, "_write_segments", write_and_change)
    save(store, *(document(str(number)) for number in range(text_index.BACKLOG)))
    assert found(store, "奶粉") == ["0"]


def test_a_segment_that_is_being_replaced_loses_no_result(store):
    save(store, *(document(str(number)) for number in range(text_index.BACKLOG)), document("milk", TEXTS["milk"]))
    store.delete(POSTINGS, {})
    assert found(store, "奶粉") == ["milk"]


def test_segments_that_are_merged_during_a_search_lose_no_result(store):
    for start in (0, 100):
        save(store, *(document(start + number, f"奶粉{start + number}") for number in range(text_index.BACKLOG)))
    candidates = Candidates(store, TOPIC, ["奶粉"], Range())
    text_index.rebuild(store, TOPIC, [segment["key"] for segment in store.find(SEGMENTS)])
    assert store.count(SEGMENTS) == 1
    assert candidates.estimate() == len(set(candidates.newest_first())) == 2 * text_index.BACKLOG


def test_reprints_fold_under_their_lead(backend, store):
    text = [*prose(1), "奶粉召回。"]
    save(store, document("first", text, hours_ago=9, site="a"), document("copy", [*text, "转载。"], site="b"))
    for query, filters, id in [
        ("", {}, "first"),
        ("奶粉", {}, "first"),
        ("转载", {}, "copy"),
        ("", {"site": "b"}, "copy"),
    ]:
        assert [(row["id"], row["copies"]) for row in search(store, TOPIC, query, Filters(**filters)).rows] == [(id, 2)]
    assert [row["id"] for row in matching(store, TOPIC, "奶粉")] == ["copy", "first"]


def test_queries():
    assert parse_query('Ａ "b c" -d -"e f" g OR h｜i，j NOT k') == Phrases(
        ["a", "b c", "g|h|i", "j"], ["d", "e f", "k"]
    )
    assert parse_query('OR "" - | ') == Phrases(["or"], [])
    with pytest.raises(OpinionError, match="longer than"):
        parse_query("长" * 501)


def test_highlights_keep_the_text_as_written():
    assert highlight("㈱大米鎘超標…ＲＩＣＥ", ["镉超标", "超标", "rice"]) == [
        ("㈱大米", False),
        ("鎘超標", True),
        ("…", False),
        ("ＲＩＣＥ", True),
    ]
    pieces = snippet("前" * 50 + "奶粉" + "后" * 50, ["奶粉"], width=12)
    assert pieces == [("…", False), ("前前前", False), ("奶粉", True), ("后" * 7, False), ("…", False)]


def test_the_command(store, opinion):
    save(store, *(document(id, text, title=f"\x1b[2J{id}", hours_ago=48) for id, text in TEXTS.items()))
    shown = opinion("search", "--topic", TOPIC, "sea level", "--until", "2026-05-30").stdout
    assert "[2Jrice" in shown
    assert "price" not in shown
    assert "\x1b" not in shown
    assert "No stored story" in opinion("search", "--topic", TOPIC, "奶粉", "--not", "三聚氰胺").stdout
    assert "no_such_topic" in opinion("search", "--topic", "no_such_topic", check=False).stderr
