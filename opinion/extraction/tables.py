"""Tables of data, as opposed to tables that lay out a page."""

from collections import Counter

from opinion.extraction.layout import Box, Line
from opinion.extraction.outline import Outline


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
    if len(full_rows) < 2 or any(cell.end - cell.start > max(len(lines) / 3, 3) for cell in cells):
        return False
    size = sum(line.size for line in lines)
    if max(line.size for line in lines) > max(size * 0.6, 150):
        return False
    first = full_rows[0]
    headed = all(
        not line.linked and line.size < 12 for line in lines[first.start - table.start : first.end - table.start]
    )
    return headed or sum(line.size * line.linked for line in lines) < size * 0.55
