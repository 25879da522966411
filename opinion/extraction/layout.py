"""A page as a reader sees it: lines of text in order, and the boxes around them."""

import re
from collections.abc import Iterator

from lxml import etree

_BLOCK, _LINK, _BREAK, _SKIP, _STYLED, _CONTROL = range(1, 7)
_BLOCK_TAGS = (
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure footer"
    " form h1 h2 h3 h4 h5 h6 header hgroup legend li main marquee menu nav ol p pre section summary table tbody td"
    " tfoot th thead tr ul"
)
_UNSEEN_TAGS = (
    "audio canvas iframe img input link meta noframes noscript object rp rt script style template textarea title video"
)
_ROLES = {
    **dict.fromkeys(_BLOCK_TAGS.split(), _BLOCK),
    **dict.fromkeys(_UNSEEN_TAGS.split(), _SKIP),
    **dict.fromkeys(["button", "option", "svg"], _CONTROL),
    "a": _LINK,
    "br": _BREAK,
    "hr": _BREAK,
    "span": _STYLED,
    "font": _STYLED,
}
HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_LONGEST_LINK = 400  # An anchor around more than this was never closed.


class Box:
    """An element that holds the lines from `start` up to `end`."""

    __slots__ = ("element", "end", "parent", "start", "tag")

    def __init__(self, element: etree._Element, tag: str, parent: "Box | None", start: int) -> None:
        self.element, self.tag, self.parent = element, tag, parent
        self.start = self.end = start

    def outwards(self) -> Iterator["Box"]:
        """This box, then each around it."""
        box: Box | None = self
        while box:
            yield box
            box = box.parent

    def holds(self, index: int) -> bool:
        return self.start <= index < self.end

    @property
    def names(self) -> str:
        """What the page's author calls it."""
        return f"{self.element.get('class', '')} {self.element.get('id', '')}"


class Line:
    """A paragraph, heading, cell or menu entry."""

    __slots__ = ("box", "linked", "pieces", "size", "text")

    def __init__(self, text: str, pieces: list[str], linked: float, box: Box) -> None:
        self.text = text
        self.pieces = pieces  # Its text nodes, whose borders often part a label from the next.
        self.linked = linked  # The share of it that is inside links.
        self.box = box
        self.size = len(text.encode()) / 3  # A Chinese character says about as much as three letters.

    @property
    def spaced(self) -> str:
        return " ".join(" ".join(self.pieces).split())


def read_lines(root: etree._Element) -> list[Line]:
    """All visible text in one pass. It is the hot loop of reading an article, hence the closures."""
    lines: list[Line] = []
    pieces: list[str] = []
    in_links: list[str] = []
    role_of_tag = _ROLES.get

    def end_line(box: Box) -> None:
        nonlocal pieces
        raw = "".join(pieces)
        if "\u200b" in raw or "\ufeff" in raw:
            raw = raw.replace("\u200b", "").replace("\ufeff", "")
        if box.tag == "pre":
            lines.extend(Line(" ".join(row.split()), [row], 0.0, box) for row in raw.splitlines() if row.strip())
        elif text := " ".join(raw.split()):
            linked = 0.0 if not in_links else 1.0 if in_links[0] == text else _share(in_links, text)
            lines.append(Line(text, pieces, linked, box))
        pieces = []
        in_links.clear()

    def visit(element: etree._Element, box: Box, in_link: bool) -> None:
        for child in element:
            tag: str = child.tag  # type: ignore[assignment]
            role = role_of_tag(tag)
            if role is _CONTROL:  # One that was never closed has the page's text in it.
                role = None if len(child) and next(child.iter("p"), None) is not None else _SKIP
            if role is _BREAK:
                if pieces:
                    end_line(box)
            elif role is not _SKIP and not (role is _STYLED and (style := child.get("style")) and _hides(style, child)):
                inner, linked = box, in_link
                if role is _BLOCK:
                    if pieces:
                        end_line(box)
                    inner = Box(child, tag, box, len(lines))
                elif role is _LINK:
                    linked = in_link or child.get("href") is not None
                if (text := child.text) and (pieces or not text.isspace()):
                    pieces.append(text)
                    if linked:
                        in_links.append(text)
                if len(child):
                    first = len(lines)
                    visit(child, inner, linked)
                    if role is _LINK and len(lines) > first + 1:
                        _unlink_if_unclosed(lines[first:])
                if role is _BLOCK:
                    if pieces:
                        end_line(inner)
                    inner.end = len(lines)
            if (text := child.tail) and (pieces or not text.isspace()):
                pieces.append(text)
                if in_link:
                    in_links.append(text)

    whole = Box(root, "html", None, 0)
    visit(root, whole, False)
    end_line(whole)
    whole.end = len(lines)
    visit = None  # type: ignore[assignment]  # It refers to itself, which would keep the page in memory.
    return lines


def _share(linked: list[str], text: str) -> float:
    """The bars and blanks between links are not text of the line's own."""
    in_links = len("".join(linked).encode().translate(None, b" \t\r\n"))
    worded = len(text.encode().translate(None, b" |>-/"))
    return in_links / worded if in_links < worded else 1.0


def _unlink_if_unclosed(lines: list[Line]) -> None:
    if sum(line.size for line in lines) > _LONGEST_LINK or sum(line.text[-1] in "。." for line in lines) > 3:
        for line in lines:
            line.linked = 0


def _hides(style: str, element: etree._Element) -> bool:
    """A hidden word in a line. A hidden element with children may be the whole text, shown by a script."""
    return "none" in style and HIDING_STYLE.search(style) is not None and len(element) == 0
