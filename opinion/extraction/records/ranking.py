"""Which of a page's blocks is its list, and which others continue it."""

import math
import re
from collections.abc import Callable
from itertools import islice
from statistics import fmean

from opinion.extraction.markup import Element, names_of
from opinion.extraction.records.blocks import Block
from opinion.extraction.records.likeness import ALIKE, similarity
from opinion.extraction.records.places import ASIDE_HEADING, Places, is_list_like, is_out_of_sight

Relevance = Callable[[str], float]

_PINNED = re.compile(
    r"置顶|置頂|头条|stick|pinned|zhiding|(?<![a-z])(?:top|first|lead|featured)(?![a-z])", re.IGNORECASE
)
_VARYING = re.compile(r"\d+|\b(?:odd|even|first|last|clearfix|cf|on|active)\b")
_FRONT_PAGE = re.compile(r"[^/]*/(?:index\.\w+)?\?")
_RUN_TAGS = ("table", "tbody", "tr", "ul")
_BOX_TAGS = (*_RUN_TAGS, "ol", "dl", "div", "td")
_MOST_LISTS = 12
_FARTHEST_COUSIN = 7
_LEAST_SCORE = 3.0


def ranked_lists(blocks: list[Block], places: Places, url: str, relevance: Relevance | None) -> list[Block]:
    """Whole lists, each joined from its parts, the likeliest first."""
    folder = url.partition("?")[0].rpartition("/")[0] + "/"

    def score(block: Block) -> float:
        topical = fmean(relevance(entry.title) for entry in block.entries[:30]) if relevance else 0
        return _evidence(block, folder) + places.standing(block) + 1.5 * topical

    scores = {block: score(block) for block in blocks}
    lists: dict[Block, float] = {}
    taken: set[Block] = set()
    for block in sorted(blocks, key=lambda block: -scores[block]):
        if block not in taken and len(lists) < _MOST_LISTS:
            rest = [other for other in blocks if other not in taken and _continues(block, other, places)]
            taken.update([block, *rest])
            if rest:
                whole = Block(block.parent, [entry for part in (block, *rest) for entry in part.entries])
                lists[whole] = max(score(whole), scores[block])
            else:
                lists[block] = scores[block]
    ranked = sorted(lists, key=lambda block: -lists[block])
    return [
        block
        for block in ranked
        if not places.says_empty(block) and lists[block] >= _LEAST_SCORE and _is_no_menu(block, places)
    ]


def _is_no_menu(block: Block, places: Places) -> bool:
    many = len(block.entries) >= 10 and "*" in block.pattern
    return is_list_like(block) or (many and not places.against(block.parent)) or block.entries[0].link.headed


def _evidence(block: Block, folder: str) -> float:
    """What the rows themselves say for being the list. The weights are set by judgment, not fitted."""
    rows = block.entries[:30]
    return (
        0.8 * math.log(len(rows))
        + 1.5 * math.log(max(min(block.headline_size, 18), 12 * block.described, 1))
        + 1.8 * block.dated
        + 0.9 * block.described
        + 0.5 * fmean([entry.link.headed for entry in rows])
        + 0.5 * fmean(["*" in entry.link.pattern for entry in rows])
        + 0.5 * fmean([entry.link.url.startswith(folder) for entry in rows]) * (folder.count("/") > 3)
        - 1.5 * fmean([bool(_FRONT_PAGE.fullmatch(entry.link.pattern)) for entry in rows])
        - 2.5 * fmean([entry.holds_a_list for entry in rows])
    )


def _continues(main: Block, other: Block, places: Places) -> bool:
    """Whether `other` is the same list: its pinned rows, or its next few rows after a rule or an advertisement."""
    if other is main or other.headline_size < main.headline_size * 0.4 or not (routes := _routes(main, other)):
        return False
    up, down = routes
    same_pages = any(entry.link.pattern == main.pattern for entry in other.entries)
    akin = same_pages or other.dated > 0.5
    if (
        any(entry.holds_a_list or entry.element in up for entry in other.entries)
        or places.against(other.parent) > places.against(main.parent) + 0.5
        or (is_out_of_sight(other) != is_out_of_sight(main) and not same_pages)
    ):
        return False
    if akin and max(len(up), len(down)) <= 2 and _is_pinned(other, down, places):
        return True
    if abs(main.dated - other.dated) > 0.6 or (down and any(entry.element is down[-1] for entry in main.entries)):
        return False
    if not up and not down:
        return same_pages and (other.dated > 0.5 or other.headline_size >= main.headline_size * 0.6)
    if not down and len(up) <= 2 and len(other.entries) <= 3 and same_pages and main.dated > 0.5:
        return True  # A lead story.
    if similarity(main.shape, other.shape) < ALIKE or (places.paged in up) != (places.paged in down):
        return False
    if [node.tag for node in up] != [node.tag for node in down]:
        return len(up) + len(down) == 1 and same_pages
    return _one_template(up, down, akin, places)


def _one_template(up: list[Element], down: list[Element], akin: bool, places: Places) -> bool:
    """Whether two cousins, reached by the same tags, are parts of one list or like boxes of a front page."""
    alike = list(map(_style, up)) == list(map(_style, down))
    near = (*islice(up[-1].itersiblings(), 6), *islice(up[-1].itersiblings(preceding=True), 6))
    twins = [node for node in near if node.tag == up[-1].tag and _style(node) == _style(up[-1])]
    if alike and sum(node.find(f".//{up[0].tag}") is not None for node in twins if up[0].tag in _BOX_TAGS) >= 2:
        return True
    later = down if places.comes_before(up[-1], down[-1]) else up
    heading = places.heading(later[0])
    if heading and not re.search(r"\d|[今昨]天|主题", heading):
        return alike and akin and any(_style(node)[0] for node in up[-2:])
    return (alike and (akin or len(up) == 1)) or (akin and len(up) <= 2 and all(node.tag in _RUN_TAGS for node in up))


def _is_pinned(block: Block, route: list[Element], places: Places) -> bool:
    first = block.entries[0]
    marks = " ".join([*map(names_of, (*route, first.element)), places.heading(block.parent), *first.runs[:2]])
    return (
        len(block.entries) <= 8
        and bool(_PINNED.search(marks))
        and not ASIDE_HEADING.search(places.heading(block.parent))
    )


def _routes(one: Block, other: Block) -> tuple[list[Element], list[Element]] | None:
    """The elements between each of the two and their common ancestor, if that is near."""
    up, down = one.ancestors[:_FARTHEST_COUSIN], other.ancestors[:_FARTHEST_COUSIN]
    common = next((node for node in down if node in up), None)
    return None if common is None else (up[: up.index(common)], down[: down.index(common)])


def _style(element: Element) -> tuple[list[str], str | None]:
    return _VARYING.sub("", element.get("class") or "").split(), element.get("width")
