"""Data blocks: runs of sibling subtrees that are alike, as a template writes them."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import groupby
from statistics import fmean

from opinion.extraction.markup import AD_LABELS, Element, size
from opinion.extraction.records.candidates import Candidate
from opinion.extraction.records.entries import Entry, read_entries
from opinion.extraction.records.likeness import Shape, shape_of, sort_into_kinds
from opinion.extraction.rows import share_out
from opinion.urls import host_of

_ROW_TAGS = frozenset({"li", "tr", "dl", "dd", "article", "div", "p", "table", "td", "a"})
_MOST_LINKS_IN_A_ROW = 60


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


def find_blocks(candidates: list[Candidate], now: datetime) -> list[Block]:
    """From the root downwards, but not into the rows of a plain list."""
    held, children = _branches(candidates)
    blocks = []
    waiting = [node for node in children if node.getparent() is None]
    alone: dict[Candidate, list[Block]] = {}
    while waiting:
        parent = waiting.pop()
        nodes = children.get(parent, [])
        rows = [(node, held[node]) for node in nodes if len(held[node]) <= _MOST_LINKS_IN_A_ROW]
        records: set[Element] = set()
        for group in sort_into_kinds(rows):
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


def _branches(candidates: list[Candidate]) -> tuple[dict[Element, list[Candidate]], dict[Element, list[Element]]]:
    """For each element, the links within it, and those of its children that hold any."""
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
    return held, children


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


def _without_strays(entries: list[Entry]) -> list[Entry]:
    """Leave out the pager, headers and "more" links, which often sit in the same list."""
    patterns = Counter(entry.link.pattern for entry in entries if entry.link.weight > 5)
    usual = patterns.most_common(1)[0][0] if patterns else None
    headed = fmean([entry.link.headed for entry in entries]) >= 0.7
    long = sum(size(entry.title) >= 8 for entry in entries) >= len(entries) * 0.4
    kept: dict[str, Entry] = {}
    for entry in entries:
        link = entry.link
        if link.pattern != usual and not AD_LABELS.isdisjoint(entry.runs):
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
