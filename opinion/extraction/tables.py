"""Tables of data, as opposed to tables that lay out a page."""

from collections import Counter

from opinion.extraction.layout import Box, Line
from opinion.extraction.outline import Outline

_CELLS = ("td", "th")


def table_around(outline: Outline, line: Line, main: int | None = None) -> Box | None:
    """The outermost table of data that holds this line."""
    found = None
    for box in line.box.outwards():
        if box.tag == "table":
            if box not in outline.tables:
                outline.tables[box] = _holds_data(outline.lines[box.start : box.end], box)
            if outline.tables[box]:
                found = box
    return found


def cell_of(line: Line, table: Box) -> Box | None:
    """The table's own cell that holds the line, whatever that cell nests."""
    cell = None
    for box in line.box.outwards():
        if box is table:
            break
        if box.tag in _CELLS:
            cell = box
    return cell


def _holds_data(lines: list[Line], table: Box) -> bool:
    cells = {cell for line in lines if (cell := cell_of(line, table))}
    full_rows = sum(count > 1 for count in Counter(cell.parent for cell in cells).values())
    if full_rows < 2 or any(cell.end - cell.start > max(len(lines) / 3, 3) for cell in cells):
        return False
    sizes = [line.size for line in lines]
    mostly_links = sum(line.linked > 0.5 for line in lines) >= len(lines) * 0.45
    return not mostly_links and max(sizes) < max(sum(sizes) * 0.6, 150)
