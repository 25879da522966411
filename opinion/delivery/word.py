"""A blank Word document in the report's styles, and text and links to put in it."""

from datetime import UTC, datetime

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor
from docx.text.paragraph import Paragraph
from lxml import etree

from opinion.delivery.message import one_line

# name: (points, colour, bold, points before, points after)
_STYLES = {
    "Normal": (10.5, "1F2328", False, 0, 6),
    "Title": (22, "1F2328", True, 0, 4),
    "Heading 1": (15, "1F3A5F", True, 18, 6),
    "Heading 2": (12, "1F2328", True, 12, 2),
    "Caption": (9.5, "59636E", True, 8, 2),
    "Facts": (9, "59636E", False, 0, 4),
    "Note": (10.5, "1F3A5F", False, 2, 6),
}


def blank_document(title: str, language: str, now: datetime) -> Document:
    document = docx.Document()
    page = document.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2.5)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))

    properties = document.core_properties
    properties.title, properties.language = one_line(title, 200), language
    properties.author = properties.comments = ""
    properties.created = properties.modified = now.astimezone(UTC)
    _set_styles(document)
    return document


def _set_styles(document: Document) -> None:
    styles = document.styles
    for name in ("Facts", "Note"):
        styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
    for name, (size, colour, bold, before, after) in _STYLES.items():
        font, layout = styles[name].font, styles[name].paragraph_format
        font.size, font.color.rgb, font.bold = Pt(size), RGBColor.from_string(colour), bold
        layout.space_before, layout.space_after, layout.line_spacing = Pt(before), Pt(after), 1.15
        faces = styles[name].element.get_or_add_rPr().get_or_add_rFonts()
        faces.attrib.clear()  # The theme's fonts would win over these.
        faces.attrib.update({qn("w:ascii"): "Calibri", qn("w:hAnsi"): "Calibri", qn("w:eastAsia"): "Microsoft YaHei"})
    for languages in styles.element.iter(qn("w:lang")):
        languages.set(qn("w:eastAsia"), "zh-CN")
    styles["Caption"].paragraph_format.keep_with_next = True
    styles["Facts"].paragraph_format.keep_with_next = True
    styles["Note"].paragraph_format.left_indent = Cm(0.6)
    styles.add_style("Hyperlink", WD_STYLE_TYPE.CHARACTER).font.color.rgb = RGBColor.from_string("0B4F9E")
    aside = styles.add_style("Aside", WD_STYLE_TYPE.CHARACTER).font
    aside.size, aside.color.rgb = Pt(9), RGBColor.from_string("59636E")


def add_link(paragraph: Paragraph, text: str, url: str) -> None:
    target = paragraph.part.relate_to(url, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    link = OxmlElement("w:hyperlink", {qn("r:id"): target})
    run: etree._Element = paragraph.add_run(one_line(text), "Hyperlink").element
    run.addprevious(link)
    link.append(run)


def add_cited(document: Document, text: str, source: str, url: str, style: str = "Normal") -> Paragraph:
    """A statement, followed by a link to where it comes from."""
    paragraph = document.add_paragraph(f"{one_line(text)} ", style)
    add_link(paragraph, f"[{source}]", url)
    return paragraph


def add_typed(document: Document, text: str, style: str, lead_in: str = "") -> None:
    """What a person typed, a paragraph for each line."""
    for number, line in enumerate(filter(None, map(one_line, text.splitlines()))):
        paragraph = document.add_paragraph(style=style)
        if lead_in and not number:
            paragraph.add_run(lead_in, "Strong")
        paragraph.add_run(line)
