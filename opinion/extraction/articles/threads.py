"""Threads, and readers' comments below an article."""

import re
from itertools import islice

from opinion.extraction.articles.body import Core
from opinion.extraction.articles.cues import is_comments_heading, is_prose
from opinion.extraction.articles.headline import Headline
from opinion.extraction.articles.outline import Outline
from opinion.extraction.articles.posts import Group, Posts, is_named_as_text
from opinion.extraction.articles.roles import Role
from opinion.extraction.articles.teasers import is_headline_link, row_around
from opinion.extraction.layout import Box, Line
from opinion.model import Reply

_FORUM_ADDRESS = re.compile(
    r"//(?:[\w-]+\.)*(?:\w*bbs\w*|\w*forums?)\.|//(?:tieba|zhidao|club|community|discuss\w*|ask|answers|wenda|qa)\.\w+\."
    r"|[/=](?:view|show)?thread|/(?:bbs|forums?|questions?|discuss(?:ions?)?|viewtopic|topic\.\w+|comments)[/.?]"
    r"|/t/[\w-]*/?\d+(?:$|[/?#])|/(?:topics?|q|d)/\d+\b"
    r"|[?&]tid=\d|/status/\d",
    re.IGNORECASE,
)
_FORUM_SOFTWARE = re.compile(
    r"discuz|phpwind|phpbb|vbulletin|xenforo|discourse|mybb|nodebb|flarum|forum|qapage", re.IGNORECASE
)
_FORUM_TYPES = ("schema.org/DiscussionForumPosting", "schema.org/QAPage")
_FORUM_SITE = re.compile(r"[论論][坛壇]|社区|贴吧|问答|Forum|Community|BBS")
_FORUM_NAME = re.compile(
    r"bbs|bbp-|forum|postbit|post_?message|(?:topic|thread|question)[-_]?(?:con|body|main)", re.IGNORECASE
)
_REMARK_NAME = re.compile(r"comment|reply|answer", re.IGNORECASE)
_TIME_HINT = re.compile(r"[\d前昨刚]|ago")
_LONGEST_SUBJECT = 180  # Bytes. A microblog has no subject: its title repeats the post itself.
_REACH = 40


def is_forum(outline: Outline) -> bool:
    text = outline.page.text
    if "schema.org/" in text and any(name in text for name in _FORUM_TYPES):
        return True
    software = " ".join(outline.metadata.all("generator", "ld:@type"))
    return bool(_FORUM_ADDRESS.search(outline.page.url) or _FORUM_SOFTWARE.search(software))


def read_thread(outline: Outline, core: Core | None, subject: Headline | None, certain: bool) -> list[Reply]:
    """The posts, the opening one first; none if the page is no thread. `certain` says that the site is a forum."""
    likely = certain or _has_forum_names(outline, core)
    if not likely and not (core and _has_twin(outline, core)):
        return []
    if certain and subject and len(subject.text.encode()) > _LONGEST_SUBJECT:
        return [Reply(subject.text)]
    if not likely and subject and any("来源" in line.text for line in outline.lines[subject.end : subject.end + 2]):
        return []  # A report, told as a timeline.
    top = subject.end if subject and not (core and core.first < subject.start - _REACH) else 0
    span = range(top, len(outline.lines))
    posts = Posts(outline, span, max(top - 1, 0))
    main = posts.best(span, [])
    if main is None or _is_board(outline, main.boxes, span) or not (certain or _is_conversation(main)):
        return []
    opening = _opening(posts, range(top, main.boxes[0].start))
    if not likely and (opening or not (core and any(box.holds(core.first) for box in main.boxes))):
        return []  # An article with comments below it.
    if not likely and all(row_around(outline.lines[box.start], None) for box in main.boxes[:3]):
        return []
    boxes = [*opening, *main.boxes]
    for _ in range(2):  # Answers, and remarks on them, may each have a box of their own kind.
        more = posts.best(range(boxes[0].start, min(max(box.end for box in boxes) + _REACH, span.stop)), boxes)
        if more and more.signed > 0.75 and _are_remarks(outline, more.boxes):
            boxes += more.boxes
    replies = posts.read(boxes)
    return replies if likely or sum(reply.published is not None for reply in replies) > 1 else []


