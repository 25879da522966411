"""The headline as displayed: the line that agrees with the page's title and stands above its text."""

import re
from itertools import islice
from typing import NamedTuple

from opinion.extraction.cues import Role, is_closing, is_dateline, is_prose, is_story_link
from opinion.extraction.layout import Line
from opinion.extraction.outline import Outline

_TITLE_NAMES = ("articletitle", "og:title", "ld:headline", "twitter:title", "<title>")
_SEPARATOR = re.compile(r"\s*[_|｜丨]+\s*|\s+[-–—·»>:/]+\s+|-{2,}|(?<=[^\x00-\x7f])-(?!\d+-)|-(?=[一-龥]{2,8}(?:$|-))")
_SIGNS = re.compile(r"[\W_]+")
_LABEL = re.compile(r"^(?:(?:标\s*题|名\s*称|主\s*题)[：:]|[》〉>»·•■◆●▲])\s*")
_BREADCRUMB = re.compile(r"(?:位置\s?[：:]|[>›»〉].+[>›»〉]|^首[页頁]\s?[>›»/-])")
_SITE_NAME = re.compile(
    r"\w{1,16}(?:网|網|网站|局|厅|政府|委员会|办公室|大学|大學|学院|学校|[日晚时商]报|在线|公司|集团|中心|频道|平台|[务生]处)"
)
_LOGO = re.compile(r"logo|brand|masthead|site-?_?(?:name|title)|blog-?title", re.IGNORECASE)
_TAG_POINTS = {"h1": 2.5, "h2": 1.5, "h3": 1.0, "h4": 0.7, "h5": 0.5, "h6": 0.5}
_LONGEST = 90
_LOOK_BACK = 14


class Headline(NamedTuple):
    text: str
    start: int
    end: int
    points: float
    agrees: bool  # With the title in the head.


def candidates(outline: Outline) -> list[Headline]:
    """Lines that repeat the title in the head or are marked as the main heading, likeliest first."""
    titles = _Titles(outline)
    found = [
        _judge(outline, titles, index)
        for index, line in enumerate(outline.lines)
        if 1 < line.size < _LONGEST and (line.box.tag == "h1" or titles.may_hold(line.text))
    ]
    return sorted((headline for headline in found if headline.points > 2), key=lambda headline: -headline.points)


def choose(outline: Outline, known: list[Headline], text_start: int) -> Headline | None:
    """The best headline for a text that starts at the given line."""
    titles, lines = _Titles(outline), outline.lines
    near = range(max(text_start - _LOOK_BACK, 0), min(text_start + 3, len(lines)))
    seen = {index for headline in known for index in range(headline.start, headline.end)}
    unseen = [i for i in near if i not in seen and 3 < lines[i].size < _LONGEST and lines[i].linked < 0.5]
    found = [*known, *(_judge(outline, titles, index) for index in unseen if not is_dateline(lines[index]))]

    def points(headline: Headline) -> float:
        if headline.start > text_start + 2:
            return headline.points - 3
        links_between = sum(line.linked > 0.5 for line in lines[headline.end : text_start])
        return headline.points + headline.agrees - min(links_between * 0.15, 2.5)

    best = max(found, key=points, default=None)
    return best if best and points(best) >= 1.5 else None


def title_in_head(outline: Outline) -> str:
    """For pages that display none: the head's title without the names of site and channel."""
    return _main_part(outline.metadata.first(*_TITLE_NAMES))


def _main_part(title: str) -> str:
    parts = _SEPARATOR.split(title)
    longest = max(parts, key=len)
    return (parts[0] if len(parts[0]) >= min(8, len(longest) * 0.7) else longest).strip()


def _key(text: str) -> str:
    return _SIGNS.sub("", text.lower())


class _Titles:
    def __init__(self, outline: Outline) -> None:
        titles = list(dict.fromkeys(outline.metadata.all(*_TITLE_NAMES)))
        self.written = " ".join(titles)
        self.keys = [(_key(title), _key(_main_part(title))) for title in titles]
        self.main = title_in_head(outline)
        self.site = _key(outline.metadata.first("og:site_name", "sitename"))

    def may_hold(self, text: str) -> bool:
        return text[:5] in self.written or text[-5:] in self.written

    def agreement(self, text: str) -> float:
        key = _key(text)
        if not key or (key == self.site and len(key.encode()) < 36):
            return 0.0
        return max((_agreement(key, whole, main) for whole, main in self.keys if main), default=0.0)


