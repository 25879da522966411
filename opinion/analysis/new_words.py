"""Words that the dictionary lacks: jieba's hidden Markov model proposes them, and their statistics confirm them."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from math import log

from ahocorasick_rs import AhoCorasick

from opinion.text.segment import STOP_WORDS, segmenter

_CHINESE = re.compile(r"[\u4e00-\u9fff]+")
_LONGEST = 4
_LEAST_TEXTS = 4
_LEAST_COHESION = 5.0  # The log of how much more often its parts meet than chance would have them.
_LEAST_LOYALTY = 0.4  # The share of its rarer part's uses that are in this word.
_LEAST_FREEDOM = 1.2  # The entropy of the characters beside it, on the poorer side.
_PARTICLES = frozenset(
    "的了是在和与及或也都就把被对为从向将已有不没很这那我你他她它们个着过吗呢吧啊等该其之于以称说让给到要会能还又再更最第每各某一两几多后时日至"
)


@dataclass(frozen=True)
class NewWord:
    word: str
    texts: list[int]  # The places of those that hold it.
    cohesion: float
    freedom: float


def find_new_words(texts: Sequence[str]) -> list[NewWord]:
    """From normalised texts, the most widely used first."""
    proposed = Counter(word for text in texts for word in set(_proposals(text)))
    candidates = [word for word, count in proposed.items() if count > 1 and _could_be_new(word)]
    patterns = sorted({*candidates, *(part for word in candidates for parts in _splits(word) for part in parts)})
    automaton = AhoCorasick(patterns)
    uses: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for place, text in enumerate(texts):
        for index, start, _ in automaton.find_matches_as_indexes(text, overlapping=True):
            uses[patterns[index]].append((place, start))
    total = max(sum(map(len, texts)), 100_000)  # A few texts cannot show how rare a part is.
    confirmed = []
    for word in candidates:
        if len(holders := sorted({place for place, _ in uses[word]})) < _LEAST_TEXTS:
            continue
        count, parts = len(uses[word]), [(len(uses[head]), len(uses[tail])) for head, tail in _splits(word)]
        cohesion = min(log(count * total / (head * tail)) for head, tail in parts)
        loyalty = min(count / min(pair) for pair in parts)
        before = [texts[place][start - 1 : start] for place, start in uses[word]]
        after = [texts[place][start + len(word) : start + len(word) + 1] for place, start in uses[word]]
        freedom = min(_entropy(before), _entropy(after))
        if cohesion >= _LEAST_COHESION and loyalty >= _LEAST_LOYALTY and freedom >= _LEAST_FREEDOM:
            confirmed.append(NewWord(word, holders, cohesion, freedom))
    return sorted(confirmed, key=lambda new: (-len(new.texts), new.word))


def _proposals(text: str) -> Iterator[str]:
    """What the model makes of the characters that the dictionary leaves single, and pairs of neighbouring pieces."""
    with warnings.catch_warnings(action="ignore"):  # jieba's own source makes Python 3.12 and setuptools warn.
        from jieba import finalseg

    for run in _CHINESE.findall(text):
        pieces: list[str] = []
        for is_single, group in groupby(segmenter().cut(run, False), key=lambda word: len(word) == 1):
            words = list(group)
            pieces += finalseg.cut("".join(words)) if is_single and len(words) > 1 else words
        yield from pieces
        yield from (one + other for one, other in pairwise(pieces) if not (_is_known(one) and _is_known(other)))


def _is_known(word: str) -> bool:
    return len(word) > 1 and bool(segmenter().has_word(word))


def _could_be_new(word: str) -> bool:
    is_phrase = (
        word[0] in _PARTICLES
        or word[-1] in _PARTICLES
        or word[-1] in "上下中里"
        or not STOP_WORDS.isdisjoint((word[:2], word[-2:]))
    )
    return 1 < len(word) <= _LONGEST and not is_phrase and not _is_known(word)


def _splits(word: str) -> list[tuple[str, str]]:
    return [(word[:cut], word[cut:]) for cut in range(1, len(word))]


def _entropy(neighbours: list[str]) -> float:
    """Each mark or end of text counts as a different neighbour, since it is a boundary for certain."""
    counts = Counter(neighbour if neighbour.isalnum() else place for place, neighbour in enumerate(neighbours))
    return -sum(count / len(neighbours) * log(count / len(neighbours)) for count in counts.values())
