import io
import sys
import zipfile

import docx
import pytest

from opinion.extraction import attachments, office
from opinion.extraction.attachments import UnreadableAttachment, attachment_links, attachment_text, with_attachments
from tests.lists import files
from tests.lists.pages import SITE, page


@pytest.mark.parametrize(
    ("make", "text"),
    [
        (files.xls, files.TEXT),
        (files.xlsx_with_sheets, f"{files.TEXT}\n生产日期\t2024-10-09\t6901234567892"),
        (lambda: files.word("附件一", "以上为全部批次。"), f"附件一\n{files.TEXT}\n以上为全部批次。"),
        (lambda: files.pdf(["兰溪县青石", "乳品厂。"], ["Second page"]), "兰溪县青石乳品厂。\nSecond page"),
        (lambda: files.pdf([]), ""),
    ],
)
def test_text_is_read_by_content_whatever_the_name(make, text):
    assert attachment_text(make(), f"{SITE}/download?id=7") == text


def test_long_files_are_cut_with_a_mark():
    text = attachment_text(files.xlsx([["甲" * 1000]] * 300), "a.xlsx")
    assert text.endswith("\n[…]") and len(text) == office.MAX_CHARACTERS + 4
    pages = [[f"page {number}"] for number in range(1, office.MAX_PDF_PAGES + 5)]
    assert attachment_text(files.pdf(*pages), "a.pdf").endswith(f"page {office.MAX_PDF_PAGES}\n[…]")


def unpacks_too_large():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        package.writestr("word/document.xml", bytes(office.MAX_UNPACKED + 1))
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"<html>Not found</html>", "no xlsx, xls, docx or pdf"),
        (lambda: files.xlsx()[:900], "cannot be read"),
        (lambda: b"%PDF-1.4 and no more", "cannot be read"),
        (lambda: b"\xd0\xcf\x11\xe0" + "WordDocument".encode("utf-16-le"), r"old \.doc"),
        (lambda: b"%PDF-" + bytes(attachments.MAX_BYTES), "larger than 20 MB"),
        (unpacks_too_large, "unpacks to more than 100 MB"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(make, cause):
    with pytest.raises(UnreadableAttachment, match=cause):
        attachment_text(make(), "a.xlsx")


if sys.platform == "linux":

    def test_a_small_workbook_that_spans_millions_of_cells_cannot_take_the_memory():
        with pytest.raises(UnreadableAttachment, match="memory"):
            attachment_text(files.xlsx(more=lambda _, sheet: sheet.write(1_000_000, 90, "远")), "a.xlsx")


def test_reading_has_a_time_limit(monkeypatch):
    monkeypatch.setattr(attachments, "MAX_SECONDS", 0.001)
    with pytest.raises(UnreadableAttachment, match="takes over"):
        attachment_text(files.xls(), "a.xls")


def test_a_notices_own_files_are_found_failures_first():
    html = """<div class="nav"><a href="/form.docx">申请表</a></div>
        <div class="content"><a href="1.XLSX"><img src="xls.gif"></a><a href="1.XLSX">合格产品信息</a>
        <a href="/download.jsp?id=7">不合格产品信息.xls</a> <a href="/down?file=说明.docx&v=2"></a>
        <iframe src="view.pdf"></iframe><a href="next.html">关于PDF格式的说明</a><a href="all.zip">打包</a>
        <script>document.write('<a href="./P020.pdf">检验项目</a>');</script></div>
        <div id="footer"><a href="/licence.pdf">许可证</a></div>"""
    assert [(link.url.removeprefix(SITE).partition("?")[0], link.anchor) for link in attachment_links(page(html))] == [
        ("/download.jsp", "不合格产品信息.xls"),
        ("/tzgg/1.XLSX", "合格产品信息"),
        ("/down", "说明.docx"),
        ("/tzgg/view.pdf", "view.pdf"),
        ("/tzgg/P020.pdf", "检验项目"),
    ]


def test_only_so_many_files_are_taken():
    html = "".join(f'<a href="{number}.pdf">附件</a>' for number in range(40))
    assert len(attachment_links(page(html))) == attachments.MAX_ATTACHMENTS


def test_files_follow_the_body_under_their_names():
    assert with_attachments("正文", [("名单", "甲\t乙"), ("扫描件", "")]) == "正文\n\n名单\n甲\t乙"


def test_words_in_a_word_file_stay_apart_and_a_wrapped_name_stays_whole():
    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph("Product\tBatch\nRecalled")
    for cell, lines in zip(document.add_table(1, 2).rows[0].cells, (["青石", "乳品厂"], ["Raw", "milk"]), strict=True):
        cell.text = lines[0]
        cell.add_paragraph(lines[1])
    document.save(file)
    assert attachment_text(file.getvalue(), "a.docx") == "Product Batch Recalled\n青石乳品厂\tRaw milk"
