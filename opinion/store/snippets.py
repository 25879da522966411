"""Where a search's phrases lie in a text. The pieces are plain text, for the caller to escape."""

from collections.abc import Sequence
from functools import lru_cache

from opinion.store.phrases import phrase_pattern
from opinion.text.normalise import normalise

Piece = tuple[str, bool]  # Text, and whether it is a match.


def highlight(text: str, phrases: Sequence[str]) -> list[Piece]:
    return _pieces(text, _aligned(text), phrases)


def snippet(text: str, phrases: Sequence[str], width: int = 120) -> list[Piece]:
    """About `width` characters on one line, around the first match or else from the start."""
    text = " ".join(text.split())
    plain = _aligned(text) if phrases else text
    first = min((span[0] for span in _spans(plain, phrases, 1)), default=0)
    start = max(min(first - width // 4, len(text) - width), 0)
    pieces = _pieces(text[start : start + width], plain[start : start + width], phrases)
    return [("…", False)] * (start > 0) + pieces + [("…", False)] * (start + width < len(text))


def _aligned(text: str) -> str:
    """The text as searches see it, with every character in its original place."""
    plain = normalise(text.replace("…", "."))
    return plain if len(plain) == len(text) else "".join(map(_one_for_one, text))


@lru_cache(maxsize=20_000)
def _one_for_one(character: str) -> str:
    return normalise(character)[:1] or character


def _spans(plain: str, phrases: Sequence[str], most: int | None = None) -> list[tuple[int, int]]:
    found = ([match.span() for match in phrase_pattern(phrase).finditer(plain) if match[0]] for phrase in phrases)
    return sorted(span for spans in found for span in spans[:most])


def _pieces(text: str, plain: str, phrases: Sequence[str]) -> list[Piece]:
    pieces: list[Piece] = []
    done = 0
    for start, end in _spans(plain, phrases):
        if end > done:
            pieces += (text[done:start], False), (text[max(start, done) : end], True)
            done = end
    return [piece for piece in (*pieces, (text[done:], False)) if piece[0]]
