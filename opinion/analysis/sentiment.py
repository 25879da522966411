"""Positive, neutral or negative: a post by its writer's mood, news by what it means for its subject."""

import re
from collections.abc import Mapping
from functools import cache
from math import log, sqrt
from operator import add
from typing import Any

from opinion.analysis.data import shipped_rows
from opinion.analysis.passages import Passages
from opinion.analysis.wording import Wording
from opinion.text.language import is_english
from opinion.text.segment import cut

# A linear model. Each feature has two weights, for positive and for negative against neutral, as one complex number.
Weights = Mapping[str, complex]

WORD = "w:"  # Marks a word among the features; the others are characters and pairs of them.
BIAS, LENGTH = "<bias>", "<length>"
_DIGITS = re.compile(r"\d+")
_NEGATIONS = frozenset({"不", "没", "没有", "不是", "别", "不要", "不会", "不再", "无", "并不", "不能"})
_NEGATED_WORDS = 2
_CLEAR_MOOD = 0.35  # On VADER's scale from -1 to 1.
_SUBJECTS = re.compile(r"\b(?:safety|security|energy|natural|united|fresh|number|interest|credits?|shares?)\b")


def sentiment_of(passages: Passages, wording: Wording, weights: Weights | None = None) -> str:
    if passages.article > 0.5 or not passages.opening:
        return wording.tone()
    if is_english(passages.opening):
        mood = _english_mood(passages.opening)
    else:
        mood = _chinese_mood(passages.opening, weights or _shipped_weights())
    return "negative" if mood == "neutral" and wording.reports_trouble() else mood


def feature_groups(text: str) -> tuple[set[str], set[str]]:
    """The characters and pairs of normalised text, and its words except those that are negated."""
    text = _DIGITS.sub("0", " ".join(text.split()))
    words, negated = set(), 0
    for word in cut(text):
        if negated <= 0:
            words.add(WORD + word)
        negated = _NEGATED_WORDS if word in _NEGATIONS else negated - 1 if word.isalnum() else 0
    return {*text, *map(add, f"^{text}", f"{text}$")}, words


def _chinese_mood(text: str, weights: Weights) -> str:
    score = weights[BIAS] + weights[LENGTH] * log(len(text) + 1)
    for group in feature_groups(text):
        score += sum(filter(None, map(weights.get, group))) / sqrt(len(group))
    if max(score.real, score.imag) <= 0:
        return "neutral"
    return "positive" if score.real > score.imag else "negative"


@cache
def _shipped_weights() -> Weights:
    return {name: complex(float(good), float(bad)) for name, good, bad in shipped_rows("sentiment.tsv.gz")}


def _english_mood(text: str) -> str:
    mood = _vader().polarity_scores(_SUBJECTS.sub("", text))["compound"]  # VADER takes these nouns for praise.
    return "positive" if mood > _CLEAR_MOOD else "negative" if mood < -_CLEAR_MOOD else "neutral"


@cache
def _vader() -> Any:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return SentimentIntensityAnalyzer()
