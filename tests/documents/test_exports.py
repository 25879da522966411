import csv
import io
import json
import zipfile

import pytest
from python_calamine import CalamineWorkbook

from opinion.delivery import exports
from opinion.delivery.exports import FORMATS, write_export
from opinion.imports import DocumentFile
from opinion.store.rows import row_of
from tests.store.samples import NOW, TOPIC, document, save

HOSTILE = ["=1+1", "+1", "-1+1", "@SUM(A1)", "＝1+1", "{=1+1}", "<r><t>x</t></r>", 'a,"b"\nc']


def written(format, *documents):
    write_export(map(row_of, documents), format, file := io.BytesIO())
    return file.getvalue()


def test_csv_opens_in_excel_with_no_formula():
    data = written("csv", *(document(text, text, title=text) for text in HOSTILE))
    assert data.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))
    assert [row["title"] for row in rows] == [f"'{text}" for text in HOSTILE[:5]] + HOSTILE[5:]


def test_a_workbook_holds_text_dates_and_no_formula(monkeypatch):
    monkeypatch.setattr(exports, "_SHEET_ROWS", 9)
    data = written(
        "xlsx", *(document(text, title=text) for text in HOSTILE), document(4812345678901234567, "😀" * 20_000)
    )
    assert b"<f" not in zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = (workbook.get_sheet_by_index(number, load_merged_cells=False).to_python() for number in range(2))
    *rows, long = (dict(zip(sheet[0], cells, strict=True)) for sheet in sheets for cells in sheet[1:])
    assert [row["title"].strip() for row in rows] == HOSTILE
    assert (long["id"], long["body"]) == ("4812345678901234567", "😀" * 16_383 + "…")
    assert long["published"].isoformat() == "2026-06-01T11:00:00"


def test_a_workbook_holds_a_date_before_excels_first_as_text():
    data = written("xlsx", document("a", published=NOW.replace(year=1899)))
    header, row = (
        CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    assert row[header.index("published")] == "1899-06-01T12:00:00+08:00"


def test_json_lines_keep_the_id_as_given_and_one_document_a_line():
    lines = written("jsonl", document(7, "上\u2028下"), document("007"), document(None)).decode().splitlines()
    assert [json.loads(line)["id"] for line in lines] == [7, "007", None]


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_imports_as_the_same_documents(store, opinion, tmp_path, format):
    originals = [
        document("007", "=正文\n第二段", title="-标题", url="https://a.example/1?x=1", likes=1234),
        document(None, "无链接", title="题", published=None),
    ]
    save(store, *originals)
    opinion("export", "--topic", TOPIC, "-o", path := tmp_path / f"导出.{format}")
    again = {d.id: d for d in DocumentFile(path, pytest.fail).documents(TOPIC, NOW)}
    for name in ("title", "body", "url", "published", "likes", "site", "kind"):
        assert [getattr(again[d.id], name) for d in originals] == [getattr(d, name) for d in originals]


def test_a_file_that_cannot_be_written_is_named(store, opinion, tmp_path):
    save(store, document("a"))
    result = opinion("export", "--topic", TOPIC, "-o", tmp_path / "no" / "file.csv", check=False)
    assert "file.csv cannot be written" in result.stderr
