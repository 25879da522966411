"""A document as weighted words: rare words and names count most."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from math import exp, hypot, log
from operator import itemgetter

from opinion.analysis.data import shipped_rows
from opinion.text.matching import TermMatcher
from opinion.text.normalise import normalise
from opinion.text.segment import STOP_WORDS, segmenter

Vector = dict[str, float]

UNKNOWN_RARITY = 10.6
_UNKNOWN_CHARACTER = 5.0
_MOST_WORDS = 60
_KEYWORD_SHARE = 0.02  # A topic's keywords are why a document was collected, and say little about which event.
_NAME = 1.3
_PLACE_IN_AN_ARTICLE = 0.3  # A local paper names its city in every report.
_BY_TAG = {"nr": _NAME, "nz": _NAME, "x": 1.2, "n": 1.0, "vn": 1.0, "j": 1.0, "en": 1.0, "v": 0.6}
_OTHER_TAG = 0.4
_LETTER = re.compile(r"[^\W\d_]")
_HASHTAG = re.compile(r"#[^#\n]{2,40}#|#[a-z]\w+")
_FURNITURE = re.compile(
    r"https?://[!-~]+|@[\w-]{1,30}|&\w{2,6};|o?网页链接|l?\w{0,12}的(?:微博|秒拍)视频|(?:展开|收起)全文[cd]?"
    r"|(?:记者|编辑|作者|通讯员)[: ]{0,2}\w{2,3}(?=[ )】\]\n]|$)"
)


@cache
def _rarities() -> dict[str, float]:
    return {word: float(rarity) for word, rarity in shipped_rows("rarity.tsv.gz")}


def cleaned(text: str) -> str:
    """Normalised text without links, mentions, bylines and the buttons of a microblog."""
    return _FURNITURE.sub(" ", text)


def tagged_words(text: str, place: float = _NAME) -> Iterator[tuple[str, float]]:
    """Each word, with the weight of its part of speech."""
    for word, tag in segmenter().tag(text):
        if not _LETTER.search(word):
            continue
        if tag == "ns" or (len(word) > 2 and word[-1] in "市县区省" and tag in ("x", "nr", "nz")):
            yield word, place
        elif not word.isascii():
            yield word, _BY_TAG.get(tag[:2]) or _BY_TAG.get(tag[0], _OTHER_TAG)
        elif len(word) > 1 and word not in STOP_WORDS:
            is_plural = len(word) > 4 and word.endswith("s") and not word.endswith(("ss", "us", "is", "ies", "hes"))
            yield word[:-1] if is_plural else word, 1.0


class Vocabulary:
    """The word weights of one topic."""

    def __init__(
        self, keywords: Sequence[str] = (), new_words: Sequence[str] = (), usual: Mapping[str, float] | None = None
    ) -> None:
        """`usual` gives the share of the topic's events that use a word."""
        self._new_words = TermMatcher(new_words)
        keyword_parts = (word for keyword in keywords for word, _ in tagged_words(normalise(keyword)))
        self._usual = dict.fromkeys(keyword_parts, _KEYWORD_SHARE) | dict(usual or {})

    def vector(self, text: str, titled: bool) -> tuple[Vector, int]:
        """The unit vector of normalised text, and the number of its words."""
        text = cleaned(text)
        words = list(tagged_words(text, _PLACE_IN_AN_ARTICLE if titled else _NAME))
        length = len(words)
        # New words stand beside their pieces, so that an event which began before one was found still matches.
        words += [(word, _NAME) for word in (*sorted(self._new_words.found(text)), *_HASHTAG.findall(text))]
        counts = Counter(word for word, _ in words)
        weights = {word: (1 + log(counts[word])) * self._rarity(word) ** 2 * kind for word, kind in words}
        weights = strongest(weights, _MOST_WORDS)
        norm = hypot(*weights.values())
        return {word: weight / norm for word, weight in weights.items() if weight}, length

    def _rarity(self, word: str) -> float:
        rarity = _rarities().get(word, UNKNOWN_RARITY if len(word) > 1 else _UNKNOWN_CHARACTER)
        return -log(max(exp(-rarity), self._usual[word])) if word in self._usual else rarity


def strongest(weights: Mapping[str, float], most: int) -> Vector:
    return dict(sorted(weights.items(), key=itemgetter(1), reverse=True)[:most])


def dot(short: Mapping[str, float], long: Mapping[str, float]) -> float:
    return sum(weight * long.get(word, 0.0) for word, weight in short.items())
