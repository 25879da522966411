"""A text's wording, and where two texts agree and differ."""

import re
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from opinion.stories.arrays import run_starts
from opinion.stories.tokens import Tokens
from opinion.text.normalise import normalise

RUN = 4  # This many tokens in a row count as shared wording.
_REPEATED = -1  # For the place of a run that a text has more than once.
_POST_MARKUP = re.compile(r"https?://[!-~]+|@[\w-]{1,30}|#[^#\n]{1,40}#|#[a-z0-9_]+|\[[^\W\d]{1,6}\]")


def own_words(body: str) -> str:
    """Without the links, mentions, hashtags and emoji that unrelated posts share."""
    text = normalise(body)
    return _POST_MARKUP.sub(" ", text) if any(sign in text for sign in ("://", "@", "#", "[")) else text


class Wording:
    def __init__(self, title: str, body: str) -> None:
        self.text = own_words(body)
        self.title, self.tokens = Tokens(normalise(title)), Tokens(self.text)
        codes = self.tokens.codes()
        count = max(len(codes) - RUN + 1, 0)
        runs = codes[:count]
        for step in range(1, RUN):
            runs = runs * 1_000_003 + codes[step : step + count]
        order = runs.argsort()
        runs = runs[order]
        is_first = run_starts(runs)
        order[:-1][~is_first[1:]] = _REPEATED
        self.runs, self.places = runs[is_first], order[is_first]  # The distinct runs, sorted, and where each lies.

    @cached_property
    def _spaced(self) -> str:
        return f" {' '.join(self.title[:])} | {' '.join(self.tokens[:])} "

    def mentions(self, tokens: list[str]) -> int:
        """How often the title and body hold these tokens in a row."""
        return self._spaced.count(f" {' '.join(tokens)} ")

    def headlines(self, tokens: list[str]) -> bool:
        return f" {' '.join(tokens)} " in self._spaced.partition("|")[0]


class Alignment:
    """Of two texts that have at least one run each."""

    def __init__(self, one: Wording, other: Wording) -> None:
        nearest = other.runs.searchsorted(one.runs).clip(max=len(other.runs) - 1)
        is_shared = other.runs[nearest] == one.runs
        mine, theirs = one.places[is_shared], other.places[nearest[is_shared]]
        self.shared = len(mine)
        is_single = (mine != _REPEATED) & (theirs != _REPEATED)
        # The runs that each text has just once tie the two together, as do their starts and their ends.
        self._mine = np.concatenate([[-RUN], mine[is_single], [len(one.tokens)]])
        self._theirs = np.concatenate([[-RUN], theirs[is_single], [len(other.tokens)]])

    def replacements(self) -> Iterator[tuple[slice, slice]]:
        """Where, between the same wording or at either end, each text has something that the other has not."""
        order = self._mine.argsort()
        mine, theirs = self._mine[order], self._theirs[order]
        gaps = np.flatnonzero((np.diff(mine) > RUN) & (np.diff(theirs) > RUN))
        in_their_order = np.sort(theirs)
        following = in_their_order[in_their_order.searchsorted(theirs[gaps]) + 1]
        for at in gaps[following == theirs[gaps + 1]].tolist():  # Otherwise a passage has moved.
            yield slice(int(mine[at]) + RUN, int(mine[at + 1])), slice(int(theirs[at]) + RUN, int(theirs[at + 1]))
