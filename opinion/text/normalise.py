"""One spelling for text that readers take to be the same."""

import unicodedata
from functools import cache, lru_cache

from opencc import OpenCC

# NFKC is ten times faster on text that needs no change, and these marks are all that most Chinese prose needs.
_WIDE_MARKS = tuple(zip("，：；（）！？\u3000\xa0", ",:;()!?  ", strict=True))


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
    text = unicodedata.normalize("NFKC", text)
    try:
        simplified: str = _simplifier().convert(text)
    except (TypeError, UnicodeError):  # Half of a surrogate pair, as cut JSON strings hold.
        simplified = _simplifier().convert(text.encode(errors="replace").decode())
    return simplified.lower()


_remembered = lru_cache(maxsize=2048)(_normalised)  # A body is wanted again for its fingerprints and the index.
