"""Tables of data, as opposed to tables that lay out a page."""

from collections import Counter

from opinion.extraction.articles.outline import Outline
from opinion.extraction.layout import Box, Line


def table_around(outline: Outline, box: Box) -> Box | None:
    """The outermost table of data that holds this box."""
    if box not in outline.tables:
        outer = box.parent and table_around(outline, box.parent)
        is_one = outer is None and box.tag == "table" and _holds_data(outline.lines[box.start : box.end], box)
        outline.tables[box] = box if is_one else outer
    return outline.tables[box]


def cell_of(line: Line, table: Box) -> Box | None:
    """The table's own cell that holds the line, whatever that cell nests."""
    cell = None
    for box in line.box.outwards():
        if box is table:
            break
        if box.tag in ("td", "th"):
            cell = box
    return cell


def _holds_data(lines: list[Line], table: Box) -> bool:
    cells = list(dict.fromkeys(cell for line in lines if (cell := cell_of(line, table))))
    full_rows = [row for row, count in Counter(cell.parent for cell in cells).items() if row and count > 1]
    if len(full_rows) < 2:
        return False
    labels = [lines[row.start - table.start] for row in full_rows]
    if (
        len(labels) > 2
        and len(cells) == 2 * len(labels)
        and all(_is_label(one) and one.text.isalpha() for one in labels)
    ):
        return True  # Names and values, however long.
    size = sum(line.size for line in lines)
    has_big_cell = any(cell.end - cell.start > max(len(lines) / 3, 3) for cell in cells)
    if has_big_cell or max(line.size for line in lines) > max(size * 0.6, 150):
        return False
    header = lines[full_rows[0].start - table.start : full_rows[0].end - table.start]
    is_wide = len(cells) >= 4 * len(full_rows) and sum(line.linked > 0.5 for line in lines) * 3 < len(lines)
    return is_wide or all(map(_is_label, header)) or sum(line.size * line.linked for line in lines) < size * 0.55


def _is_label(line: Line) -> bool:
    return not line.linked and line.size < 12
