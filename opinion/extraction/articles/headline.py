"""The headline as displayed: the line that agrees with the page's title and stands above its text."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from opinion.extraction.articles.cues import is_closing, is_dateline, is_prose, is_story_link
from opinion.extraction.articles.outline import Outline
from opinion.extraction.articles.roles import Role
from opinion.extraction.articles.titles import SITE_NAME
from opinion.extraction.layout import Line
from opinion.extraction.markup import Element, size

_LABEL = re.compile(r"^(?:(?:标\s*题|名\s*称|主\s*题)[：:]|[》〉>»·•■◆●▲])\s*")
_BREADCRUMB = re.compile(r"位置\s?[：:]|[>›»〉].+[>›»〉]|^首[页頁]\s?[>›»/-]")
_SECTION_NUMBER = re.compile(r"[(（]?[一二三四五六七八九十]+[、)）]")
_BADGE = re.compile(r"\W*(?:原创|独家|置顶|转载|精华|热|荐|新)?\W*")
_LOGO = re.compile(r"logo|brand|masthead|site-?_?(?:name|title)|blog-?title", re.IGNORECASE)
_HOME = re.compile(r"(?:(?:https?:)?//[^/]+)?/?")
_TAG_POINTS = {"h1": 2.5, "h2": 1.5, "h3": 1.0, "h4": 0.7, "h5": 0.5, "h6": 0.5}
_LONGEST = 90
_LOOK_BACK = 14
_MOST_CANDIDATES = 30
_CERTAIN = 9
_CONVINCING = 7.5


class Headline(NamedTuple):
    text: str
    start: int
    end: int
    points: float
    agrees: bool  # With the title in the head.


def find_candidates(outline: Outline) -> list[Headline]:
    """Lines that repeat the head's title, are the main heading, or stand above a dateline; likeliest first."""
    written = outline.titles.written
    places = [
        index
        for index, line in enumerate(outline.lines)
        if (1 if not line.linked else 5) < line.size < _LONGEST
        and (line.text[:5] in written or line.text[-5:] in written or line.box.tag == "h1")
    ]
    found: dict[int, Headline] = {}
    for index in sorted(places, key=lambda index: _is_unpromising(outline.lines[index]))[:_MOST_CANDIDATES]:
        found[index] = _judge(outline, index)
        if found[index].points > _CERTAIN and found[index].agrees:
            break
    if not any(headline.points > _CONVINCING for headline in found.values()):
        found |= {index: _judge(outline, index) for index in islice(_above_datelines(outline), 6) if index not in found}
    return sorted((headline for headline in found.values() if headline.points > 2), key=lambda one: -one.points)


def choose_headline(outline: Outline, known: list[Headline], text_start: int) -> Headline | None:
    """The best headline for a text that starts at the given line."""
    lines = outline.lines

    def points(headline: Headline) -> float:
        if headline.start > text_start + 2:
            return headline.points - 3
        links_between = sum(line.linked > 0.5 for line in lines[headline.end : text_start])
        return headline.points + headline.agrees - min(links_between * 0.15, 2.5)

    best = max(known, key=points, default=None)
    if best and points(best) > _CONVINCING:
        return best
    near = range(max(text_start - _LOOK_BACK, 0), min(text_start + 3, len(lines)))
    others = [_judge(outline, index) for index in near if _could_be_one(lines[index])]
    best = max([*known, *others], key=points, default=None)
    return best if best and points(best) >= 1.5 else None


def elements_below(outline: Outline, headline: Headline) -> Iterator[Element]:
    """The next few after it, where small print and pictures stand that no line of text shows."""
    for box in islice(outline.lines[headline.start].box.outwards(), 3):
        if box.end - box.start <= 3:
            yield from islice(box.element.itersiblings(), 2)


def _is_unpromising(line: Line) -> bool:
    return line.size < 6 or (line.linked > 0 and line.box.tag not in _TAG_POINTS)


def _could_be_one(line: Line) -> bool:
    return 3 < line.size < _LONGEST and line.linked < 0.5 and not is_dateline(line)