def _agreement(key: str, whole: str, main: str) -> float:
    if key in whole and (main in key or whole.startswith(key)):
        return min(len(key) / len(main), 1.0)
    pairs = [key[i : i + 2] for i in range(len(key) - 1)]
    shared = sum(pair in main for pair in pairs)
    return 0.85 * min(2 * shared / max(len(pairs) + len(main) - 1, 1), 1.0)


def _judge(outline: Outline, titles: _Titles, index: int) -> Headline:
    line = outline.lines[index]
    boxes = [box for box in islice(line.box.outwards(), 3) if box.end - box.start <= 3]
    marked = max((_TAG_POINTS.get(box.tag, 0) for box in boxes), default=0)
    marked += any(outline.role(box) is Role.TITLE for box in boxes)
    text, start, end = _wording(outline, titles, index, whole_box=marked > 0)
    setting = _points_for_what_follows(outline, end)
    is_site = setting < 2 and (_SITE_NAME.fullmatch(text) or any(_LOGO.search(box.names) for box in boxes))
    agreement = 0.0 if is_site else titles.agreement(text)
    size = len(text.encode()) / 3
    points = 5 * agreement**2 * min(size / 8, 1) + marked + min(size, 12) / 12 + setting - 2 * bool(is_site)
    if line.linked > 0.5:
        points -= 4 if _links_home(line) else 0.7 if marked else 2.5
    if aside := outline.aside(line.box):
        in_footer = aside.start > len(outline.lines) / 2 and "foot" in aside.tag + aside.names.lower()
        points -= 5 if in_footer else 0 if aside.holds(end + 3) else 2
    points -= 3 * bool(_BREADCRUMB.search(line.text) or is_closing(line))
    points -= 2 * (agreement < 0.9 and text.endswith(("。", "：", ":", "…", "...")))
    return Headline(text, start, end, points, agreement > 0.6)


def _wording(outline: Outline, titles: _Titles, index: int, whole_box: bool) -> tuple[str, int, int]:
    """A headline may be broken over lines, or share its line with a date or a badge."""
    line = outline.lines[index]
    box = line.box
    options = [(_LABEL.sub("", line.text), index, index + 1)]
    broken = outline.lines[box.start : box.end] if whole_box and 1 < box.end - box.start <= 3 else []
    if broken and all(part.box is box and not outline.stamps(part) for part in broken):
        options.insert(0, (" ".join(part.text for part in broken), box.start, box.end))
    if len(line.pieces) > 1:
        piece = " ".join(max(line.pieces, key=titles.agreement).split())
        rest = line.text.replace(piece, "")
        if titles.agreement(piece) == 1 and (
            not whole_box or len(rest) > 7 or not _key(rest) or rest.strip() in ("原创", "独家", "置顶")
        ):
            options.append((piece, index, index + 1))
    if len(line.text) > len(titles.main) + 8 > 15 and titles.main in line.text and not whole_box:
        options.append((titles.main, index, index + 1))
    return max(options, key=lambda option: (titles.agreement(option[0]) > 0.99, option[0] == titles.main))


def _points_for_what_follows(outline: Outline, end: int) -> float:
    points = 0.0
    for distance, line in enumerate(outline.lines[end : end + 8]):
        if distance < 4 and not points and (is_dateline(line) or (not is_prose(line) and outline.stamps(line))):
            points = 2.0 - 0.3 * distance if line.linked < 0.5 or not is_story_link(line) else 0.0
        elif is_prose(line):
            return points + 1
        elif is_story_link(line) and distance == 0:
            break
    return points


def _links_home(line: Line) -> bool:
    return any(re.fullmatch(r"(?:(?:https?:)?//[^/]+)?/?", a.get("href", "-")) for a in line.box.element.iter("a"))
