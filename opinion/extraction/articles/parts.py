"""The next page of an article that is split over several."""

import re

from opinion.extraction.articles.outline import Outline
from opinion.extraction.resolving import resolver_of
from opinion.model import Document, Reply
from opinion.urls import canonical

_PAGER = re.compile(r"[下后後]一?[页頁]|(?:^|[\s\[第])2(?:$|[\s\]页])|\b[Nn]ext\b|^\W*1\W*2")
_PART = re.compile(
    r"(?:[_-]p?|/(?:page/?)?)(\d\d?)(?=\.\w+$|/?$)|(?:(?<=\?)|&)(?:page\w{0,5}|p|pn|pg|cpage|cid)=(\d\d?)(?:&|$)",
    re.IGNORECASE,
)
_REACH = 12
_LONGEST_PAGER = 150
MOST_PARTS = 30


def next_part(outline: Outline, text_end: int) -> str | None:
    """Only an address that continues this one counts: a last page often calls another article its "next page"."""
    page = outline.page
    nearby = outline.lines[max(text_end - 2, 0) : text_end + _REACH]
    pager = next(
        (line.box for line in nearby if line.linked and line.size < _LONGEST_PAGER and _PAGER.search(line.spaced)), None
    )
    if pager:
        around = (pager.parent or pager).element
    elif "createPageHTML" in page.text:
        around = page.root
    else:
        return None
    from opinion.extraction.paging import find_pager  # Few articles need its patterns compiled.

    following = find_pager(around, resolver_of(page)).next_page
    return following if following and _continues(canonical(page.url), canonical(following)) else None


def add_part(document: Document, body: str, replies: list[Reply]) -> bool:
    """Whether the page was new. Some sites answer any page number with their last page."""
    if body in document.body:
        return False
    document.body = f"{document.body}\n{body}"
    document.replies += [reply for reply in replies if reply not in document.replies]
    document.comments = max(document.comments, len(document.replies))
    return True


def _continues(here: str, following: str) -> bool:
    stem, number = _split(following)
    own_stem, own_number = _split(here)
    return number > 0 and ((stem == _bare(here) and number <= 2) or (stem == own_stem and number == own_number + 1))


def _split(address: str) -> tuple[str, int]:
    found = _PART.search(address)
    if not found:
        return address, 0
    joint = "&" if found[0].startswith("&") and found[0].endswith("&") else ""
    return _bare(address[: found.start()] + joint + address[found.end() :]), int(found[1] or found[2])


def _bare(address: str) -> str:
    return re.sub(r"(?:/index)?\.s?html?$|[/?&]$", "", address)
