"""What every back end promises."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from opinion.model import OpinionError
from opinion.store import migrations, open_store, scanning
from opinion.store.base import In, Not, Range, Table

pytestmark = pytest.mark.usefixtures("backend")

NOTES = Table(
    "notes",
    columns=("group", "size", "done"),
    indexes=(("group", "size"),),
    counted=("size", "group"),
    tags=("labels",),
    bulky=("body", "data"),
)


def keys(rows):
    return [row["key"] for row in rows]


def test_a_row_comes_back_as_it_went_in(store):
    row = {
        "key": "键 $1.'\"",
        "done": True,
        "size": 2**63 - 1,
        "group": None,
        "labels": ["a", "a"],
        "body": "正文\n😀",
        "data": b"\x00\xff",
        "terms": {"PM2.5": 0.1, "$price": [1, {"x": None}]},
    }
    store.put(NOTES, [row])
    assert store.get(NOTES, row["key"]) == row
    assert store.get(NOTES, row["key"])["done"] is True
    assert store.get(NOTES, "other") is None


def test_add_keeps_the_first_and_put_the_last(store):
    assert store.add(NOTES, [{"key": "a", "size": 1, "body": "x"}, {"key": "a", "size": 2, "body": "y"}]) == ["a"]
    assert store.add(NOTES, [{"key": "a", "size": 3}, {"key": "b"}]) == ["b"]
    assert store.get(NOTES, "a") == {"key": "a", "size": 1, "body": "x"}
    store.put(NOTES, [{"key": "a", "size": 4}, {"key": "a", "group": "g"}])
    assert store.get(NOTES, "a") == {"key": "a", "group": "g"}


def test_empty_requests_do_nothing(store):
    store.put(NOTES, [{"key": "a"}])
    store.put(NOTES, [])
    assert (store.add(NOTES, []), store.update(NOTES, {}), store.get_many(NOTES, [])) == ([], 0, {})
    assert (list(store.find(NOTES, limit=0)), store.count(NOTES, at_most=0)) == ([], 0)
    assert store.update(NOTES, {"a": {}}) == 1


def test_update_changes_only_rows_that_are_as_expected(store):
    store.put(NOTES, [{"key": "a", "size": 1, "labels": ["x"], "body": "old"}, {"key": "b", "size": 2, "body": "old"}])
    change = {"size": 5, "labels": ["y"], "body": "new"}
    assert store.update(NOTES, dict.fromkeys("abc", change), expect={"size": 1}) == 1
    assert list(store.find(NOTES, order=["key"])) == [{"key": "a", **change}, {"key": "b", "size": 2, "body": "old"}]
    assert [keys(store.find(NOTES, {"labels": label})) for label in "xy"] == [[], ["a"]]


def test_a_deleted_row_leaves_nothing_to_the_next(store):
    store.put(NOTES, [{"key": "a", "labels": ["x"], "body": "secret"}])
    assert store.delete(NOTES, {"labels": "x"}) == 1
    store.add(NOTES, [{"key": "b"}])
    assert list(store.find(NOTES)) == [{"key": "b"}]
    assert store.count(NOTES, {"labels": "x"}) == 0


def test_fields_limit_and_skip(store):
    store.put(NOTES, [{"key": str(n), "size": n, "body": "b", "group": "g"} for n in range(5)])
    found = store.find(NOTES, order=["-size"], skip=1, limit=2, fields=["body", "absent"])
    assert list(found) == [{"key": "3", "body": "b"}, {"key": "2", "body": "b"}]
    assert list(store.find(NOTES, {"size": 0}, fields=[])) == [{"key": "0"}]
    assert store.count(NOTES, at_most=3) == 3


def test_a_scan_meets_each_row_once_while_it_moves_them(store, monkeypatch):
    monkeypatch.setattr(scanning, "_IN_MEMORY", 10)
    store.put(NOTES, [{"key": f"{number}\n", "group": "g", "size": -number} for number in range(5)])
    met = []
    for some in scanning.key_batches(store, NOTES, {"group": "g", "size": Not(-1)}, order=["size"], size=3):
        store.update(NOTES, {key: {"size": 9} for key in some})
        met.append(some)
    assert met == [["4\n", "3\n", "2\n"], ["0\n"]]


GROUPS, SIZES, LABELS = (
    st.sampled_from(["g", "h", "汉", None]),
    st.sampled_from([0, 1, 2.5, None]),
    st.sampled_from("xyz"),
)
ROWS = st.lists(st.fixed_dictionaries({}, optional={"group": GROUPS, "size": SIZES, "labels": st.lists(LABELS)}))
WHERE = st.fixed_dictionaries(
    {},
    optional={
        "group": GROUPS | st.builds(Not, GROUPS) | st.builds(In, st.lists(GROUPS)),
        "size": SIZES | st.builds(Range, SIZES, SIZES),
        "labels": LABELS | st.builds(Not, LABELS) | st.builds(In, st.lists(LABELS)),
    },
)


def holds(row, name, wanted):
    values = row.get(name, []) if name == "labels" else [row.get(name)]
    match wanted:
        case In(allowed):
            return any(value in allowed for value in values)
        case Not(other):
            return other not in values
        case Range(low, high):
            return values[0] is not None and (low or 0) <= values[0] < (9 if high is None else high)
    return wanted in values


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(ROWS, WHERE)
def test_queries_agree_with_a_plain_model(store, rows, where):
    rows = [{"key": f"{number:03}", **row} for number, row in enumerate(rows)]
    store.delete(NOTES, {})
    store.add(NOTES, rows)
    wanted = [row for row in rows if all(holds(row, *condition) for condition in where.items())]
    wanted.sort(key=lambda row: -1 if row.get("size") is None else row["size"], reverse=True)
    groups = [(row.get("group"),) for row in wanted]
    assert list(store.find(NOTES, where, order=["-size", "key"])) == wanted
    assert store.count(NOTES, where) == len(wanted)
    assert store.tally(NOTES, where, ["group"]) == {group: groups.count(group) for group in groups}
    assert store.delete(NOTES, where) == len(wanted)


def test_a_new_column_tag_and_index_cover_old_rows(store, config):
    store.put(NOTES, [{"key": "a", "colour": "red", "places": ["北京"]}, {"key": "b"}])
    grown = replace(NOTES, columns=(*NOTES.columns, "colour"), indexes=(("colour",),), tags=("labels", "places"))
    with open_store(config) as later:
        assert keys(later.find(grown, {"colour": "red"})) == keys(later.find(grown, {"places": "北京"})) == ["a"]
        assert later.identity == store.identity


def test_migrations_run_once_and_a_newer_format_is_refused(store, config, monkeypatch):
    runs = []
    with monkeypatch.context() as patch:
        patch.setattr(migrations, "MIGRATIONS", [*migrations.MIGRATIONS, runs.append])
        open_store(config).close()
        open_store(config).close()
    assert len(runs) == 1
    with pytest.raises(OpinionError, match="Upgrade opinion"):
        open_store(config)


def test_writing_while_reading(store):
    store.put(NOTES, [{"key": str(number)} for number in range(20)])
    for row in store.find(NOTES):
        store.update(NOTES, {row["key"]: {"done": True}})
    assert store.count(NOTES, {"done": True}) == 20


def test_a_half_read_result_hides_no_later_write(store):
    store.put(NOTES, [{"key": f"{number:04}", "size": number % 7, "body": "x"} for number in range(1100)])
    assert keys(store.find(NOTES, order=["-key"])) == [f"{number:04}" for number in reversed(range(1100))]
    next(store.find(NOTES, order=["size"]))
    store.delete(NOTES, {})
    assert list(store.find(NOTES, order=["size"])) == []


def test_threads_lose_no_update(store):
    def increment(_):
        while True:
            size = store.get(NOTES, "counter")["size"]
            if store.update(NOTES, {"counter": {"size": size + 1}}, expect={"size": size}):
                return

    store.put(NOTES, [{"key": "counter", "size": 0}])
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(increment, range(60)))
    assert store.get(NOTES, "counter")["size"] == 60


def test_processes_that_start_together_share_one_store():
    program = """
from opinion.config import load_config
from opinion.store import open_store
from opinion.store.base import Table
store = open_store(load_config())
print(store.identity, sum(len(store.add(Table("claims"), [{"key": str(n)}])) for n in range(30)))
"""
    workers = [subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True) for _ in range(3)]
    identities, claims = zip(*(worker.communicate()[0].split() for worker in workers), strict=True)
    assert len(set(identities)) == 1
    assert sum(map(int, claims)) == 30
