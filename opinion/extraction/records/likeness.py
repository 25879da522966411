"""Which sibling subtrees are alike, as the rows that one template writes."""

import re
from collections import Counter

from opinion.extraction.markup import Element
from opinion.extraction.records.candidates import Candidate

Shape = Counter[tuple[str, ...]]
Row = tuple[Element, list[Candidate]]

ALIKE = 0.6
_DECORATION = frozenset({"b", "strong", "em", "i", "u", "font", "br", "sup", "img", "script", "style", "svg", "input"})
_MOST_KINDS = 12
_SHAPE_DEPTH = 5


def shape_of(element: Element) -> Shape:
    """Each node of the subtree, named by the tags that lead down to it."""
    nodes: list[tuple[Element, tuple[str, ...]]] = [(element, (str(element.tag),))]
    for node, path in nodes:  # It grows as it is read.
        if len(path) < _SHAPE_DEPTH and len(node):
            nodes += [(child, (*path, str(child.tag))) for child in node[:12] if child.tag not in _DECORATION]
    return Counter([path for _, path in nodes])


def similarity(one: Shape, other: Shape) -> float:
    """(n1 + n2 - differing) / (n1 + n2), where a node differs if the other subtree has none in its place."""
    shared = sum([min(one[path], other[path]) for path in one.keys() & other.keys()])
    return 2 * shared / (one.total() + other.total())


def sort_into_kinds(rows: list[Row]) -> list[list[Row]]:
    """By shape, or by the form of their headline, which is all that the results of a search may share."""
    if len(rows) < 2:
        return [rows] if rows else []
    shapes: dict[Element, Shape] = {}  # Most rows are matched by their marks, and never need theirs.

    def shape(row: Element) -> Shape:
        return shapes.get(row) or shapes.setdefault(row, shape_of(row))

    kinds: list[tuple[set[object], list[Row]]] = []
    for row, links in rows:
        marks = _marks(row, links)
        for known, members in kinds[-_MOST_KINDS:]:
            recent = (other for other, _ in members[:-5:-1] if other.tag == row.tag)
            if marks & known or any(similarity(shape(row), shape(other)) >= ALIKE for other in recent):
                known |= marks
                members.append((row, links))
                break
        else:
            kinds.append((marks, [(row, links)]))
    return [members for _, members in kinds]


def _marks(row: Element, links: list[Candidate]) -> set[object]:
    best = max(links, key=lambda link: link.weight)
    marks: set[object] = set()
    if best.headed:
        marks.add(next((tag for tag in best.path_from(row) if re.fullmatch(r"h\d", tag)), row.tag))
    if best.weight >= 6 and len(links) <= 8:
        marks.add((row.tag, best.pattern))
        if row.tag == "li":
            marks.add("li")
    return marks
