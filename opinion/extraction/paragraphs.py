"""From the lines of an article's box to its text: furniture left out, table rows kept whole."""

import re
from collections.abc import Iterator
from itertools import groupby

from opinion.extraction.cues import HEADINGS, Role, is_closing, is_control, is_dateline, is_legal, is_prose
from opinion.extraction.layout import Box, Line, read_lines
from opinion.extraction.outline import Outline
from opinion.extraction.page import parse_html
from opinion.extraction.tables import cell_of, table_around

_POINTER = re.compile(
    r"\W{0,3}(?:(?:相关|推荐|延伸)(?:阅读|新闻|报道|链接)|(?i:read (?:more|also|next)|related(?: \w+)?|see (?:also|more)|also read|watch|more))\s?[：:]"
    r"|.{0,20}(?:点击(?:上方|下方|蓝字|进入|查看更多)|长按.{0,8}二维码|扫[描码].{0,12}(?:关注|下载)|(?:打开|下载).{0,10}(?:APP|App|app|客户端)|返回搜狐|更多精彩)"
    r"|(?i:(?:sign up|subscribe) (?:for|to|now|here)|follow (?:us|@|\w+ (?:\w+ )?on)|click here)"
)
_ATTACHMENT = re.compile(r"附\s?件|.*\.(?:xlsx?|docx?|pdf|wps|zip|rar)\b", re.IGNORECASE)
_WHEN = re.compile(r"(?!发布|更新)\w{0,4}(?:时\s?间|日\s?期)[：:]")  # With a place after it, the time of an event.
_WHERE = re.compile(r"\w{0,4}(?:地\s?[点址]|主讲|对象|范围|区域|报告人)")
_PICTURE_CREDIT = re.compile(r"(?:^|\()(?:Image|Photo|Picture|Credit)s?(?: credit| by|:)[^()]{2,50}\)?$")
_SIGN_OFF = re.compile(r"\s*[（(【\[]\s*(?:责任编辑|責任編輯|责编|编辑)\s*[：:][^）)】\]]{1,30}[）)】\]]$")


def html_text(fragment: str) -> str:
    """The paragraphs of a piece of HTML, one a line."""
    return "\n".join(line.text for line in read_lines(parse_html(fragment)))


def kept_lines(outline: Outline, span: range, main: int, title: str) -> list[int]:
    """The lines of the span that belong to the text. `main` is one that surely does."""
    lines = outline.lines
    kept = [index for index in span if lines[index].text != title and _belongs(outline, index, main)]
    while kept and _is_preamble(outline, kept[0]):
        del kept[0]
    return _without_ending(outline, kept)


def render(outline: Outline, kept: list[int]) -> str:
    """One paragraph or table row a line, with tabs between cells."""
    return _SIGN_OFF.sub("", "\n".join(_paragraphs(outline, [outline.lines[index] for index in kept])))


def _paragraphs(outline: Outline, lines: list[Line]) -> Iterator[str]:
    def place(line: Line) -> Box | None:
        table = table_around(outline, line)
        return table and cell_of(line, table)

    placed = [(place(line), line.text) for line in lines]
    for row, entries in groupby(placed, key=lambda entry: entry[0] and entry[0].parent):
        if row is None:
            yield from (text for _, text in entries)
            continue
        cells: dict[object, list[str]] = {cell: [] for cell in row.element.iterchildren("td", "th")}
        for cell, text in entries:
            cells.setdefault(cell and cell.element, []).append(text)
        yield "\t".join(" ".join(texts) for texts in cells.values())


def _belongs(outline: Outline, index: int, main: int) -> bool:
    line = outline.lines[index]
    if aside := outline.aside(line.box, main):
        folded = outline.role(aside) is Role.HIDDEN and aside.end - aside.start > 1 and line.box.tag == "p"
        if not (
            folded and sum(map(is_prose, outline.lines[aside.start : aside.end])) * 3 > 2 * (aside.end - aside.start)
        ):
            return False
    if table_around(outline, line):
        return True
    if line.size < 60 and (_POINTER.match(line.text) or is_control(line)):
        return False
    if line.linked >= 0.6:
        return bool(_ATTACHMENT.match(line.text)) or line.text.startswith(("http", "www.")) or _is_linked_sentence(line)
    return not (line.size < len(line.text) / 2 and _is_caption(outline, line))


def _is_linked_sentence(line: Line) -> bool:
    return (
        line.linked < 0.95 and line.size > 12 and line.text.endswith(("。", ".", "”")) and not line.text.endswith("..")
    )


def _is_caption(outline: Outline, line: Line) -> bool:
    return bool(_PICTURE_CREDIT.search(line.text)) or any(
        box.tag == "figure" or outline.role(box) is Role.CAPTION
        for box in line.box.outwards()
        if box.end - box.start <= 4
    )


def _is_preamble(outline: Outline, index: int) -> bool:
    line = outline.lines[index]
    if table_around(outline, line):
        return False
    if _WHEN.match(line.text) and any(_WHERE.match(near.text) for near in outline.lines[index + 1 : index + 3]):
        return False
    return is_dateline(line) or is_closing(line) or (not is_prose(line) and _is_mostly_date(outline, line))


def _is_mostly_date(outline: Outline, line: Line) -> bool:
    return any((stamp.end - stamp.start) * 3 > len(line.text) for stamp in outline.stamps(line))


def _without_ending(outline: Outline, kept: list[int]) -> list[int]:
    """Cut at the first sign-off, disclaimer or "related" heading that has little text after it."""
    lines = outline.lines
    total = sum(lines[index].size for index in kept)
    cut, after = len(kept), 0.0
    for position in range(len(kept) - 1, -1, -1):
        line = lines[kept[position]]
        if (is_closing(line) or is_legal(line)) and not table_around(outline, line):
            cut, total, after = position, total - after - line.size, 0.0
        else:
            after += line.size if is_prose(line) else line.size / 4
            if after > min(total * 0.3, 200):
                break
    while cut and _is_loose_end(outline, lines[kept[cut - 1]]):
        cut -= 1
    return kept[:cut]


def _is_loose_end(outline: Outline, line: Line) -> bool:
    if line.box.tag in HEADINGS and not is_prose(line):
        return True
    return is_dateline(line) and not _WHEN.search(line.text) and not table_around(outline, line)
