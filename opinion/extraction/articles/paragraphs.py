"""From the lines of an article's box to its text: furniture left out, table rows kept whole."""

import re
from collections.abc import Iterator
from itertools import groupby, islice

from opinion.extraction.articles.cues import (
    is_closing,
    is_control,
    is_dateline,
    is_event_time,
    is_legal,
    is_prose,
)
from opinion.extraction.articles.outline import Outline
from opinion.extraction.articles.roles import Role
from opinion.extraction.articles.tables import cell_of, table_around
from opinion.extraction.articles.teasers import is_headline_link
from opinion.extraction.layout import Box, Line
from opinion.extraction.markup import HEADINGS

_POINTER = re.compile(
    r"\W{0,3}(?:(?:相关|推荐|延伸)(?:阅读|新闻|报道|链接)|(?i:read (?:more|also|next)|related(?: \w+)?"
    r"|see (?:also|more)|also read|watch|more))\s?[：:]"
    r"|(?i:(?:sign up|subscribe) (?:for|to|now|here)|follow (?:us|@|\w+ (?:\w+ )?on))"
    r"|.{0,20}(?:点击(?:上方|下方|蓝字|进入|查看更多)|长按.{0,8}二维码|扫[描码].{0,12}(?:关注|下载)|更多精彩"
    r"|返回\w{2,4}[，,]查看更多|(?:打开|下载).{0,10}(?:APP|App|app|客户端)|登录后.{0,6}(?:评论|留言))|[Cc]lick here"
    r"|[【\[(（]?(?:广告|推广)[】\])）:：]"
)
_ATTACHMENT = re.compile(r"附\s?件|.*\.(?:xlsx?|docx?|pdf|wps|zip|rar)\b", re.IGNORECASE)
_PICTURE_CREDIT = re.compile(r"(?:^|\()(?:Image|Photo|Picture|Credit)s?(?: credit| by|:)[^()]{2,50}\)?$")
_PUBLICATION = re.compile(r"发布|更新|[来來]源|作者|浏览|点击|供稿|^(?:By|Published|Updated)")
_EDITOR = re.compile(r"[（(【\[]\s?(?:责任编辑|責任編輯|责编|编辑)\s?[：:][^）)】\]]{1,30}[）)】\]]$")


def kept_lines(outline: Outline, span: range, main: int, title: str) -> list[int]:
    """The lines of the span that belong to the text. `main` is one that surely does."""
    lines = outline.lines
    kept = [index for index in span if lines[index].text != title and _belongs(outline, lines[index], main)]
    first = next((place for place, index in enumerate(kept) if not _is_preamble(outline, index)), len(kept))
    kept = _without_ending(outline, kept[first:])
    return [i for i in kept if lines[i].size > 15 or not is_closing(lines[i]) or table_around(outline, lines[i].box)]


def render(outline: Outline, kept: list[int]) -> str:
    """One paragraph or table row a line, with tabs between cells."""
    paragraphs = list(_paragraphs(outline, [outline.lines[index] for index in kept]))
    return "\n".join([*paragraphs[:-1], *(_EDITOR.sub("", last) for last in paragraphs[-1:])]).rstrip(" \n")


def _paragraphs(outline: Outline, lines: list[Line]) -> Iterator[str]:
    def cell_around(line: Line) -> Box | None:
        table = table_around(outline, line.box)
        return table and cell_of(line, table)

    placed = [(cell_around(line), line.text) for line in lines]
    for row, entries in groupby(placed, key=lambda entry: entry[0] and entry[0].parent):
        if row is None:
            yield from (text for _, text in entries)
            continue
        cells: dict[object, list[str]] = {cell: [] for cell in row.element.iterchildren("td", "th")}
        for cell, text in entries:
            cells.setdefault(cell and cell.element, []).append(text)
        yield "\t".join(" ".join(texts) for texts in cells.values())


def _belongs(outline: Outline, line: Line, main: int) -> bool:
    aside, table = outline.aside(line.box, main), table_around(outline, line.box)
    in_cell = aside and table and table in islice(aside.outwards(), 1, None) and outline.role(aside) is not Role.HIDDEN
    if aside and not in_cell and not outline.is_folded(aside):
        return False
    if table:
        return True
    if line.size < 60 and (_POINTER.match(line.text) or _is_card(outline, line, main)):
        return False
    if line.box.tag == "td" and line.size < 7 and _has_plain_neighbour(outline, line):
        return True
    if is_control(line):
        return False
    if line.linked >= 0.6:
        return bool(_ATTACHMENT.match(line.text)) or line.text.startswith(("http", "www.")) or _is_linked_sentence(line)
    in_english = line.size < len(line.text) / 2  # Chinese captions often carry the news itself.
    return not (in_english and _is_caption(outline, line))


def _is_card(outline: Outline, line: Line, main: int) -> bool:
    """The summary in a small box that leads to another story."""
    box = line.box.parent if line.box.end - line.box.start == 1 else line.box
    if box is None or not 1 < box.end - box.start <= 3 or box.holds(main):
        return False
    first = outline.lines[box.start]
    return is_headline_link(first) and first.box.tag not in HEADINGS and not _ATTACHMENT.match(first.text)


def _has_plain_neighbour(outline: Outline, cell: Line) -> bool:
    """A row of data has words beside its links and numbers, unlike a pager or a row of buttons."""
    row = cell.box.parent or cell.box
    return any(not line.linked and not is_control(line) for line in outline.lines[row.start : row.end][:12])


def _is_linked_sentence(line: Line) -> bool:
    ends = line.text.endswith(("。", ".", "”")) and not line.text.endswith("..")
    return ends and line.linked < 0.98 and line.size > 12


def _is_caption(outline: Outline, line: Line) -> bool:
    if line.size < 70 and _PICTURE_CREDIT.search(line.text):
        return True
    small = (box for box in islice(line.box.outwards(), 4) if box.end - box.start <= 4)
    return any(box.tag == "figure" or outline.role(box) is Role.CAPTION for box in small)


def _is_preamble(outline: Outline, index: int) -> bool:
    line = outline.lines[index]
    if table_around(outline, line.box) or is_event_time(outline.lines, index):
        return False
    if is_dateline(line) or is_closing(line):
        return True
    return not is_prose(line) and any((stamp.end - stamp.start) * 3 > len(line.text) for stamp in outline.stamps(line))


def _without_ending(outline: Outline, kept: list[int]) -> list[int]:
    """Cut at the first sign-off, disclaimer or "related" heading that has little text after it."""
    lines = outline.lines
    total = sum(lines[index].size for index in kept)
    cut, after = len(kept), 0.0
    for position in range(len(kept) - 1, -1, -1):
        line = lines[kept[position]]
        if (is_closing(line) or is_legal(line)) and not table_around(outline, line.box):
            cut, total, after = position, total - after - line.size, 0.0
        else:
            after += line.size if is_prose(line) or table_around(outline, line.box) else line.size / 4
            if after > min(total * 0.3, 200):
                break
    while cut and _is_loose_end(outline, lines[kept[cut - 1]]):
        cut -= 1
    return kept[:cut]


def _is_loose_end(outline: Outline, line: Line) -> bool:
    if table_around(outline, line.box):
        return False
    if line.box.tag in HEADINGS and not is_prose(line):
        return True
    return is_dateline(line) and (_PUBLICATION.search(line.text) is not None or "：" not in line.text)
