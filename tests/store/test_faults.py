"""What a user is told when the store cannot be used."""

import sqlite3

import pytest

from opinion.model import OpinionError, Outage
from opinion.store import sqlite_pool
from opinion.store.base import In, Range, Table
from opinion.store.mongo import MongoStore
from opinion.store.planning import LOWEST, best_index
from opinion.store.schema import all_tables
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.sqlite import SqliteStore
from tests.servers import Mongo, free_port

NOTES = Table("notes", bulky=("body",))


def test_an_unreachable_server_is_named_without_its_password():
    port = free_port()
    with pytest.raises(Outage, match=rf"127.0.0.1:{port}/opinion cannot be reached.*MONGO_URI") as caught:
        MongoStore(f"mongodb://reader:hunter2@127.0.0.1:{port}/opinion?serverSelectionTimeoutMS=100")
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("uri", ["mongodb://reader:hunter2@x@127.0.0.1:1", "reader:hunter2@127.0.0.1:1", "mongodb://"])
def test_a_malformed_address_is_not_repeated(uri):
    with pytest.raises(OpinionError, match="percent-encoded") as caught:
        MongoStore(uri)
    assert "hunter2" not in str(caught.value)


def test_a_wrong_password_is_no_outage(mongo_uri):
    with pytest.raises(OpinionError, match="Check the user, password") as caught:
        MongoStore(mongo_uri.replace("//", "//reader:hunter2@"))
    assert not isinstance(caught.value, Outage)
    assert "hunter2" not in str(caught.value)


def test_a_confirmed_write_outlives_the_server(need, tmp_path):
    need(Mongo.program)
    with Mongo(tmp_path / "mongo") as server, MongoStore(f"{server.uri()}?serverSelectionTimeoutMS=1500") as store:
        store.put(NOTES, [{"key": "a"}])
        server.kill()
        with pytest.raises(Outage):
            store.put(NOTES, [{"key": "b"}])
        server.start()
        with MongoStore(f"{server.uri()}?serverSelectionTimeoutMS=60000") as again:
            assert list(again.find(NOTES)) == [{"key": "a"}]


def test_a_full_disk_is_an_outage_that_leaves_no_half_write(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite_pool, "_SETTINGS", "PRAGMA max_page_count = 40")
    with SqliteStore(tmp_path / "store.sqlite") as store:
        with pytest.raises(Outage, match="Free some disk space"):
            store.put(NOTES, [{"key": "a"}, {"key": "b", "body": "x" * 500_000}])
        store.put(NOTES, [{"key": "c"}])
        assert list(store.find(NOTES)) == [{"key": "c"}]


def test_a_locked_file_is_an_outage(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite_pool, "PATIENCE", 0.05)
    with SqliteStore(tmp_path / "store.sqlite") as store:
        other = sqlite3.connect(tmp_path / "store.sqlite", isolation_level=None)
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(Outage, match="Another program"):
            store.put(NOTES, [{"key": "a"}])
        other.close()
        assert store.add(NOTES, [{"key": "a"}]) == ["a"]


def test_a_file_that_is_no_store(tmp_path):
    (tmp_path / "store.sqlite").write_text("not a database " * 99)
    with pytest.raises(OpinionError, match="opinion restore"):
        SqliteStore(tmp_path / "store.sqlite")


def test_every_declared_table_can_be_laid_out(backend, store):
    tables = all_tables()
    assert len({table.name for table in tables}) == len(tables)
    for table in tables:
        assert {name for index in table.all_indexes for name in index} <= {"key", *table.columns}, table.name
        assert store.count(table) == 0


@pytest.mark.parametrize(
    ("where", "order", "start"),
    [
        ({"topic": "t", "hidden": False, "lead": True}, ["-time"], ("topic", "time")),
        ({"topic": "t", "section": "s", "time": Range(1)}, ["-time"], ("topic", "section")),
        ({"topic": "t", "section": "s", "story": In(["a"])}, [], ("story",)),
        ({"topic": "t", "event": None, "time": Range(1)}, [], ("topic", "time")),
        ({"topic": "t", "section": "s", "rank": Range(LOWEST)}, ["-rank"], ("topic", "rank")),
        ({"topic": "t", "key": Range("")}, ["key"], ("key",)),
        ({"topic": "t", "hidden": False, "lead": True}, [], ("topic", "hidden", "lead")),
    ],
)
def test_the_index_that_a_query_gets(where, order, start):
    assert best_index(DOCUMENTS, where, order)[: len(start)] == start
