"""Posts: boxes of one kind that hold what people wrote, each beside a name and a time."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from opinion.extraction.articles.cues import is_closing, is_control, is_dateline, is_legal, is_prose
from opinion.extraction.articles.datelines import is_other_date
from opinion.extraction.articles.outline import Outline
from opinion.extraction.articles.published import moment_in_markup
from opinion.extraction.articles.roles import Role
from opinion.extraction.layout import Box, Line
from opinion.model import Reply

_TEXT_NAME = re.compile(r"content|body|message|text|txt|cooked|prose|msg|\bt_f\b", re.IGNORECASE)
_SIGNED_NAME = re.compile(r"time|date|author|user-?(?:name|info)|nick|poster|floor", re.IGNORECASE)
_NOT_SAID = re.compile(r"sign(?:ature)?\b|\bsig\b|menu|actions|reactions|attach|pstatus|votes?\b", re.IGNORECASE)
_DIGITS = re.compile(r"\d+")
_FLOOR = re.compile(r"#?\d+\s?[楼樓#]|[楼樓]主|沙发|板凳|#\d+")
_REMOVED = re.compile(r"[此该本].{1,4}已被(?:删除|屏蔽|折叠)|\[(?:deleted|removed)\]")
_LEAST_SCORE = 3
_LONGEST_GAP = 25


class Group(NamedTuple):
    boxes: list[Box]
    score: float
    signed: float  # The share of them that have a name or a time beside them.


class Posts:
    """The posts among a span of lines. `main` is a line of the page's main column."""

    def __init__(self, outline: Outline, span: range, main: int) -> None:
        self.outline, self.span, self.main = outline, span, main
        lines = outline.lines
        self._repeats = Counter(_DIGITS.sub("", line.text) for line in lines[span.start : span.stop] if line.size < 25)
        self._signs = {index for index in span if self._is_signature(lines[index])}
        worth = [self._worth(index) for index in span]
        self._worth_before = [0.0, *accumulate(worth)]
        self._groups = list(self._alike([index for index, value in zip(span, worth, strict=True) if value > -4]))

    def best(self, within: range, apart_from: list[Box], signed: bool = True) -> Group | None:
        taken = {index for box in apart_from for index in range(box.start, box.end)}
        best = None
        for group in self._groups:
            boxes = [box for box in group if within.start <= box.start and box.end <= within.stop]
            boxes = [box for box in boxes if taken.isdisjoint(range(box.start, box.end))] if taken else boxes
            score = sum(max(self._worth_of(box), 0) ** 0.8 for box in boxes)
            score *= 1.5 if score and is_named_as_text(boxes[0]) else 1
            if score > (best.score if best else _LEAST_SCORE):
                share = self._signed_share(boxes)
                score *= share**2 if signed or len(boxes) > 1 else 1
                if score > (best.score if best else _LEAST_SCORE):
                    best = Group(boxes, score, share)
        return best

    def read(self, boxes: list[Box]) -> list[Reply]:
        boxes = sorted(boxes, key=lambda box: box.start)
        starts = [-1, *(box.start for box in boxes), -1]
        replies = []
        for position, box in enumerate(boxes):
            if said := "\n".join(dict.fromkeys(line.text for line in self._said(box))):
                replies.append(Reply(said, self._time_of(box, (starts[position], starts[position + 2]))))
        return replies

    def _is_signature(self, line: Line) -> bool:
        if line.size > 40:
            return False
        if self.outline.stamps(line):
            return line.size < 22 or line.linked > 0 or not is_prose(line)
        named = line.size < 15 and _SIGNED_NAME.search(line.box.names)
        return bool(named or is_dateline(line) or _FLOOR.fullmatch(line.text))

    def _is_apart(self, line: Line) -> bool:
        aside = self.outline.aside(line.box, self.main)
        while aside and self._may_hold_posts(aside):
            aside = aside.parent and self.outline.aside(aside.parent, self.main)
        return aside is not None

    def _may_hold_posts(self, aside: Box) -> bool:
        if self.outline.role(aside) is Role.COMMENTS or _is_quotation(aside):
            return True
        return 2 * (aside.end - aside.start) > max(len(self.span), 30)  # Whatever its name, it is no sidebar.

    def _worth(self, index: int) -> float:
        line = self.outline.lines[index]
        if index in self._signs or self._is_apart(line) or is_control(line) or is_legal(line) or is_closing(line):
            return -4
        if line.linked >= 0.6 or (line.size < 25 and self._repeats[_DIGITS.sub("", line.text)] > 1):
            return -2
        return line.size if is_prose(line) else line.size * 0.5 - (1 if line.box.tag == "p" else 3)

    def _worth_of(self, box: Box) -> float:
        return self._worth_before[box.end - self.span.start] - self._worth_before[box.start - self.span.start]

    def _alike(self, indexes: list[int]) -> Iterator[list[Box]]:
        groups: dict[tuple[str, str], list[Box]] = defaultdict(list)
        seen: set[Box] = set()
        for index in indexes:
            for box in self.outline.lines[index].box.outwards():
                if box in seen or box.start < self.span.start or box.end > self.span.stop:
                    break
                seen.add(box)
                for name in _kinds(box):
                    group = groups[box.tag, name]
                    if not group or group[-1].end <= box.start:
                        group.append(box)
        yield from {tuple(boxes): boxes for boxes in groups.values()}.values()

    def _signed_share(self, boxes: list[Box]) -> float:
        """Posts are parted by names and times; paragraphs, cells and teasers are not."""
        edges = [boxes[0].start - 8, *(edge for box in boxes for edge in (box.start, box.end)), boxes[-1].end + 14]
        gaps = [range(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]
        signs = [not self._signs.isdisjoint([*gap[:_LONGEST_GAP], *gap[-_LONGEST_GAP:]]) for gap in gaps]
        inside = sum(not self._signs.isdisjoint((box.start, box.start + 1, box.end - 1)) for box in boxes)
        parted = sum(bool(before and after) for before, after in pairwise(gaps))
        return max(sum(signs[1:]), sum(signs[:-1]), 0.8 * inside, 0.4 * parted) / len(boxes)

    def _said(self, box: Box) -> Iterator[Line]:
        for index in range(box.start, box.end):
            line = self.outline.lines[index]
            inner = (around for around in line.box.outwards() if around.end - around.start < box.end - box.start)
            if any(_NOT_SAID.search(around.names) for around in inner) or self._is_apart(line):
                continue
            recurs = line.box is not box and line.box.tag == "div" and self._repeats[line.text] > 2
            label = (recurs or index in self._signs) and not is_prose(line)
            if not (label or is_control(line) or _REMOVED.match(line.text)):
                yield line

    def _time_of(self, box: Box, neighbours: tuple[int, int]) -> datetime | None:
        """The nearest date in the largest box that holds this post and no other."""
        own = [around for around in box.outwards() if not any(map(around.holds, neighbours))] or [box]
        start, end = (
            (box.start - 3, box.end)
            if own[-1].end - own[-1].start == box.end - box.start
            else (own[-1].start, own[-1].end)
        )
        nearby = self._signs.intersection(range(max(start, box.start - _LONGEST_GAP), min(end, box.end + _LONGEST_GAP)))
        for index in sorted(nearby, key=lambda i: (box.holds(i), min(abs(box.start - i), abs(i + 1.5 - box.end)))):
            line = self.outline.lines[index]
            stamps = self.outline.stamps(line)
            stamp = next((stamp for stamp in stamps if not is_other_date(self.outline, index, stamp)), None)
            if stamp and stamp.complete:
                return stamp.moment
            if (stamp or not stamps) and (moment := moment_in_markup(self.outline, line) or (stamp and stamp.moment)):
                return moment
        return None


def is_named_as_text(box: Box) -> bool:
    return _TEXT_NAME.search(box.names) is not None


def _is_quotation(box: Box) -> bool:
    return any("quote" in around.names.lower() for around in islice(box.outwards(), 2))


def _kinds(box: Box) -> list[str]:
    own = _DIGITS.sub("", box.names).split()
    if own or not box.parent:
        return own
    return [f"{box.parent.tag}.{_DIGITS.sub('', box.parent.names).split()[:1]}"]
