"""A page as a reader sees it: lines of text in order, and the boxes around them."""

import re
from collections.abc import Iterator

from lxml import etree

_BLOCK, _LINK, _BREAK, _SKIP, _STYLED = range(1, 6)
_BLOCK_TAGS = (
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure footer"
    " form h1 h2 h3 h4 h5 h6 header hgroup legend li main marquee menu nav ol p pre section summary table tbody td"
    " tfoot th thead tr ul"
)
_UNSEEN_TAGS = "button canvas iframe noframes noscript option rp rt script style svg template textarea title video"
_ROLES = {
    **dict.fromkeys(_BLOCK_TAGS.split(), _BLOCK),
    **dict.fromkeys(_UNSEEN_TAGS.split(), _SKIP),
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
    in_links = 0

    def end_line(box: Box) -> None:
        nonlocal pieces, in_links
        raw = "".join(pieces)
        if text := " ".join(raw.replace("\u200b", "").replace("\ufeff", "").split()):
            worded = len(text)
            if in_links and len(pieces) > 2:  # The bars and blanks between links are not text of its own.
                worded = sum([size for piece in pieces if (size := len(piece.strip())) > 1]) or 1
            lines.append(Line(text, pieces, in_links / worded if in_links < worded else 1.0, box))
        pieces, in_links = [], 0

    def visit(element: etree._Element, box: Box, in_link: bool) -> None:
        nonlocal in_links
        if (text := element.text) and (pieces or not text.isspace()):
            pieces.append(text)
            if in_link:
                in_links += len(text.strip())
        for child in element:
            tag = child.tag
            role = _ROLES.get(tag)  # type: ignore[arg-type]
            if role == _BLOCK:
                if pieces:
                    end_line(box)
                inner = Box(child, tag, box, len(lines))  # type: ignore[arg-type]
                visit(child, inner, in_link)
                if pieces:
                    end_line(inner)
                inner.end = len(lines)
            elif role == _LINK:
                first = len(lines)
                visit(child, box, in_link or child.get("href") is not None)
                if len(lines) > first + 1 and sum(line.size for line in lines[first:]) > _LONGEST_LINK:
                    for line in lines[first:]:
                        line.linked = 0
            elif role == _BREAK:
                if pieces:
                    end_line(box)
            elif role is None or (role == _STYLED and not _is_hidden_word(child)):
                visit(child, box, in_link)
            if (text := child.tail) and (pieces or not text.isspace()):
                pieces.append(text)
                if in_link:
                    in_links += len(text.strip())

    whole = Box(root, "html", None, 0)
    visit(root, whole, False)
    end_line(whole)
    whole.end = len(lines)
    return lines


def _is_hidden_word(element: etree._Element) -> bool:
    style = element.get("style")
    return bool(style and "none" in style and HIDING_STYLE.search(style) and len(element) == 0)
