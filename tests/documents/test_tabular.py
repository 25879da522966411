import csv
import gzip
import io
from datetime import date

import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from opinion.files import tables, workbooks
from opinion.files.tables import read_table
from opinion.files.text import LONGEST_LINE, read_text, refuse_larger
from opinion.model import OpinionError

COLUMNS = {"term": ("词语",), "weight": ("权重",)}
ROWS = [{"term": "三聚氰胺", "weight": "1"}, {"term": "瘦肉精", "weight": ""}]


@pytest.fixture
def read(tmp_path):
    def rows(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return [row for _, row in read_table(tmp_path / name, COLUMNS, ["term"], **options)]

    return rows


@pytest.mark.parametrize(
    "text",
    [
        "term,weight\n三聚氰胺,1\n瘦肉精",
        "Weight;Note;TERM\r\n1;a,b;三聚氰胺\r\n;;瘦肉精\r\n;;\r\n",
        "词表, 2026年\n\n词语\t权重（0-1）\n 三聚氰胺 \t1\n\n词语\t权重（0-1）\n瘦肉精\t\n",
        'sep=,\r"term", "weight"\r"三聚氰胺", "1"\r"瘦肉精", ""\r',
        "```csv\n词语，权重\n三聚氰胺，1\n瘦肉精，\n```",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_text_as_people_save_it(read, text, encoding):
    assert read(text.encode(encoding)) == ROWS


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("食品安全衛生管理法修正草案今天在立法院三讀通過\n", "cp950"),
        ("It’s the firm’s second recall of crème brûlée this year.\n", "cp1252"),
        ("plain\n" * 20_000 + "市场监管部门通报食品安全抽检结果\n", "gb18030"),
        ("<label>thermal runaway in the battery</label>\n" * 40 + "<label>热失控</label>\n", "gb18030"),
    ],
    ids=["big5", "western", "late", "sparse"],
)
def test_other_encodings(tmp_path, text, encoding):
    (tmp_path / "text").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "text") == text


def test_no_header_and_gzip(read):
    assert read("三聚氰胺;1\n瘦肉精;\n", headerless=True) == ROWS
    assert read(gzip.compress("term,weight\n三聚氰胺,1\n瘦肉精".encode()), "table.csv.gz") == ROWS


def test_every_sheet_with_the_header_is_read(tmp_path, monkeypatch):
    with xlsxwriter.Workbook(tmp_path / "table.xlsx") as workbook:
        workbook.add_worksheet().write(0, 0, "Notes")
        workbook.add_worksheet()
        dated = workbook.add_format({"num_format": "yyyy-mm-dd"})
        for value, style in ((1.0, None), (date(2026, 5, 3), dated)):
            sheet = workbook.add_worksheet()
            sheet.write_row(2, 1, ["词语", "weight"])
            sheet.write_row(3, 1, ["镉", value], style)
    assert list(read_table(tmp_path / "table.xlsx", COLUMNS)) == [
        (4, {"term": "镉", "weight": "1"}),
        (4, {"term": "镉", "weight": "2026-05-03"}),
    ]
    assert len(list(read_table(tmp_path / "table.xlsx", COLUMNS, headerless=True))) == 2
    monkeypatch.setattr(workbooks, "LARGEST_WORKBOOK", 100)
    with pytest.raises(OpinionError, match="Save it as CSV"):
        list(read_table(tmp_path / "table.xlsx", COLUMNS))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word,weight\na,1", 'no header row with "term"'),
        ("term,weight\na,b,1", "line 2 has more cells"),
        ('term,weight\na,1\n"b,1\nc,1', "line 3 has a quotation mark"),
        ("term\n三聚氰胺\n".encode() + b"\x81 \x8d", "line 3 is not UTF-8"),
        (b"PK\x03\x04 cut short", "cannot be opened as a workbook"),
        ("term\n" + "x" * LONGEST_LINE, "line 2 is longer than"),
    ],
    ids=range(6),
)
def test_a_fault_is_named(read, content, message):
    with pytest.raises(OpinionError, match=message):
        read(content)


