"""Data blocks: runs of sibling subtrees that are alike, as a template writes them."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import groupby
from statistics import fmean

from opinion.extraction.markup import Element, size
from opinion.extraction.records.entries import Candidate, Entry, read_entries
from opinion.extraction.rows import share_out
from opinion.urls import host_of

Shape = Counter[tuple[str, ...]]

ALIKE = 0.6
_DECORATION = frozenset({"b", "strong", "em", "i", "u", "font", "br", "sup", "img", "script", "style", "svg", "input"})
_ROW_TAGS = frozenset({"li", "tr", "dl", "dd", "article", "div", "p", "table", "td", "a"})
_MOST_LINKS_IN_A_ROW = 60
_ADVERTISEMENT = frozenset(
    {"广告", "廣告", "推广", "商业推广", "赞助", "Ad", "Ads", "Advertisement", "Sponsored", "Promoted"}
)
_MOST_KINDS = 12
_SHAPE_DEPTH = 5


@dataclass(eq=False)
class Block:
    parent: Element
    entries: list[Entry]

    @cached_property
    def headline_size(self) -> float:
        return fmean([min(size(entry.title), 22) for entry in self.entries])

    @cached_property
    def dated(self) -> float:
        return fmean([entry.published is not None for entry in self.entries])

    @cached_property
    def described(self) -> float:
        return fmean([bool(entry.summary) for entry in self.entries[:30]])

    @cached_property
    def ancestors(self) -> list[Element]:
        return [self.parent, *self.parent.iterancestors()]

    @cached_property
    def pattern(self) -> str:
        return Counter(entry.link.pattern for entry in self.entries).most_common(1)[0][0]

    @cached_property
    def has_plain_rows(self) -> bool:
        """Each row is one record, so that what repeats inside a row is no list of its own."""
        entries = self.entries
        regular = sum(entry.link.pattern == self.pattern or entry.link.headed for entry in entries)
        return regular >= max(2, len(entries) * 0.6) and fmean([entry.holds_a_list for entry in entries]) < 0.3

    @cached_property
    def shape(self) -> Shape:
        return shape_of(self.entries[len(self.entries) // 2].element)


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


def find_blocks(candidates: list[Candidate], now: datetime) -> list[Block]:
    held: dict[Element, list[Candidate]] = {}
    children: dict[Element, list[Element]] = {}
    for candidate in candidates:
        node = candidate.element
        while (parent := node.getparent()) is not None:
            if node not in held:
                held[node] = []
                children.setdefault(parent, []).append(node)
            held[node].append(candidate)
            node = parent
    blocks = []
    waiting = [node for node in children if node.getparent() is None]
    alone: dict[Candidate, list[Block]] = {}
    while waiting:
        parent = waiting.pop()
        nodes = children.get(parent, [])
        records: set[Element] = set()
        for group in _alike([(node, held[node]) for node in nodes if len(held[node]) <= _MOST_LINKS_IN_A_ROW]):
            if len(group) == 1 and not _may_stand_alone(*group[0]):
                continue
            if not (entries := _without_strays(read_entries(group, now))):
                continue
            if len(group) > 1 and _are_parts_of_one_row(parent, entries):
                continue
            attach_loose_text(entries)
            block = Block(parent, entries)
            if len(group) > 1:
                blocks.append(block)
                if block.has_plain_rows:
                    records.update(entry.element for entry in entries if not entry.holds_a_list)
            elif not entries[0].holds_a_list:
                alone.setdefault(entries[0].link, []).append(block)
        waiting.extend(node for node in reversed(nodes) if node not in records)
    styles = {_style(entry) for block in blocks if block.has_plain_rows for entry in block.entries}
    return blocks + [_own_row(nested, styles) for nested in alone.values()]


def _are_parts_of_one_row(parent: Element, entries: list[Entry]) -> bool:
    """A headline, its file and its author lead to different kinds of page."""
    kinds = {entry.link.pattern for entry in entries}
    return parent.tag in ("li", "tr", "p", "dd") and len(entries) <= 4 and len(kinds) == len(entries)


def _style(entry: Entry) -> tuple[object, ...]:
    return entry.element.tag, entry.element.get("class"), entry.link.pattern


def _own_row(nested: list[Block], styles: set[tuple[object, ...]]) -> Block:
    """Of the elements around a lone link: one like other rows, else a list item, else the smallest that says all."""

    def merit(block: Block) -> tuple[bool, bool, float, float]:
        entry = block.entries[0]
        return _style(entry) in styles, entry.element.tag in ("li", "article"), block.dated, block.headline_size

    return max(reversed(nested), key=merit)


def _may_stand_alone(row: Element, links: list[Candidate]) -> bool:
    """The last page of a list may hold one record, and so may its box of pinned ones."""
    return row.tag in _ROW_TAGS and len(links) <= 6 and any(link.weight >= 6 or not link.text for link in links)


def _alike(rows: list[tuple[Element, list[Candidate]]]) -> list[list[tuple[Element, list[Candidate]]]]:
    """Sort siblings into kinds. Search results differ widely in body, but share the form of their headline."""
    if len(rows) < 2:
        return [rows] if rows else []
    shapes: dict[Element, Shape] = {}  # Most rows are matched by their marks, and never need theirs.

    def shape(row: Element) -> Shape:
        return shapes.get(row) or shapes.setdefault(row, shape_of(row))

    kinds: list[tuple[set[object], list[tuple[Element, list[Candidate]]]]] = []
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


def _without_strays(entries: list[Entry]) -> list[Entry]:
    """Leave out the pager, headers and "more" links, which often sit in the same list."""
    patterns = Counter(entry.link.pattern for entry in entries if entry.link.weight > 5)
    usual = patterns.most_common(1)[0][0] if patterns else None
    headed = fmean([entry.link.headed for entry in entries]) >= 0.7
    long = sum(size(entry.title) >= 8 for entry in entries) >= len(entries) * 0.4
    kept: dict[str, Entry] = {}
    for entry in entries:
        link = entry.link
        if link.pattern != usual and not _ADVERTISEMENT.isdisjoint(entry.runs):
            continue
        if link.pattern != usual or link.is_control:
            if link.is_control and (link.pattern != usual or size(entry.title) < 6):
                continue
            if link.is_label or (headed and not link.headed):
                continue
            pictured = not link.text and host_of(link.url) == (usual or "").partition("/")[0]
            if long and size(entry.title) < 5 and not (link.headed or pictured or entry.published):
                continue
        if link.url not in kept or size(kept[link.url].title) < 3:
            kept[link.url] = entry
    return list(kept.values())


def attach_loose_text(entries: list[Entry]) -> None:
    """Where rows have no element of their own, their dates stand between the links."""
    loose = [entry for entry in entries if entry.element.tag not in ("li", "article")]
    for parent, group in groupby(loose, lambda entry: entry.element.getparent()):
        siblings = list(group)
        if parent is not None and len(siblings) > 1:
            shares = share_out(parent, {entry.element: entry.link.url for entry in siblings}, siblings[0].now)
            for entry in siblings:
                entry.add_text(shares.get(entry.element, []))
