"""A text as a row of tokens, and where two such rows agree and differ."""

import re
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from opinion.text.normalise import normalise

RUN = 4  # This many tokens in a row count as shared wording.
NUMERALS = "〇零一二三四五六七八九十百千"
_TOKEN = re.compile(rf"[^\W\0-ɏ{NUMERALS}]|[a-zß-ɏ]+|[0-9]+(?:\.[0-9]+|,[0-9]{{3}}(?![0-9]))*|[{NUMERALS}]+")
_POST_MARKUP = re.compile(r"https?://[!-~]+|@[\w-]{1,30}|#[^#\n]{1,40}#|#[a-z0-9_]+|\[[^\W\d]{1,6}\]")


def own_words(body: str) -> str:
    """Without the links, mentions, hashtags and emoji that unrelated posts share."""
    text = normalise(body)
    return _POST_MARKUP.sub(" ", text) if any(sign in text for sign in ("://", "@", "#", "[")) else text


class Wording:
    def __init__(self, title: str, body: str) -> None:
        self.title: list[str] = _TOKEN.findall(normalise(title))
        self.tokens: list[str] = _TOKEN.findall(own_words(body))
        codes = np.fromiter(map(hash, self.tokens), np.int64, len(self.tokens))
        count = max(len(codes) - RUN + 1, 0)
        runs = codes[:count]
        for step in range(1, RUN):
            runs = runs * 1_000_003 + codes[step : step + count]
        self.runs, self.places, self.repeats = np.unique(runs, return_index=True, return_counts=True)

    @cached_property
    def _spaced(self) -> str:
        return f" {' '.join(self.title)} | {' '.join(self.tokens)} "

    def mentions(self, tokens: list[str]) -> int:
        """How often the title and body hold these tokens in a row."""
        return self._spaced.count(f" {' '.join(tokens)} ")

    def headlines(self, tokens: list[str]) -> bool:
        return f" {' '.join(tokens)} " in self._spaced.partition("|")[0]


class Alignment:
    def __init__(self, one: Wording, other: Wording) -> None:
        shared, mine, theirs = np.intersect1d(one.runs, other.runs, assume_unique=True, return_indices=True)
        self.shared = len(shared)
        single = (one.repeats[mine] == 1) & (other.repeats[theirs] == 1)
        self._anchors = np.array([one.places[mine[single]], other.places[theirs[single]]])
        self._ends = len(one.tokens), len(other.tokens)

    def replacements(self) -> Iterator[tuple[slice, slice]]:
        """Where, between the same wording or at either end, each text has something that the other has not."""
        order = np.argsort(self._anchors[0])
        mine, theirs = np.column_stack([(-RUN, -RUN), self._anchors[:, order], self._ends])
        ranks = np.argsort(np.argsort(theirs))
        for at in np.flatnonzero((np.diff(mine) > RUN) & (np.diff(theirs) > RUN) & (np.diff(ranks) == 1)).tolist():
            yield slice(int(mine[at]) + RUN, int(mine[at + 1])), slice(int(theirs[at]) + RUN, int(theirs[at + 1]))
