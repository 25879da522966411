"""The foot of a page that does not name it as such."""

from opinion.extraction.articles.cues import is_dateline, is_legal, is_prose
from opinion.extraction.articles.headline import Headline
from opinion.extraction.articles.outline import Outline
from opinion.extraction.articles.teasers import is_headline_link
from opinion.extraction.layout import Box

_MOST_PROSE = 140
_SHORTEST_LIST = 4


def find_footer(outline: Outline, headline: Headline) -> set[Box]:
    """The few sentences that end a page, after the headline's whole column or after a list of other stories."""
    lines = outline.lines
    columns = [box for box in lines[headline.start].box.outwards() if box.end < len(lines)]
    if not columns:
        return set()
    column = columns[-1]
    start, prose, links = len(lines), 0.0, 0
    for index in range(len(lines) - 1, column.end - 1, -1):
        line = lines[index]
        links = links + 1 if is_headline_link(line) else 0 if line.size > 8 else links
        if links == _SHORTEST_LIST:
            start = index
        elif is_prose(line) and not is_legal(line) and (prose := prose + line.size) > _MOST_PROSE:
            break
    else:
        if _is_whole(outline, column, headline):
            start = column.end
    return {box for line in lines[start:] if is_prose(line) for box in line.box.outwards() if box.start >= start}


def _is_whole(outline: Outline, column: Box, headline: Headline) -> bool:
    """Whether the column has text, links or pictures, and is not just a header above a short body."""
    if column.tag == "header":
        return False
    below = outline.lines[headline.end : column.end]
    if any(not is_dateline(line) and (is_prose(line) or line.text.endswith("。")) for line in below):
        return True
    if sum(map(is_headline_link, outline.lines[column.start : column.end])) >= _SHORTEST_LIST:
        return True
    return len(below) < 4 and next(column.element.iter("img", "video"), None) is not None