def read_comments(outline: Outline, after: int) -> list[Reply]:
    """Readers' comments below an article that ends at the given line."""
    lines = outline.lines
    for index in range(after, min(after + 2 * _REACH, len(lines))):
        line = lines[index]
        if line.linked > 0.7 or line.size > 40 or not _TIME_HINT.search(line.text) or not outline.stamps(line):
            continue
        aside = outline.aside(line.box, after - 1)
        named = aside is not None and outline.role(aside) is Role.COMMENTS
        start = max(index - 8, after)
        if not is_headline_link(line) and (named or any(map(is_comments_heading, lines[start:index]))):
            around = [box for box in line.box.outwards() if box.start >= after and outline.role(box) is Role.COMMENTS]
            whole = around[-1].parent if around else None
            whole = whole or next(box for box in line.box.outwards() if box.start < after or not box.parent)
            span = range(start, _end_of_comments(outline, index, whole.end) if around else whole.end)
            posts = Posts(outline, span, after - 1)
            found = posts.best(span, [])
            genuine = found and found.signed > 0.6 and not _is_board(outline, found.boxes, range(0))
            return posts.read(found.boxes) if found and genuine else []
    return []


def _end_of_comments(outline: Outline, first: int, limit: int) -> int:
    last = first
    for index in range(first, limit):
        if index > last + 8:
            break
        aside = outline.aside(outline.lines[index].box)
        if aside and any(outline.role(box) is Role.COMMENTS for box in islice(aside.outwards(), 8)):
            last = index
    return last + 1


def _has_forum_names(outline: Outline, core: Core | None) -> bool:
    if _FORUM_SITE.search(outline.metadata.first("<title>").replace(outline.titles.main, "")):
        return True
    return core is not None and any(_FORUM_NAME.search(box.names) for box in islice(core.box.outwards(), 4))


def _is_conversation(group: Group) -> bool:
    return len(group.boxes) > 1 and group.signed > 0.85


def _opening(posts: Posts, span: range) -> list[Box]:
    """A question is often laid out unlike its answers."""
    found = posts.best(span, [], signed=False)
    if found is None:
        return []
    said = any(map(is_prose, _lines(posts.outline, found.boxes)))
    return found.boxes if said or (found.signed > 0.9 and is_named_as_text(found.boxes[0])) else []


def _lines(outline: Outline, boxes: list[Box]) -> list[Line]:
    return [line for box in boxes for line in outline.lines[box.start : box.end]]


def _are_remarks(outline: Outline, boxes: list[Box]) -> bool:
    named = any(_REMARK_NAME.search(box.names) for box in islice(boxes[0].outwards(), 3))
    said = sum(map(is_prose, _lines(outline, boxes))) * 2 >= len(boxes)
    return named and said and not _is_board(outline, boxes, range(0))


def _is_board(outline: Outline, boxes: list[Box], span: range) -> bool:
    """A list of threads has names and times too, but each of its rows is led by a subject of its own."""
    subjects = set()
    for box in boxes:
        above = (line for line in outline.lines[max(box.start - 3, 0) : box.start + 1] if _is_subject(outline, line))
        subjects.add(next((line.text for line in above), None))
    if len(subjects - {None}) > max(0.7 * len(boxes), 1):
        return True
    if sum(line.size for line in _lines(outline, boxes) if is_prose(line)) > 150:
        return False
    rows = (line for line in outline.lines[span.start : span.stop] if _is_subject(outline, line))
    return sum(not outline.aside(line.box) and bool(row_around(line, None)) for line in rows) > 9


def _is_subject(outline: Outline, line: Line) -> bool:
    return is_headline_link(line) and not outline.stamps(line) and (" " in line.text or not line.text.isascii())


def _has_twin(outline: Outline, core: Core) -> bool:
    """Whether the box of the main text recurs beyond a time."""
    lines = outline.lines
    if core.box.tag == "li":
        return True
    named = next((box for box in core.box.outwards() if box.element.get("class")), None)
    if named is None:
        return False
    within = lines[max(core.first - 2, 0) : min(core.last + 2, core.first + _REACH)]
    small = [line for line in within if line.size < 25 and line.box.tag not in ("p", "td")]
    if len(small) > 2 and sum(bool(outline.stamps(line)) for line in small) > 2:
        return True
    name = named.element.get("class", "").split()[:1]
    after = range(named.end, min(named.end + _REACH, len(lines)))
    unlike: set[Box | None] = {None}
    for near in (after, range(named.start - 1, max(named.start - _REACH, -1), -1)):
        for count, index in enumerate(near):
            line = lines[index]
            if line.linked >= 0.5:
                continue
            around = {line.box, line.box.parent} - unlike
            if name in [box.element.get("class", "").split()[:1] for box in around if box]:
                if any(outline.stamps(lines[between]) for between in near[: count + 2]):
                    return True
                break
            unlike |= around
    return False
