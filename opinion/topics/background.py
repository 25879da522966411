"""How common words are in general news, which is what makes a topic's own words stand out."""

import gzip
import json
from collections.abc import Iterable, Mapping
from importlib.resources import files
from math import log

_COMMON = 0.1  # A word in this share of all articles says nothing about any subject.
_HALVING = 0.03  # A keyword in this share of all articles counts half.
_LEAST_FACTOR = 0.35
_UNLISTED_ENGLISH = 0.004  # Only the commonest English words are listed.
_COMMON_ENGLISH = 0.2


class Background:
    def __init__(self, articles: int, counts: Mapping[str, int]) -> None:
        self._articles, self._counts = articles, counts
        listed = (files("opinion.topics") / "common_english.txt").read_text(encoding="utf-8")
        self._english = frozenset(listed.split())

    def rate(self, word: str) -> float:
        """The share of general articles that hold the word or phrase."""
        if not word.isascii():
            return (self._counts.get(word, 0) + 1) / self._articles
        rate = 1.0
        for part in word.split():
            stems = (part, *(part.removesuffix(ending) for ending in ("s", "es", "d", "ed", "ing", "ly")))
            rate *= _UNLISTED_ENGLISH if self._english.isdisjoint(stems) else _COMMON_ENGLISH
        return max(rate, 1 / self._articles, self._counts.get(word, 0) / self._articles)

    def discounts(self, keywords: Iterable[str]) -> dict[str, float]:
        """The IDF factor of each keyword: beside a rare one, a common one counts for less."""
        factors = {word: _HALVING / (_HALVING + self.rate(word)) for word in keywords}
        return {word: max(factor / max(factors.values()), _LEAST_FACTOR) for word, factor in factors.items()}

    def rarity(self, word: str) -> float:
        return max(log(_COMMON / self.rate(word)), 0)


def background() -> Background:
    """Read on each call: that is quick, and a crawl should not hold it."""
    saved = json.loads(gzip.decompress((files("opinion.topics") / "background.json.gz").read_bytes()))
    return Background(saved["articles"], saved["counts"])
