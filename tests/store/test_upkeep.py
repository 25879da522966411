"""Backup, restore, retention and rescoring."""

import json
import os
import zipfile
from contextlib import closing
from datetime import timedelta

import pytest

from opinion.config import load_config
from opinion.frontier import open_frontier
from opinion.ingest import ingest
from opinion.model import OpinionError
from opinion.store import open_store
from opinion.store.backup import check_backup, saved_tables, write_backup
from opinion.store.rescoring import rescore
from opinion.store.retention import expire
from opinion.store.schema import all_tables
from opinion.store.schema.documents import FINGERPRINTS, PAIRS, POSTINGS, REVISIONS, SEGMENTS
from opinion.store.search import search
from opinion.store.topic_edits import set_keywords
from opinion.store.topics import current_topic
from tests.store.samples import NOW, TOPIC, document, prose, rows_by_id, save, stories


def contents(store):
    return {table.name: list(store.find(table, order=["key"])) for table in saved_tables()}


def test_a_store_moves_to_mongodb_and_back_whole(store, opinion, mongo_uri, tmp_path):
    save(store, *(document(str(number), prose(number // 2)) for number in range(70)), document("0", "奶粉"))
    for table in saved_tables():
        if not store.count(table):
            store.put(table, [{"key": "sample", "list": [1.5, None]} | dict.fromkeys(table.bulky, b"\xff")])
    places = {"MONGO_URI": mongo_uri, "OPINION_HOME": str(tmp_path / "b")}, {"OPINION_HOME": str(tmp_path / "c")}
    source = {}
    for place in places:
        opinion("backup", tmp_path / "备份.zip", env=os.environ | source)
        assert "Restored 70 documents" in opinion("restore", tmp_path / "备份.zip", env=os.environ | place).stdout
        with open_store(load_config(place)) as moved:
            assert [row["id"] for row in search(moved, TOPIC, "奶粉").rows] == ["0"]
            wanted = contents(store)
            wanted["documents"] = [row | {"indexed": True} for row in wanted["documents"]]
            assert contents(moved) == wanted
        source = place


def test_restore_deletes_nothing_unasked_or_for_a_damaged_file(store, opinion, tmp_path):
    save(store, document("kept"))
    opinion("backup", tmp_path)
    (backup,) = tmp_path.glob("opinion-*.zip")
    save(store, document("later"))
    assert "--replace" in opinion("restore", backup, check=False).stderr
    (tmp_path / "cut.zip").write_bytes(backup.read_bytes()[:-50])
    assert "not a whole file" in opinion("restore", tmp_path / "cut.zip", "--replace", check=False).stderr
    assert stories(store) == [["kept"], ["later"]]
    opinion("restore", backup, "--replace")
    assert stories(store) == [["kept"]]


@pytest.mark.parametrize("own", [True, False])
def test_restore_empties_only_its_own_shared_frontier(store, opinion, redis_url, tmp_path, own):
    opinion("backup", tmp_path / "backup.zip")
    with closing(open_frontier(load_config({"REDIS_URL": redis_url}))) as frontier:
        frontier.hold("store", store.identity if own else "another", None)
        opinion("restore", tmp_path / "backup.zip", env=os.environ | {"REDIS_URL": redis_url})
        assert frontier.hold("store", "a third", None) == own


def test_a_backup_with_a_bad_byte_is_refused(store, tmp_path):
    save(store, document("a"))
    with (path := tmp_path / "backup.zip").open("wb") as file:
        write_backup(store, file)
    whole = path.read_bytes()
    entry = whole.rindex(b"PK\x01\x02")  # In the archive's directory: its version, its flags and its compression.
    for place in whole.index(b"documents.jsonl") + 200, entry + 6, entry + 8, entry + 10:
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :])
        with pytest.raises(OpinionError, match="another copy"):
            check_backup(path)


@pytest.mark.parametrize("manifest", [{"format": 999, "rows": {}}, {"format": 1, "rows": {"unheard_of": 1}}])
def test_a_backup_of_a_later_release_is_refused(tmp_path, manifest):
    with zipfile.ZipFile(tmp_path / "backup.zip", "w") as archive:
        archive.writestr("manifest.json", json.dumps(manifest))
    with pytest.raises(OpinionError, match="Upgrade opinion"):
        check_backup(tmp_path / "backup.zip")


def test_old_stories_go_whole_and_leave_nothing_behind(backend, store, config):
    old = {"first_seen": NOW - timedelta(days=731)}
    save(store, *(document(str(number), prose(number // 2), **old) for number in range(70)))
    save(store, document("69", "改过", **old), document("reprint", prose(0)))
    assert expire(store, load_config({"OPINION_KEEP_DAYS": "0"}), NOW) == {}
    assert expire(store, config, NOW) == {"documents": 68}
    assert stories(store) == [["0", "1", "reprint"]]
    assert [row["copies"] for row in search(store, TOPIC, prose(0)[0]).rows] == [3]
    expire(store, config, NOW + timedelta(days=731))
    assert [store.count(table) for table in (FINGERPRINTS, PAIRS, REVISIONS, SEGMENTS, POSTINGS)] == [0] * 5


def test_tables_keep_rows_as_long_as_they_declare(store, config):
    tables = [table for table in all_tables() if table.kept]
    for table in tables:
        edge = (NOW - timedelta(days=table.kept.days)).timestamp()
        store.put(table, [{"key": "old", table.kept.column: edge - 1}, {"key": "new", table.kept.column: edge}])
        store.put(table, [{"key": "timeless"}])
    assert expire(store, config, NOW) == {table.name: 1 for table in tables} != {}
    assert not any(store.get(table, "old") for table in tables)
    with pytest.raises(OpinionError, match="OPINION_KEEP_DAYS"):
        expire(store, load_config({"OPINION_KEEP_DAYS": "-1"}), NOW)


def test_importing_all_shows_what_was_hidden_as_off_topic_but_not_what_is_excluded(store, config):
    texts = {"off topic": "市场上的足球和大米", "excluded": "猫粮"}
    set_keywords(store, TOPIC, config, excluded=["猫粮"])
    topic = current_topic(store, TOPIC, config)
    save(store, *map(document, texts, texts.values()))
    assert [counts["hidden"] for counts in rescore(store, topic)] == [2]
    ingest(store, topic, map(document, texts, texts.values()), NOW, keep_all=True)
    assert [row["id"] for row in search(store, TOPIC).rows] == ["off topic"]


def test_rescore_hides_and_shows_without_deleting(store, config, opinion):
    text = "市场监管局通报食品安全抽检结果，{}检出三聚氰胺，食品添加剂超标，已责令召回。"
    topic = current_topic(store, TOPIC, config)
    ingest(store, topic, [document(word, text.format(word), title=text.format(word)) for word in ("奶粉", "猫粮")], NOW)
    ingest(store, topic, [document("archive", hours_ago=99_999)], NOW, keep_all=True)
    set_keywords(store, TOPIC, config, excluded=["猫粮"])
    assert "1 hidden, 0 shown" in opinion("rescore", "--topic", TOPIC).stdout
    assert {id for id, row in rows_by_id(store).items() if row["hidden"]} == {"猫粮"}
    assert "猫粮" not in opinion("export", "--topic", TOPIC).stdout
    set_keywords(store, TOPIC, config, excluded=[])
    assert "0 hidden, 1 shown" in opinion("rescore", "--topic", TOPIC).stdout
