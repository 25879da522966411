"""Which field of a record is which, by its name. For JSON lists and the rows in a page's scripts alike."""

import re
from functools import lru_cache

ADDRESS = re.compile(r"(?:https?:)?//[^\s<>]+|\.{0,2}/[^\s<>]+|[\w./-]+\.(?:s?html?|aspx?|php|jsp|pdf)(?:\?\S*)?")
UNNAMED = 9  # The rank of a name that says nothing either way.

_MEDIA = re.compile(r"\.(?:jpe?g|png|gif|webp|svg|mp[34]|m3u8|js|css|swf|json)(?:[?!@]|$)", re.IGNORECASE)
_NAMES = {  # Best first.
    "url": (r"^(doc|publish|article|pc|news)?_?(url|link)$", r"url|link|href"),
    "title": (r"^(title|headline)(\.rendered)?$", r"title|headline|subject|^bt$", r"name$"),
    "published": (r"pub|release|issue", r"creat|^ctime$|^date|^time$", r"date|time|_at$"),
    "summary": (r"summary|abstract|intro|brief|digest|excerpt|desc", r"^content"),
}
_OF_SOMETHING_ELSE = (
    r"im(g|age)|(?<!to)pic|thumb|cover|avatar|logo|icon|video|comment|author|user|channel|source(?!_?(url|link))"
)
_RULED_OUT = {
    "url": _OF_SOMETHING_ELSE,
    "title": rf"{_OF_SOMETHING_ELSE}|url|link|media_name|column",
    "published": rf"{_OF_SOMETHING_ELSE}|id$|url|title|summary|content|desc|intro|brief|count|num$",
    "summary": rf"{_OF_SOMETHING_ELSE}|url|id$|type",
}


@lru_cache(maxsize=4096)
def rank_as(field: str, name: str) -> int | None:
    """How well a name suits "url", "title", "published" or "summary": 0 is best, and None is not at all."""
    if re.search(_RULED_OUT[field], name := name.lower()):
        return None
    return next((rank for rank, pattern in enumerate(_NAMES[field]) if re.search(pattern, name)), UNNAMED)


def is_page_address(text: str) -> bool:
    return bool(ADDRESS.fullmatch(text)) and not _MEDIA.search(text)
