import json
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinion.cells import Dates, read_count, read_url
from opinion.imports import DocumentFile
from opinion.model import OpinionError
from tests.store.samples import NOW, TOPIC, rows_by_id

NOTICE = "市场监管局通报食品安全抽检结果，奶粉检出三聚氰胺，食品添加剂超标，已责令召回。举报人电话13800138000。"


@pytest.fixture
def read(tmp_path):
    def documents(text, name="file.jsonl"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        problems = []
        return list(DocumentFile(tmp_path / name, problems.append).documents(TOPIC, NOW)), problems

    return documents


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('{"id": "7", "body": "正文", "likes": 12000}', "a.jsonl"),
        ('\n{"ID": "7", "Content": " 正文 ", "likes": "1.2万", "url": null, "reposts": NaN},\n\n', "a.txt"),
        ('[\n  {\n    "id": "7",\n    "body": ["正文"],\n    "likes": 12000.0\n  }\n]', "a.json"),
        ('```json\n// Saved today\n[{"id": "7", "body": "正文", "likes": 12000}]\n```', "a.json"),
        ('{"code": 0, "data": {"list": [{"id": "7", "body": "正文", "likes": 12000}]}}', "a.json"),
        ('{"data": [\n{"id": "7", "body": "正文", "likes": 12000}\n]}', "a.json"),
        ('{"_id": {"$oid": "7"}, "text": "正文", "likes": {"$numberLong": "12000"}}', "a.json"),
        ('id,body,likes\n="7",正文\0,1.2万次\nTotal,,12000', "a.csv"),
        ('微博导出\n编号,微博正文,点赞数\n7,正文,"12,000"\n合计,,12000', "a.csv"),
    ],
)
def test_one_document_in_several_forms(read, text, name):
    documents, problems = read(text, name)
    assert ([(d.id, d.body, d.likes, d.kind) for d in documents], problems) == ([("7", "正文", 12000, "post")], [])


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ('{"title": "a"}', 'no "body"'),
        ('{"title": "a", "replies": [{"text": "b"}]}', 'no "body"'),
        ('{"body": "a"', "not JSON"),
        ("[" * 100_000, "too large or deep"),
        ("7", "not a JSON object"),
        ('{"body": {"a": 1}}', "body holds a list or an object"),
        ('{"body": "a", "url": "javascript:alert(1)"}', "not a web address"),
        ('{"body": "a", "id": "4.81234E+15"}', "rounded by a spreadsheet"),
        ('{"body": "a", "likes": -1}', 'likes "-1" is not a count'),
        ('{"body": "a", "published": "01/02/2026"}', "2026-01-02 or 2026-02-01. Give --dates"),
        ('{"body": "a", "published": "5月3日"}', "has no year"),
        ('{"body": "a", "published": "2026-13-45"}', "is not a date"),
        ('{"body": "a", "published": "5 mıns ago"}', "is not a date"),
        ('{"body": "a", "published": "9999-12-31T23:59:59-12:00"}', "is not a date"),
        (json.dumps({"body": "a" * 1_000_001}), "longer than 1,000,000"),
    ],
    ids=range(15),
)
def test_a_bad_row_costs_only_itself(read, line, problem):
    documents, (reported,) = read(f'{{"body": "first"}}\n{line}\n{{"body": "last"}}')
    assert [document.body for document in documents] == ["first", "last"]
    assert "line 2: " in reported
    assert problem in reported


@pytest.mark.parametrize(
    "text", ["1234", "1,234", "1.234", "1 234", "1'234", "1234.0", "1.234k", "１２３４", "1.234e3"]
)
def test_counts(text):
    assert read_count(text) == 1234


@pytest.mark.parametrize(
    ("text", "dates"),
    [
        ("2026-05-03T04:00:00Z", Dates()),
        ("2026/5/3 12:00", Dates()),
        ("2026年5月3日 12:00", Dates()),
        ("46145.5", Dates()),
        ("1777780800000", Dates()),
        ("03/05/2026 12:00", Dates("dmy")),
        ("5/3/26 12:00 PM", Dates("mdy")),
        ("3-May-26 12:00", Dates()),
        ("May 3, 2026 12:00 AM ET", Dates()),
        ("5月3日 12:00", Dates(collected=NOW)),
    ],
)
def test_dates(text, dates):
    assert dates.read(text, NOW) == datetime.fromisoformat("2026-05-03T12:00+08:00")


def test_a_short_year_as_excel_writes_it_and_a_database_null():
    assert Dates(collected=NOW).read("3-May-24", NOW) == datetime.fromisoformat("2024-05-03T00:00+08:00")
    assert Dates().read("0000-00-00 00:00:00", NOW) is None


def test_a_comma_before_a_unit():
    assert [read_count(text) for text in ("1,234万", "1,2万", "1.234万", "1.2億")] == [
        12_340_000,
        12_000,
        12_340,
        120_000_000,
    ]


def test_the_day_and_the_time_in_two_columns(read):
    (document,), _ = read("日期,时间,正文\n2026/5/3,12:00,正文", "a.csv")
    assert document.published == datetime.fromisoformat("2026-05-03T12:00+08:00")


def test_a_row_with_a_stray_separator_costs_only_itself(read):
    documents, (problem,) = read("id,body\n1,first\n2,one, two\n3,last", "a.csv")
    assert [document.body for document in documents] == ["first", "last"] and "line 3 has more cells" in problem


@pytest.mark.parametrize("wrapper", ["%s", '{"total": 100, "data": %s}'])
def test_a_json_list_may_be_longer_than_a_line(read, monkeypatch, wrapper):
    monkeypatch.setattr("opinion.files.text.LONGEST_LINE", 1000)
    documents, problems = read(wrapper % json.dumps([{"body": "正文" * 100}] * 100), "a.json")
    assert (len(documents), problems) == (100, [])


@given(st.text("0123456789-/.:, e+万年月日Thtp", max_size=24))
def test_a_cell_is_read_or_refused_with_a_message(text):
    for reader in (read_count, read_url, lambda cell: Dates().read(cell, NOW)):
        try:
            reader(text)
        except OpinionError as error:
            assert str(error).endswith(".")


def test_the_command_filters_masks_and_reports(backend, store, opinion):
    rows = [
        {"id": "kept", "title": NOTICE, "body": NOTICE, "published": "2026-05-31"},
        {"id": "old", "title": NOTICE, "body": NOTICE, "published": "2020-01-01"},
        {"id": "other", "title": "球赛", "body": "主队昨晚三比一获胜。"},
        {"id": "bad"},
    ]
    command = "import", "-", "--topic", TOPIC, "--now", NOW.isoformat()
    result = opinion(*command, input="\n".join(map(json.dumps, rows)), check=False)
    assert (result.returncode, "line 4" in result.stderr) == (1, True)
    assert "1 stored, 1 off topic, 1 too old" in result.stdout
    assert "13800138000" not in json.dumps(rows_by_id(store))

    rows[0]["body"] += "更正。"
    result = opinion(*command, "--all", input="\n".join(map(json.dumps, rows[:3])))
    assert "2 stored, 1 with a changed text" in result.stdout
    assert "kept was stored with another text" in result.stderr
