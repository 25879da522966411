"""Where an article's text is: the box with most prose near the headline, widened to the parts around it."""

from collections import defaultdict
from itertools import accumulate
from typing import NamedTuple

from opinion.extraction.cues import Role, is_closing, is_comments_heading, is_dateline, is_legal, is_prose
from opinion.extraction.headline import Headline
from opinion.extraction.layout import Box, Line
from opinion.extraction.outline import Outline
from opinion.extraction.tables import table_around
from opinion.extraction.teasers import row_around

_LEAST_SCORE = 4
_RIVALS = 8


class Core(NamedTuple):
    """The box that holds most of the text, and its first and last weighty lines."""

    box: Box
    first: int
    last: int
    weight: float


def weigh(outline: Outline) -> list[float]:
    """How much each line reads like an article's text."""
    weights = []
    for line in outline.lines:
        if line.linked >= 0.6:
            weights.append(0.0)
        elif is_prose(line):
            weights.append(0.0 if is_legal(line) or is_dateline(line) else line.size * (1 - line.linked))
        else:
            weights.append(line.size * (0.5 if line.box.tag in ("td", "th") else 0.2) * (1 - line.linked))
    return weights


def find_core(outline: Outline, weights: list[float], headline: Headline | None) -> Core | None:
    members: dict[Box, list[int]] = defaultdict(list)
    for index, weight in enumerate(weights):
        if weight > 1 and not (headline and headline.start <= index < headline.end):
            members[_home(outline.lines[index])].append(index)
    cores = [_core(box, indexes, weights, headline) for box, indexes in members.items()]
    cores.sort(key=lambda core: -core.weight)
    before = [0.0, *accumulate(weights)]
    best, best_score = None, float(_LEAST_SCORE)
    for core in cores:
        if core.weight * 1.5 <= best_score:
            break
        score = core.weight * _plausibility(outline, core, headline, before)
        if score > best_score:
            best, best_score = core, score
    return best


def _core(box: Box, indexes: list[int], weights: list[float], headline: Headline | None) -> Core:
    if headline and indexes[0] < headline.start < indexes[-1]:
        indexes = [index for index in indexes if index >= headline.end] or indexes
    weighty = [index for index in indexes if weights[index] >= 8] or indexes
    return Core(box, weighty[0], weighty[-1], sum(weights[index] for index in indexes))


def _home(line: Line) -> Box:
    """The box that a line shares with its fellow paragraphs."""
    box = line.box
    if box.end - box.start == 1 and (box.tag not in ("div", "td") or line.size < 150):
        box = box.parent or box
        while box.parent and box.end - box.start == 1 and box.tag != "div":
            box = box.parent
    if box.tag in ("tr", "ul", "ol") and box.parent:
        box = box.parent
    return box


def _plausibility(outline: Outline, core: Core, headline: Headline | None, before: list[float]) -> float:
    factor = 1.5 if outline.role(core.box) is Role.CONTENT else 1.0
    if aside := outline.aside(outline.lines[core.first].box, headline.start if headline else None):
        role = outline.role(aside)
        factor *= 0.03 if role is Role.COMMENTS else 0.25 if role is Role.HIDDEN else 0.1
    if headline is None:
        return factor
    if headline.agrees and row_around(outline.lines[core.last], headline.start):
        factor *= 0.15
    if core.last < headline.start:
        return factor * (0.1 if headline.agrees else 0.5)
    between = outline.lines[headline.end : core.first]
    prose_between = before[max(core.first, headline.end)] - before[headline.end]
    links = sum(line.linked > 0.5 for line in between)
    factor /= 1 + prose_between / 300 + links / 20
    if prose_between > 20 and len(between) < 200:
        if any(is_comments_heading(line) and line.linked < 0.5 for line in between[2:]):
            factor *= 0.15
        elif any(is_closing(line) for line in between[2:]):
            factor *= 0.6
    return factor


def widen(outline: Outline, weights: list[float], core: Core, headline: Headline | None) -> range:
    """The lines of the whole text: an advertisement, a picture or a change of wrapper does not end it."""
    floor = headline.end if headline and headline.start <= core.first else 0
    if floor:
        headers = (box.end for box in outline.lines[floor - 1].box.outwards() if box.tag == "header")
        floor = next((end for end in headers if end <= core.first), floor)
    start, end = core.first, core.last + 1
    kin = _kind(outline.lines[max(range(start, end), key=weights.__getitem__)].box)
    open_before = open_after = True
    for box in core.box.outwards():
        has_headline = box.start < floor
        snug = box is core.box or not has_headline
        if open_before:
            reach = range(start - 1, max(box.start, floor) - 1, -1)
            taken, open_before = _reach(outline, weights, reach, core, kin, snug, box)
            start -= taken
        if open_after:
            taken, open_after = _reach(outline, weights, range(end, box.end), core, kin, snug, box)
            end += taken
        if (has_headline and box.end > end + 3) or box.tag == "article" or not (open_before or open_after):
            break
    return range(start, end)


def _kind(box: Box) -> list[tuple[str, str | None]]:
    """Paragraphs of one text are wrapped alike."""
    kind = [(box.tag, None if box.tag == "p" else box.element.get("class"))]
    return [*kind, (box.parent.tag, box.parent.element.get("class"))] if box.parent else kind


def _reach(
    outline: Outline, weights: list[float], indexes: range, core: Core, kin: object, snug: bool, around: Box
) -> tuple[int, bool]:
    """How many of these lines to take, and whether the text may go on beyond them."""
    gain = best = 0.0
    taken = 0
    for count, index in enumerate(indexes, 1):
        line = outline.lines[index]
        inside = core.box.holds(index)
        if outline.aside(line.box, core.first):
            gain -= 1
        elif table_around(outline, line, core.first):
            gain += max(line.size, 3)
        elif is_closing(line) or is_legal(line):
            if is_comments_heading(line) and indexes.step > 0:
                return taken, False
            gain -= 40
        elif line.linked >= 0.6:
            gain -= 2 if inside else 8
        elif inside or _kind(line.box) == kin:
            gain += max(weights[index], 1)
        elif weights[index] >= 8:
            gain += weights[index] * (0.6 if snug else 0.4) - 10
        else:
            gain += 0.3 if snug and line.box.tag != "div" else -1
        if gain > best:
            best, taken = gain, count
        elif gain < best - 120:
            return taken, False
    return taken, True
