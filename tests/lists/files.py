"""Synthetic attachments."""

import io
from datetime import date

import docx
import xlsxwriter
import xlwt

TABLE = [["序号", "标称生产企业", "不合格项目", "检验结果"], [1, "兰溪县青石乳品厂", "菌落总数", 0.35]]
TEXT = "序号\t标称生产企业\t不合格项目\t检验结果\n1\t兰溪县青石乳品厂\t菌落总数\t0.35"


def xlsx(rows=TABLE, more=lambda book, sheet: None):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        more(book, sheet)
    return file.getvalue()


def xlsx_with_sheets():
    def more(book, _):
        book.add_worksheet().write_row(3, 2, ["生产日期", date(2024, 10, 9), 6901234567892])
        hidden = book.add_worksheet()
        hidden.write(0, 0, "下拉选项")
        hidden.hide()

    return xlsx(more=more)


def xls():
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("不合格")
    for number, row in enumerate(TABLE):
        for column, value in enumerate(row):
            sheet.write(number, column, value)
    book.save(file)
    return file.getvalue()


def word(before="", after=""):
    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph(before)
    table = document.add_table(0, 4)
    for row in TABLE:
        for cell, value in zip(table.add_row().cells, row, strict=True):
            cell.text = str(value)
    document.add_paragraph(after)
    document.save(file)
    return file.getvalue()


def pdf(*pages):
    """Each page is a list of lines, set in a standard Chinese font."""
    font = (
        "<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UTF16-H/"
        "DescendantFonts[<</Subtype/CIDFontType0>>]>>"
    )
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>", font]
    for lines in pages:
        text = (
            "BT /F 12 Tf 50 800 Td "
            + " ".join(f"<{line.encode('utf-16-be').hex()}> Tj 0 -20 Td" for line in lines)
            + " ET"
        )
        objects.append(f"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(text)}>>\nstream\n{text}\nendstream")
    file, offsets = "%PDF-1.4\n", []
    for number, content in enumerate(objects, 1):
        offsets.append(f"{len(file):010} 00000 n \n")
        file += f"{number} 0 obj\n{content}\nendobj\n"
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{''.join(offsets)}"
    return f"{file}{table}trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(file)}\n%%EOF".encode()
