"""The titles in a page's head, and how well a line agrees with them."""

import re

from opinion.extraction.articles.metadata import Metadata

SITE_NAME = re.compile(
    r"\w{1,16}(?:[网網局厅]|网站|政府|委员会|办公室|大[学學]|学[院校]|[日晚时商]报|在线|公司|集团|中心|频道|平台|[务生]处)"
)
_NAMES = ("articletitle", "og:title", "ld:headline", "twitter:title", "<title>")
# A hyphen with no blanks parts the title from a short name or a row of keywords; otherwise it is the title's own.
_SEPARATOR = re.compile(
    r"\s*[_|｜丨]+\s*|\s+[-–—·»>:/]+\s+|-{2,}|(?<!\d)-(?=[一-龥\w]{0,3}[一-龥]\w{1,7}(?:$|\s?[-_|,]))|——(?=\w{2,8}$)"
)
_SIGNS = re.compile(r"[\W_]+")


class Titles:
    def __init__(self, metadata: Metadata) -> None:
        titles = [title[:300] for title in dict.fromkeys(metadata.all(*_NAMES))]
        mains = [_main_part(title) for title in titles]
        self.main = mains[0] if mains else ""  # Without the names of site and channel.
        self.written = " ".join(titles)
        self._keys = [(_key(title), _key(main)) for title, main in zip(titles, mains, strict=True)]
        self._site = _key(metadata.first("og:site_name", "sitename"))

    def agreement(self, text: str) -> float:
        """From 0 to 1."""
        key = _key(text)
        if not key or (key == self._site and len(key.encode()) < 36):
            return 0.0
        return max((_agreement(key, whole, main) for whole, main in self._keys if main), default=0.0)


def _main_part(title: str) -> str:
    parts = _SEPARATOR.split(title)
    longest = max(parts, key=len)
    stories = [part for part in parts if part and not SITE_NAME.fullmatch(part)] or [longest]
    longest = max(stories, key=len)
    return (stories[0] if len(stories[0]) >= min(8, len(longest) * 0.7) else longest).strip()


def _key(text: str) -> str:
    return _SIGNS.sub("", text.lower())


def _agreement(key: str, whole: str, main: str) -> float:
    if key in whole and (main in key or whole.startswith(key)):
        return min(len(key) / len(main), 1.0)
    pairs = [key[i : i + 2] for i in range(len(key) - 1)]
    shared = sum([pair in main for pair in pairs])
    return 0.85 * min(2 * shared / max(len(pairs) + len(main) - 1, 1), 1.0)
