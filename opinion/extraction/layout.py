"""A page as a reader sees it: lines of text in order, and the boxes around them."""

from collections.abc import Iterator

from opinion.extraction.markup import Element, hides, names_of
from opinion.extraction.parsing import parse_html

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
_LONGEST_LINK = 400  # An anchor around more than this was never closed.


# A page has hundreds of boxes and lines. `read_lines` fills in their fields, at a third of the cost of an __init__.
class Box:
    """An element that holds the lines from `start` up to `end`."""

    __slots__ = ("element", "end", "parent", "start", "tag")
    element: Element
    tag: str
    parent: "Box | None"
    start: int
    end: int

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
        return names_of(self.element)


class Line:
    """A paragraph, heading, cell or menu entry."""

    __slots__ = ("box", "linked", "pieces", "size", "text")
    text: str
    pieces: list[str]  # Its text nodes, whose borders often part a label from the next.
    linked: float  # The share of it that is inside links.
    size: float  # As `markup.size` counts it.
    box: Box

    @property
    def spaced(self) -> str:
        return self.text if len(self.pieces) == 1 else " ".join(" ".join(self.pieces).split())


def html_text(fragment: str) -> str:
    """The paragraphs of a piece of HTML, one a line."""
    return "\n".join(line.text for line in read_lines(parse_html(fragment)))


def read_lines(root: Element) -> list[Line]:
    """All visible text in one pass. It is the hot loop of reading an article, hence the closures."""
    lines: list[Line] = []
    pieces: list[str] = []
    in_links: list[str] = []

    def end_line(box: Box) -> None:
        nonlocal pieces
        raw = "".join(pieces)
        if "\u200b" in raw or "\ufeff" in raw:
            raw = raw.replace("\u200b", "").replace("\ufeff", "")
            pieces = [piece.replace("\u200b", "").replace("\ufeff", "") for piece in pieces]
        if box.tag == "pre" and len(rows := raw.splitlines()) > 1:
            in_links.clear()
            for row in rows:
                pieces = [row]
                end_line(box)
        elif text := " ".join(raw.split()):
            line = Line()
            line.text, line.pieces, line.box = text, pieces, box
            line.size = len(text.encode()) / 3
            if in_links:
                line.linked = 1.0 if in_links[0] == text or in_links == pieces else _share(in_links, text)
            else:
                line.linked = 0.0
            lines.append(line)
        pieces = []
        in_links.clear()

    def visit(child: Element | None, box: Box, in_link: bool) -> None:
        """An element and its later siblings."""
        while child is not None:
            tag: str = child.tag  # type: ignore[assignment]
            role = _ROLES.get(tag)
            if role is _BLOCK:
                if pieces:
                    end_line(box)
                inner = Box()
                inner.element, inner.tag, inner.parent = child, tag, box
                inner.start = len(lines)
                if (text := child.text) and not text.isspace():
                    pieces.append(text)
                    if in_link:
                        in_links.append(text)
                if len(child):
                    visit(child[0], inner, in_link)
                if pieces:
                    end_line(inner)
                inner.end = len(lines)
            elif role is _BREAK:
                if pieces:
                    end_line(box)
            elif role is None or role is _LINK or (role is not _SKIP and _is_shown(child, role)):
                linked = in_link or (role is _LINK and child.get("href") is not None)
                if (text := child.text) and (pieces or not text.isspace()):
                    pieces.append(text)
                    if linked:
                        in_links.append(text)
                if len(child):
                    first = len(lines)
                    visit(child[0], box, linked)
                    if role is _LINK and len(lines) > first + 1:
                        _unlink_if_unclosed(lines[first:])
            if (text := child.tail) and (pieces or not text.isspace()):
                pieces.append(text)
                if in_link:
                    in_links.append(text)
            child = child.getnext()

    whole = Box()
    whole.element, whole.tag, whole.parent, whole.start = root, "html", None, 0
    visit(next(iter(root), None), whole, False)
    end_line(whole)
    whole.end = len(lines)
    visit = end_line = None  # type: ignore[assignment]  # They refer to themselves, which would keep the page in memory.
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


def _is_shown(element: Element, role: int) -> bool:
    if role is _CONTROL:  # One that was never closed has the page's text in it.
        return len(element) > 0 and next(element.iter("p"), None) is not None
    # One with children may be the whole text, which a script will show.
    return len(element) > 0 or not hides(element.get("style"))
