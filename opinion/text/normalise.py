"""One spelling for text that readers take to be the same."""

import re
import unicodedata
from functools import cache, lru_cache

from opencc import OpenCC

# NFKC is ten times faster on text that needs no change, and these marks are all that most Chinese prose needs.
_WIDE_MARKS = tuple(zip("，：；（）！？\u3000\xa0", ",:;()!?  ", strict=True))
_UNUSUAL = re.compile(r"[^\0-~一-鿿。、“”‘’《》—·]+")
_ACCENT = re.compile(r"[\u0300-\u036f]")  # It combines with the letter before it.


@cache
def _simplifier() -> OpenCC:
    return OpenCC("t2s")


def normalise(text: str) -> str:
    """NFKC, simplified characters and lower case."""
    if text.isascii():
        return text.lower()
    return _remembered(text) if 200 < len(text) < 8000 else _normalised(text)


def _normalised(text: str) -> str:
    if len(text) > 40:
        for wide, narrow in _WIDE_MARKS:
            text = text.replace(wide, narrow)
    text = _compatible(text)
    try:
        simplified: str = _simplifier().convert(text)
    except (TypeError, UnicodeError):  # Half of a surrogate pair, as cut JSON strings hold.
        simplified = _simplifier().convert(text.encode(errors="replace").decode())
    return simplified.lower()


def _compatible(text: str) -> str:
    """NFKC. One sign that needs it would slow the whole text, so only the unusual stretches go through it."""
    if unicodedata.is_normalized("NFKC", text):
        return text
    if _ACCENT.search(text):
        return unicodedata.normalize("NFKC", text)
    return _UNUSUAL.sub(lambda stretch: unicodedata.normalize("NFKC", stretch[0]), text)


_remembered = lru_cache(maxsize=2048)(_normalised)  # A body is wanted again for its fingerprints and the index.
