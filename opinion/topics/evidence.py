"""What a text's terms say about its subject, as a few numbers that a model can weigh."""

from collections import defaultdict
from collections.abc import Iterable
from math import log, log1p, sqrt
from typing import NamedTuple

from opinion.text.matching import TermMatcher
from opinion.text.normalise import normalise
from opinion.topics.background import background
from opinion.topics.ontology import Ontology

LEAD = 150  # The characters in which a report states its subject.
_STRONG = 0.7


class Evidence(NamedTuple):
    features: dict[str, float]  # Those named "... against" lower the relevance; the rest raise it.
    terms: dict[str, float]  # Each term's share, strongest first.


def length_of(text: str) -> float:
    """In Chinese characters: it takes about three letters of English to say as much as one."""
    return len(text) - 0.68 * len(text.encode("ascii", "ignore"))


class Lexicon:
    """Every label of the ontology and every keyword, each with its strength: its weight times its IDF factor.

    Its methods take normalised text.
    """

    def __init__(self, ontology: Ontology, keywords: dict[str, float]) -> None:
        entries = {
            normalise(label): (term.name, term.weight * ontology.rarity.get(label, 1.0))
            for term in sorted(ontology.terms.values(), key=lambda term: abs(term.weight))
            for label in term.labels
        }
        discounts = background().discounts(map(normalise, keywords)) if keywords else {}
        for keyword, weight in keywords.items():  # The user's word outranks the ontology's doubts about it.
            name, strength = entries.get(label := normalise(keyword), (keyword, 0))
            entries[label] = (name if strength > 0 else keyword, weight * max(discounts[label], strength))
        self._matcher = TermMatcher(entries)
        self._entries = list(entries.values())
        # The squared length of the topic's vector. A few keywords match seldom, so each match says more.
        self.breadth = log1p(sum(strength**2 for _, strength in self._entries if strength > 0))

    def knows(self, word: str) -> bool:
        return any(end - start == len(word) for _, start, end in self._matcher.find(word))

    def without_strong_terms(self, text: str) -> str:
        for index, start, end in self._matcher.find(text):
            if self._entries[index][1] >= _STRONG:
                text = f"{text[:start]}{' ' * (end - start)}{text[end:]}"
        return text

    def in_headline(self, title: str) -> Evidence:
        if not (matches := self._matcher.find(title)):
            return Evidence({}, {})
        found = self._strongest(index for index, _, _ in matches)
        return Evidence(self._summary("title", found), shares(found))

    def in_article(self, title: str, body: str) -> Evidence:
        length = length_of(body)
        matches = self._matcher.find(body)
        lead_end = LEAD * len(body) / max(length, 1)
        lead = self._strongest(index for index, start, _ in matches if start < lead_end)
        in_title = self._matcher.find(title)
        headline = self._strongest(index for index, _, _ in in_title)
        counts: dict[int, int] = defaultdict(int)
        for index, _, _ in in_title + matches:
            counts[index] += 1
        weights = defaultdict(float, {name: max(strength, 0) for name, strength in headline.items()})
        broad = sharp = density = sharp_density = against = 0.0
        for index, count in counts.items():
            name, strength = self._entries[index]
            if strength < 0:
                against -= strength * count
                continue
            weight = strength * (1 + log(count))
            weights[name] += weight
            broad += weight
            sharp += weight * strength**2
            density += strength * count
            sharp_density += strength**3 * count
        length += length_of(title) + 50  # One word does not make a very short text dense.
        features = self._summary("title", headline) | self._summary("lead", lead)
        features |= {
            "cosine": log1p(10 * broad / sqrt(length)),  # A text's vector grows with the root of its length.
            "cosine of strong terms": log1p(10 * sharp / sqrt(length)),
            "density": log1p(200 * density / length),
            "density of strong terms": log1p(200 * sharp_density / length),
            "density against": log1p(200 * against / length),
            "share against": against / (against + density + 1),
        }
        return Evidence(features, shares(weights))

    def _strongest(self, indexes: Iterable[int]) -> dict[str, float]:
        """Each term once, however many of its labels were matched."""
        found: dict[str, float] = {}
        for index in indexes:
            name, strength = self._entries[index]
            found[name] = max(strength, found.get(name, strength))
        return found

    @staticmethod
    def _summary(part: str, found: dict[str, float]) -> dict[str, float]:
        if not found:
            return {}
        strengths = sorted(found.values(), reverse=True)
        all_mislead = 1.0
        for strength in strengths:
            all_mislead *= 1 - 0.9 * max(strength, 0)
        return {
            f"{part} terms": 1 - all_mislead,
            f"{part} best": max(strengths[0], 0),
            f"{part} second": max(strengths[1], 0) if len(strengths) > 1 else 0,
            f"{part} against": max(-strengths[-1], 0),
        }


def shares(weights: dict[str, float]) -> dict[str, float]:
    ranked = sorted((-weight, name) for name, weight in weights.items() if weight > 0)
    total = sum(weight for weight, _ in ranked)
    return {name: round(weight / total, 4) for weight, name in ranked}