def _above_datelines(outline: Outline) -> Iterator[int]:
    lines = outline.lines
    for index in range(len(lines) - 1):
        line, below = lines[index : index + 2]
        if not line.linked and below.linked < 0.6 and below.size < 50 and _could_be_one(line):
            dated = is_dateline(below) or (below.text[0].isdigit() and outline.stamps(below))
            if dated and not line.text.endswith(("。", "…")) and not outline.stamps(line):
                yield index


def _judge(outline: Outline, index: int) -> Headline:
    line = outline.lines[index]
    boxes = [box for box in islice(line.box.outwards(), 3) if box.end - box.start <= 3]
    marked = max((_TAG_POINTS.get(box.tag, 0) for box in boxes), default=0)
    marked += any(outline.role(box) is Role.TITLE for box in boxes)
    text, start, end = _wording(outline, index, whole_box=marked > 0)
    setting = _points_for_what_follows(outline, end)
    is_site = setting < 2 and bool(SITE_NAME.fullmatch(text) or any(_LOGO.search(box.names) for box in boxes))
    agreement = 0.0 if is_site else outline.titles.agreement(text)
    length = size(text)
    points = 5 * agreement**2 * min(length / 8, 1) + marked + min(length, 12) / 12 + setting - 2 * is_site
    if line.linked > 0.5:
        home = any(_HOME.fullmatch(anchor.get("href", "-")) for anchor in islice(line.box.element.iter("a"), 5))
        points -= 4 if home else 0.7 if marked else 2.5
    if aside := outline.aside(line.box):
        in_footer = aside.start > len(outline.lines) / 2 and "foot" in aside.tag + aside.names.lower()
        points -= 5 if in_footer else 0 if aside.holds(end + 3) else 2
    points -= 3 * bool(_BREADCRUMB.search(line.text) or is_closing(line))
    if agreement < 0.9:
        points -= 2 * bool(text.endswith(("。", "：", ":", "…", "...")) or _SECTION_NUMBER.match(text))
        above = outline.lines[max(index - 2, 0) : index]
        points -= 2 * (not marked and is_prose(line) and length > 35 and any(map(is_story_link, above)))  # A summary.
    return Headline(text, start, end, points, agreement > 0.6)


def _wording(outline: Outline, index: int, whole_box: bool) -> tuple[str, int, int]:
    """A headline may be broken over lines, or share its line with a date, a badge or a breadcrumb."""
    line, titles = outline.lines[index], outline.titles
    box = line.box
    options = [(_LABEL.sub("", line.text), index, index + 1)]
    broken = outline.lines[box.start : box.end] if 1 < box.end - box.start <= 3 else []
    if broken and all(part.box is box and not is_dateline(part) for part in broken):
        joined = (" ".join(part.text for part in broken), box.start, box.end)
        options.insert(0 if whole_box and not outline.stamps(broken[-1]) else 1, joined)
    if len(line.pieces) > 1:
        piece = " ".join(
            max(line.pieces, key=lambda piece: len(piece.strip()) * (piece.strip() in titles.written)).split()
        )
        rest = line.text.replace(piece, "")
        if not whole_box or len(rest) > 7 or _BADGE.fullmatch(rest):
            options.append((piece, index, index + 1))
    if _BREADCRUMB.search(line.text) and len(titles.main) > 7 and titles.main in line.text:
        options.append((titles.main, index, index + 1))
    if len(options) == 1:
        return options[0]
    return max(options, key=lambda option: titles.agreement(option[0]) > 0.99)


def _points_for_what_follows(outline: Outline, end: int) -> float:
    """Up to two for a dateline, and one for prose."""
    points = 0.0
    for distance, line in enumerate(outline.lines[end : end + 8]):
        prose = is_prose(line)
        if (
            distance < 4
            and not points
            and (is_dateline(line) or (not prose and line.linked < 1 and outline.stamps(line)))
        ):
            points = 0.0 if is_story_link(line) and not is_dateline(line) else 2.0 - 0.3 * distance
        elif prose:
            return points + 1
        elif distance == 0 and is_story_link(line):
            break
    return points
