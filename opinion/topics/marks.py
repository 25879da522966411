"""What a topic learns from the texts that users mark as relevant or not."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from xxhash import xxh3_64_hexdigest

from opinion.text.segment import cut, is_content_word
from opinion.topics.background import background
from opinion.topics.evidence import Lexicon
from opinion.topics.relevance import UNIT, Cues, cue_scale

MARGIN = 3.0  # How far beyond the border, in log-odds, learning tries to put a marked text.
_MOST_SHIFT = 15.0  # The most that one mark can move its own text, so that a slip does bounded harm.
_ROUNDS = 10


class Example(NamedTuple):
    opening: str
    log_odds: float  # Before any mark.
    relevant: bool


def text_digest(title: str, body: str) -> str:
    """Of normalised text."""
    return xxh3_64_hexdigest("".join(f"{title}\0{body}".split()).encode(errors="replace"))


class Marks:
    def __init__(self, saved: Mapping[str, Any]) -> None:
        self.texts: dict[str, bool] = saved.get("texts", {})
        self.cues = Cues(saved["cues"]) if saved.get("cues") else None


def learn_cues(examples: Sequence[Example], lexicon: Lexicon) -> dict[str, int]:
    """The least change to the weights of uncommon words that puts each example on its side (a linear SVM)."""
    general = background()
    vectors = []
    for example in examples:
        text = lexicon.without_strong_terms(example.opening)  # One stray use must not weaken a keyword everywhere.
        found = dict.fromkeys(word for word in cut(text) if is_content_word(word) and len(word.encode()) > 3)
        vectors.append({word: rarity for word in found if (rarity := general.rarity(word)) > 0})
    weights: dict[str, float] = defaultdict(float)
    shifts = [0.0] * len(examples)
    for _ in range(_ROUNDS):
        for index, (example, vector) in enumerate(zip(examples, vectors, strict=True)):
            if not vector:
                continue
            sign, scale = (1 if example.relevant else -1), cue_scale(example.opening)
            margin = sign * (example.log_odds + scale * sum(weights[word] for word in vector))
            shift = min(max(shifts[index] + MARGIN - margin, 0), _MOST_SHIFT)
            step = sign * (shift - shifts[index]) / (scale * sum(vector.values()))
            shifts[index] = shift
            for word, rarity in vector.items():
                weights[word] += step * rarity
    return {word: whole for word, weight in weights.items() if (whole := round(weight * UNIT))}