CELLS = st.text('ab,;"\t\n|中', min_size=1).map(lambda text: f"x{text}x")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.fixed_dictionaries({"term": CELLS, "weight": CELLS})), st.sampled_from(",;\t|"))
def test_whatever_a_csv_writer_writes_comes_back(read, rows, separator):
    writer = csv.DictWriter(text := io.StringIO(), list(COLUMNS), delimiter=separator)
    writer.writeheader()
    writer.writerows(rows)
    assert read(text.getvalue()) == rows


@pytest.mark.parametrize(
    ("word", "encoding"), [("輿情", "cp950"), ("山西", "gbk"), ("2°C", "cp1252"), ("It’s", "cp1252")]
)
def test_a_word_that_reads_well_in_several_encodings_gets_a_message(read, word, encoding):
    with pytest.raises(OpinionError, match="Save it as UTF-8"):
        read(f"term\n{word}\n".encode(encoding))


@pytest.mark.parametrize(("words", "encoding"), [("餿水油,塑化劑", "cp950"), ("总局,新闻", "gbk"), ("£5,★☆", "utf-8")])
def test_a_few_words_among_much_ascii(tmp_path, words, encoding):
    text = "https://news.example.org/list,name\n" * 300 + words
    (tmp_path / "text").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "text") == text


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        with xlsxwriter.Workbook(tmp_path / "table.xlsx") as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        return tmp_path / "table.xlsx"

    return save


@pytest.mark.parametrize("header", [["词语", "权重"], ["词语"]])
def test_a_cover_sheet_that_holds_a_heading_is_left_out(workbook, caplog, header):
    path = workbook(cover=[["term", "What is followed"], ["owner", "Press office"]], terms=[header, ["镉"]])
    assert [row["term"] for _, row in read_table(path, COLUMNS, ["term"])] == ["镉"]
    assert "sheets left out for having no header row: cover" in caplog.text


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        ({"cover": [["词表"], ["宣传部"], ["2026年"]], "terms": [["镉"]]}, r"several sheets \(cover, terms\)"),
        ({"cover": [["term", "2026"]], "terms": [["序号", "词语"], [1, "镉"]]}, "cover and terms have different"),
    ],
)
def test_sheets_that_cannot_be_told_apart_are_refused(workbook, sheets, message):
    with pytest.raises(OpinionError, match=message):
        list(read_table(workbook(**sheets), COLUMNS, ["term"], headerless=True))


def test_merged_cells_hyperlinks_and_error_cells(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "table.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("B2", ["class", "title", "url"])
        sheet.merge_range("B3:B4", "乳品")
        sheet.write_url("C3", "https://a.example/1#top", string="奶粉")
        sheet.write_url("D4", "https://a.example/2", string="查看原文")
        sheet.write_formula("C5", "=1/0", value="#DIV/0!")
    rows = read_table(tmp_path / "table.xlsx", {"class": (), "title": (), "url": ()})
    assert [list(row.values()) for _, row in rows] == [
        ["乳品", "奶粉", "https://a.example/1#top"],
        ["乳品", "", "https://a.example/2"],
        ["", "#DIV/0!", ""],
    ]


def test_a_last_row_of_totals_is_no_record(read):
    assert [row["term"] for row in read("term,weight\nTotal,0.3\n镉,1\n合计,1.3")] == ["Total", "镉"]


@pytest.mark.parametrize("text", ["<html><table><tr><td>镉", '["镉", "铅"]', "%PDF-1.7"])
def test_another_format_is_not_taken_for_a_list(read, text):
    with pytest.raises(OpinionError, match="not a table"):
        read(text, "table.xls", headerless=True)


def test_a_gzipped_file_counts_as_unpacked(tmp_path):
    (path := tmp_path / "table.csv.gz").write_bytes(gzip.compress(b"a" * 1_000_001))
    with pytest.raises(OpinionError, match="larger than 1 MB"):
        refuse_larger(path, 1_000_000)


def test_too_many_rows_or_cells(read, monkeypatch):
    with pytest.raises(OpinionError, match="line 2 has over 16,384 cells"):
        read("term\n" + "a," * 20_000)
    monkeypatch.setattr(tables, "MOST_ROWS", 2)
    assert len(list(tables.limited(enumerate("ab"), "list"))) == 2
    with pytest.raises(OpinionError, match="over 2 rows"):
        list(tables.limited(enumerate("abc"), "list"))
