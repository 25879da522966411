"""What it means for a phrase to occur in a text."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from opinion.store.base import Row
from opinion.text.normalise import normalise

WORD = re.compile(r"[a-z0-9À-ɏ]+")


class Phrases(NamedTuple):
    """Each of `present` must occur in a document, and none of `absent`. "a|b" stands for either."""

    present: Sequence[str]
    absent: Sequence[str] = ()


def text_of(row: Row) -> str:
    """A document's title and body, as searches see them."""
    return f"{normalise(row['title'])}\n{normalise(row['body'])}"


def alternatives(phrase: str) -> list[str]:
    return [text for part in normalise(phrase).split("|") if (text := part.strip())]


def phrase_pattern(phrase: str) -> re.Pattern[str]:
    return re.compile("|".join(map(_pattern, alternatives(phrase))))


def _pattern(text: str) -> str:
    """Chinese matches anywhere, spaced or not. A Latin word or a number matches whole, or with a plural ending."""
    parts = re.split(r"(?<=\w)[\s-]+(?=\w)", text)
    first = re.escape(parts[0])
    rest = (
        (r"[\s-]+" if WORD.match(before[-1]) and WORD.match(part) else r"[\s-]*") + re.escape(part)
        for before, part in pairwise(parts)
    )
    # Looking behind after the first part leaves a literal at the front, which `re` finds many times faster.
    start = f"(?<!{WORD.pattern[:-1]}{first})" if WORD.match(text) else ""
    end = f"(?:e?s)?(?!{WORD.pattern[:-1]})" if WORD.match(text[-1:]) else ""
    return first + start + "".join(rest) + end


def matcher(phrases: Phrases) -> Callable[[Row], bool]:
    present = [phrase_pattern(phrase) for phrase in phrases.present]
    absent = [phrase_pattern(phrase) for phrase in phrases.absent]

    def matches(row: Row) -> bool:
        text = text_of(row)
        return all(pattern.search(text) for pattern in present) and not any(pattern.search(text) for pattern in absent)

    return matches
