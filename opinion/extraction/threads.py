"""Threads, and readers' comments below an article."""

import re

from opinion.extraction.body import Core
from opinion.extraction.cues import Role, is_comments_heading, is_prose
from opinion.extraction.headline import Headline
from opinion.extraction.layout import Box
from opinion.extraction.outline import Outline
from opinion.extraction.posts import Posts, is_named_as_text
from opinion.extraction.teasers import is_headline_link, row_around
from opinion.model import Reply

_FORUM_ADDRESS = re.compile(
    r"//(?:[\w-]+\.)*(?:\w*bbs\w*|forums?|tieba|zhidao|club|community|discuss\w*|ask|answers|wenda)\.\w+\.|[/=](?:view|show)?thread"
    r"|/(?:bbs|forums?|questions?|discussions?|viewtopic|comments)[/.?]|/t/[\w-]*/?\d+(?:$|[/?#])|/topic/\d+\b|[?&]tid=\d|/status/\d"
)
_FORUM_SOFTWARE = re.compile(
    r"discuz|phpwind|phpbb|vbulletin|xenforo|discourse|mybb|nodebb|flarum|Forum|QAPage", re.IGNORECASE
)
_LONGEST_SUBJECT = 180  # Bytes. A microblog has no subject: its title repeats the post itself.
_REACH = 40


def read_thread(outline: Outline, core: Core | None, headline: Headline | None) -> list[Reply]:
    """The posts, the opening one first; none if the page is no thread."""
    forum = _is_forum(outline)
    if not forum and not (core and _has_twin(outline, core)):
        return []
    top = 0 if headline is None else headline.start if len(headline.text.encode()) > _LONGEST_SUBJECT else headline.end
    span = range(top, len(outline.lines))
    posts = Posts(outline, span, headline.start if headline else 0)
    main = posts.best(span, [])
    if main is None or _is_board(outline, main.boxes, span):
        return []
    if not forum and not (len(main.boxes) > 1 and main.signed > 0.9 and core and _holds(main.boxes, core.first)):
        return []
    boxes = main.boxes
    if opening := posts.best(range(top, boxes[0].start), [], signed=False):
        lines = [line for box in opening.boxes for line in outline.lines[box.start : box.end]]
        if not forum and sum(line.size for line in lines if is_prose(line)) > 20:
            return []  # An article, outweighed by its comments.
        if any(map(is_prose, lines)) or (opening.signed > 0.9 and is_named_as_text(opening.boxes[0])):
            boxes = [*opening.boxes, *boxes]
    for _ in range(2):  # Answers, and remarks on them, may each have a box of their own kind.
        more = posts.best(range(boxes[0].start, min(max(box.end for box in boxes) + _REACH, span.stop)), boxes)
        if more and more.signed > 0.75 and _are_remarks(outline, more.boxes):
            boxes = [*boxes, *more.boxes]
    replies = posts.read(boxes)
    return replies if forum or sum(reply.published is not None for reply in replies) > 1 else []


def read_comments(outline: Outline, after: int) -> list[Reply]:
    """Readers' comments below an article that ends at the given line."""
    lines = outline.lines
    for index in range(after, min(after + 2 * _REACH, len(lines))):
        line = lines[index]
        if line.linked > 0.5:
            continue
        aside = outline.aside(line.box, after - 1)
        if (aside and outline.role(aside) is Role.COMMENTS) or is_comments_heading(line):
            start = max(index - 2, after)
            end = next(box.end for box in line.box.outwards() if box.start < after or not box.parent)
            if not any(outline.stamps(near) for near in lines[start : min(index + 12, end)] if near.linked < 0.99):
                continue
            posts = Posts(outline, range(start, end), after - 1)
            found = posts.best(range(start, end), [])
            genuine = found and found.signed > 0.6 and not _is_board(outline, found.boxes, range(0))
            return posts.read(found.boxes) if found and genuine else []
    return []


def _is_forum(outline: Outline) -> bool:
    software = " ".join(outline.metadata.all("generator", "ld:@type"))
    return bool(_FORUM_ADDRESS.search(outline.page.url) or _FORUM_SOFTWARE.search(software))


def _holds(boxes: list[Box], index: int) -> bool:
    return any(box.holds(index) for box in boxes)


def _are_remarks(outline: Outline, boxes: list[Box]) -> bool:
    lines = [line for box in boxes for line in outline.lines[box.start : box.end]]
    named = any(
        re.search(r"comment|reply|answer", around.names, re.IGNORECASE) for around in list(boxes[0].outwards())[:3]
    )
    return named and sum(map(is_prose, lines)) * 2 >= len(boxes) and not _is_board(outline, boxes, range(0))


def _is_board(outline: Outline, boxes: list[Box], span: range) -> bool:
    """A list of threads has names and times too, but each of its rows links to a page of its own."""
    sample = boxes[:: len(boxes) // 5 + 1]
    if sum(row_around(outline.lines[box.start], None) is not None for box in sample) > 0.7 * len(sample):
        return True
    said = sum(line.size for box in boxes for line in outline.lines[box.start : box.end] if is_prose(line))
    rows = (line for line in outline.lines[span.start : span.stop] if is_headline_link(line))
    return said < 150 and sum(not outline.aside(line.box) and bool(row_around(line, None)) for line in rows) > 9


def _has_twin(outline: Outline, core: Core) -> bool:
    """Whether the box of the main text recurs beyond a time."""
    lines = outline.lines
    named = next((box for box in core.box.outwards() if box.element.get("class")), None)
    if named is None:
        return False
    name = named.element.get("class")
    if (
        named.end - named.start > 2
        and len(
            [
                i
                for i in range(core.first, core.last)
                if i < core.first + _REACH and lines[i].size < 25 and outline.stamps(lines[i])
            ]
        )
        > 1
    ):
        return True
    after = range(named.end, min(named.end + _REACH, len(lines)))
    for near in (after, range(named.start - 1, max(named.start - _REACH, -1), -1)):
        for count, index in enumerate(near):
            box = lines[index].box
            if any(around and around.element.get("class") == name for around in (box, box.parent)):
                if any(outline.stamps(lines[between]) for between in near[: count + 2]):
                    return True
                break
    return False
