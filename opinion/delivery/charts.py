"""Word's own charts, which stay editable. Each is drawn by XlsxWriter and brings its workbook along."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from zipfile import ZipFile

import xlsxwriter
from docx.document import Document
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, nsmap, qn
from docx.shared import Cm
from lxml import etree

from opinion.delivery.message import one_line

_GREY = {"name": "Calibri", "color": "#59636E", "size": 9}
_RULE = {"color": "#D1D9E0"}
_AXIS = {"num_font": _GREY, "major_tick_mark": "none", "minor_tick_mark": "none"}
# XlsxWriter leaves these switches out, which means "off" only in a workbook of Excel 2007: (switch, what it follows).
_OFF = (
    ("roundedCorners", "c:lang"),
    ("varyColors", ".//c:grouping"),
    ("delete", ".//c:scaling"),
    ("overlay", ".//c:legend/c:layout"),
)


@dataclass(frozen=True)
class Chart:
    title: str
    categories: Sequence[str]
    series: Mapping[str, Sequence[int]]  # Several are stacked.
    colours: Sequence[str] = ("#3B6EA5",)
    horizontal: bool = False


def add_chart(document: Document, chart: Chart) -> None:
    workbook = _workbook(chart)
    package = document.part.package
    with ZipFile(BytesIO(workbook)) as files:
        drawing = etree.fromstring(files.read("xl/charts/chart1.xml"))
    data = Part(package.next_partname("/word/embeddings/data%d.xlsx"), CONTENT_TYPE.SML_SHEET, workbook, package)

    for switch, place in _OFF:
        for element in drawing.findall(place, nsmap):
            element.addnext(etree.Element(qn(f"c:{switch}"), val="0"))
    etree.strip_elements(drawing, qn("c:printSettings"))
    etree.SubElement(drawing, qn("c:externalData"), {qn("r:id"): "rId1"})  # The new part's only relationship.
    xml = etree.tostring(drawing, xml_declaration=True, encoding="UTF-8", standalone=True)
    part = Part(package.next_partname("/word/charts/chart%d.xml"), CONTENT_TYPE.DML_CHART, xml, package)
    part.relate_to(data, RELATIONSHIP_TYPE.PACKAGE)

    height = Cm(1.6 + 0.55 * len(chart.categories)) if chart.horizontal else Cm(6)
    frame = parse_xml(
        f"<w:drawing {nsdecls('w', 'wp', 'a', 'c', 'r')}><wp:inline>"
        f'<wp:extent cx="{Cm(16)}" cy="{height}"/><wp:docPr id="{document.part.next_id}"/>'
        '<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/chart">'
        f'<c:chart r:id="{document.part.relate_to(part, RELATIONSHIP_TYPE.CHART)}"/>'
        "</a:graphicData></a:graphic></wp:inline></w:drawing>"
    )
    next(frame.iter(qn("wp:docPr"))).attrib.update({"name": chart.title, "descr": chart.title})
    run: etree._Element = document.add_paragraph().add_run().element
    run.append(frame)


def _workbook(chart: Chart) -> bytes:
    file = BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Data")
        for row, category in enumerate(chart.categories, 1):
            sheet.write_string(row, 0, one_line(category, 40))
        drawn = book.add_chart({"type": "bar"} if chart.horizontal else {"type": "column", "subtype": "stacked"})
        last = len(chart.categories)
        for column, ((name, values), colour) in enumerate(zip(chart.series.items(), chart.colours, strict=True), 1):
            sheet.write_string(0, column, name)
            sheet.write_column(1, column, values)
            drawn.add_series(
                {
                    "name": ["Data", 0, column],
                    "categories": ["Data", 1, 0, last, 0],
                    "values": ["Data", 1, column, last, column],
                    "fill": {"color": colour},
                    "gap": 60 if chart.horizontal or last > 4 else 300,
                }
            )
        _dress(drawn, chart)
        sheet.insert_chart("F2", drawn)
    return file.getvalue()


def _dress(drawn: xlsxwriter.chart.Chart, chart: Chart) -> None:
    names = {**_AXIS, "line": _RULE}
    numbers = {**_AXIS, "line": {"none": True}, "min": 0, "major_gridlines": {"visible": True, "line": _RULE}}
    if max(map(sum, zip(*chart.series.values(), strict=True))) < 6:
        numbers["major_unit"] = 1  # There is no half a document.
    if chart.horizontal:
        drawn.set_y_axis({**names, "reverse": True})
        drawn.set_x_axis(numbers)
    else:
        drawn.set_x_axis(names)
        drawn.set_y_axis(numbers)
    drawn.set_title({"none": True})
    drawn.set_legend({"position": "bottom", "font": _GREY} if len(chart.series) > 1 else {"none": True})
    drawn.set_chartarea({"border": {"none": True}})
