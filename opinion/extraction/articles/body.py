"""The core of an article's text: the box with most prose that plausibly belongs to the headline."""

from collections import defaultdict
from itertools import accumulate, islice
from typing import NamedTuple

from opinion.extraction.articles.cues import (
    is_closing,
    is_comments_heading,
    is_control,
    is_dateline,
    is_legal,
    is_prose,
)
from opinion.extraction.articles.datelines import is_other_date, is_signature
from opinion.extraction.articles.headline import Headline
from opinion.extraction.articles.outline import Outline
from opinion.extraction.articles.roles import Role
from opinion.extraction.articles.tables import table_around
from opinion.extraction.articles.teasers import is_headline_link, row_around
from opinion.extraction.layout import Box, Line
from opinion.extraction.markup import HEADINGS

SENTENCE = 8  # The weight of the shortest sentence.
_LEAST_SCORE = 4
_CONTENT_BONUS = 1.5
_RIVALS = 40
_FAR = 200  # Lines.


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
            furniture = is_legal(line) or is_dateline(line) or is_closing(line)
            weights.append(0.0 if furniture else line.size * (1 - line.linked))
        else:
            weights.append(line.size * (0.5 if line.box.tag in ("td", "th") else 0.2) * (1 - line.linked))
    return weights


def find_core(outline: Outline, weights: list[float], headline: Headline | None) -> Core | None:
    members: dict[Box, list[int]] = defaultdict(list)
    for index, weight in enumerate(weights):
        if weight > 0.35 and not (headline and headline.start <= index < headline.end):
            members[_home(outline.lines[index])].append(index)
    cores = sorted((_core(*member, weights, headline) for member in members.items()), key=lambda core: -core.weight)
    before = [0.0, *accumulate([weight if weight >= SENTENCE else 0 for weight in weights])]
    links_before = [0, *accumulate([line.linked > 0.5 for line in outline.lines])]
    best, best_score = None, float(_LEAST_SCORE)
    nearest = sorted(cores[_RIVALS:], key=lambda core: abs(core.first - headline.end))[:3] if headline else []
    for core in cores[:_RIVALS] + nearest:
        if core.weight * _CONTENT_BONUS > best_score:
            score = core.weight * _plausibility(outline, core, headline)
            if score > best_score and headline:
                score *= _nearness(core, headline, before, links_before)
                if score > best_score and core.last >= headline.start:
                    score *= _continuity(outline, core, headline, before)
            if score > best_score:
                best, best_score = core, score
    return best or (headline and _first_words(outline, headline))


def _first_words(outline: Outline, headline: Headline) -> Core | None:
    """A text too short to weigh, such as "See the attachment", is known by its box or its place."""
    for index, line in enumerate(outline.lines[headline.end : headline.end + 6], headline.end):
        if is_closing(line) or (index > headline.end and is_signature(outline, index)):
            break
        if is_dateline(line) or is_control(line) or outline.stamps(line) or outline.aside(line.box, headline.start):
            continue
        if table := table_around(outline, line.box):
            return Core(table, index, table.end - 1, 0)
        for box in islice(line.box.outwards(), 3):
            if box.start == index and box.end - index < 8 and outline.role(box) is Role.CONTENT:
                return Core(box, index, box.end - 1, 0)
        if line.text.startswith("附件") or (line.text.endswith("。") and not is_legal(line)):
            return Core(line.box, index, index, 0)
    return None


def _core(box: Box, indexes: list[int], weights: list[float], headline: Headline | None) -> Core:
    if headline and indexes[0] < headline.start < indexes[-1]:
        indexes = [index for index in indexes if index >= headline.end] or indexes
    weighty = [index for index in indexes if weights[index] >= SENTENCE] or indexes
    return Core(box, weighty[0], weighty[-1], sum([weights[index] for index in indexes]))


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


def _plausibility(outline: Outline, core: Core, headline: Headline | None) -> float:
    """By what its box is called."""
    factor = _CONTENT_BONUS if outline.role(core.box) is Role.CONTENT else 1.0
    first = outline.lines[core.first]
    if (
        core.weight < 2 * SENTENCE
        and core.last - core.first < 4
        and not is_prose(first)
        and (is_dateline(first) or outline.stamps(first))
    ):
        return 0
    aside = outline.aside(first.box, headline.start if headline else None)
    if aside is None:
        return factor
    if outline.role(aside) is Role.HIDDEN:
        return factor * 0.25
    below_headline = headline is None or 0 <= aside.start - headline.end < 4
    if outline.role(aside) is Role.COMMENTS:
        return min(0.03, 6 / core.weight) if below_headline else 0
    return factor * 0.1 if core.weight > 100 else 0


def _nearness(core: Core, headline: Headline, before: list[float], links_before: list[int]) -> float:
    """By how much stands between the headline and it."""
    if core.last < headline.start:
        return 0.1 if headline.agrees else 0.5
    start, end = headline.end, max(core.first, headline.end)
    return 1 / (1 + (before[end] - before[start]) / 300 + (links_before[end] - links_before[start]) / 20)


def _continuity(outline: Outline, core: Core, headline: Headline, before: list[float]) -> float:
    """By the signs, between the headline and it, that something else has begun."""
    between = range(headline.end, max(core.first, headline.end))
    if any(_opens_comments(outline.lines[index]) for index in between[-4:]) or _is_a_remark_or_teaser(outline, between):
        return 0
    factor = 0.15 if headline.agrees and row_around(outline.lines[core.last], headline.start) else 1.0
    if before[between.stop] > before[between.start] and len(between) < _FAR:
        told = next(index for index in between if before[index + 1] > before[index])
        if _is_signed_again(outline, headline, told, core.first):
            return factor * 0.1
        if any(map(is_closing, outline.lines[told : core.first])):
            return factor * 0.6
    return factor


def _is_a_remark_or_teaser(outline: Outline, between: range) -> bool:
    """Whether the lines before a text end in a second date, or in a link under "related"."""
    if len(between) < 2:
        return False
    lines, last = outline.lines, between[-1]
    if is_headline_link(lines[last]):
        card = lines[last + 1].box.parent or lines[last].box
        return card.holds(last) and card.end - card.start <= 4 and any(is_closing(lines[i]) for i in between[-8:])
    dates = ((index, stamp) for index in between[:-1][:4] for stamp in outline.stamps(lines[index]))
    return is_signature(outline, last) and not all(is_other_date(outline, *date) for date in dates)


def _opens_comments(line: Line) -> bool:
    return line.linked < 0.5 and is_comments_heading(line) and (line.box.tag in HEADINGS or "友" in line.text)


def _is_signed_again(outline: Outline, headline: Headline, told: int, first: int) -> bool:
    """Headline, date, text and then another date: what follows is a comment or the next article."""
    lines = outline.lines
    again = lines[max(first - 3, told + 1) : first]
    if any(line.text == headline.text for line in lines[told:first]):
        return False
    return all(
        any(line.size < 40 and not is_prose(line) and outline.stamps(line) for line in part)
        for part in (again, lines[headline.end : told][:8])
    )
