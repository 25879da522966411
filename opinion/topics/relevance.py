"""From evidence to a calibrated relevance: a logistic model over the terms' features and, if fitted, the wording."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from math import exp, sqrt
from typing import Any, NamedTuple

from ahocorasick_rs import AhoCorasick

from opinion.text.language import is_english
from opinion.topics.errors import TopicError
from opinion.topics.evidence import length_of
from opinion.topics.files import TopicText

FORMAT = 1
OPENING = 400  # The characters of a body whose wording counts.
UNIT = 100  # Cue weights are whole hundredths, so that their sum does not depend on its order.


def cue_scale(text: str) -> float:
    return 1 / sqrt(length_of(text) + 10)


def opening_of(title: str, body: str) -> str:
    return f"{title}\n{body[: OPENING * (3 if is_english(body) else 1)]}"


def first_words(body: str) -> str:
    """What stands in for the title of a post."""
    return body[: 120 if is_english(body) else 40]


def probability(log_odds: float) -> float:
    return 1 / (1 + exp(min(-log_odds, 50)))


class Cues:
    """Bits of wording that each shift the odds a little, wherever they occur."""

    def __init__(self, weights: Mapping[str, int]) -> None:
        self.weights = weights
        self._automaton = AhoCorasick(list(weights), store_patterns=True)

    def found(self, text: str) -> set[str]:
        return set(self._automaton.find_matches_as_strings(text, overlapping=True))

    def log_odds(self, text: str) -> float:
        return sum(map(self.weights.__getitem__, self.found(text))) * cue_scale(text) / UNIT


class Scorer:
    def __init__(self, saved: Mapping[str, Any], breadth: float) -> None:
        self._weights: dict[str, float] = saved["features"]
        self._bias: float = saved["bias"] + saved.get("breadth", 0) * breadth
        self.to_anchors: float = saved.get("to_anchors", 0)  # Few of a page's links are on topic.
        self._title = Cues(saved["title"]) if saved.get("title") else None
        self._opening = Cues(saved["opening"]) if saved.get("opening") else None

    def log_odds(self, features: Mapping[str, float], title: str, opening: str = "") -> float:
        total = self._bias
        for name, value in features.items():
            total += self._weights[name] * value
        if self._title:
            total += self._title.log_odds(title)
        if self._opening:
            total += self._opening.log_odds(opening)
        return total


class Model(NamedTuple):
    headline: Scorer
    article: Scorer


@cache
def _calibration() -> TopicText:
    return TopicText("calibration.json", (files("opinion.topics") / "calibration.json").read_text(encoding="utf-8"))


def read_model(file: TopicText | None, breadth: float) -> Model:
    """With no file, the general calibration: it knows no wording, so it suits any topic and language."""
    file = file or _calibration()
    try:
        saved = json.loads(file.text)
        if saved["format"] != FORMAT:
            raise ValueError(f"it has format {saved['format']}")
        return Model(Scorer(saved["headline"], breadth), Scorer(saved["article"], breadth))
    except (ValueError, KeyError, TypeError) as error:
        raise TopicError(
            f"{file.place} is not a relevance model that this release can read ({error}). "
            "Delete it; the topic works without one."
        ) from error
