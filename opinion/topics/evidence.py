"""What a text's terms say about its subject, as a few numbers that a model can weigh."""

from collections import defaultdict
from dataclasses import dataclass
from math import log, log1p, sqrt

from opinion.text.matching import TermMatcher
from opinion.text.normalise import normalise
from opinion.topics.ontology import Ontology

Features = dict[str, float]
LEAD = 150  # The characters in which a report states its subject.


@dataclass(frozen=True, slots=True)
class Evidence:
    features: Features
    terms: dict[str, float]  # Each term's share, strongest first.


def length_of(text: str) -> float:
    """In Chinese characters: it takes about three letters of English to say as much as one."""
    return len(text) - 0.68 * len(text.encode("ascii", "ignore"))


class Lexicon:
    """Every label of the ontology and every keyword, each with its strength: its weight times its IDF factor."""

    def __init__(self, ontology: Ontology, keywords: dict[str, float]) -> None:
        entries = {
            normalise(label): (term.name, term.weight * ontology.rarity.get(label, 1.0), term.branch)
            for term in sorted(ontology.terms.values(), key=lambda term: abs(term.weight))
            for label in term.labels
        }
        for keyword, weight in keywords.items():
            name, strength, branch = entries.get(normalise(keyword), (keyword, -1.0, None))
            entries[normalise(keyword)] = (name, weight, branch) if strength >= 0 else (keyword, weight, None)
        self._matcher = TermMatcher(entries)
        self._entries = list(entries.values())

    def knows(self, word: str) -> bool:
        return any(end - start == len(word) for _, start, end in self._matcher.find(word))

    def in_headline(self, title: str) -> Evidence | None:
        if not (matches := self._matcher.find(title)):
            return None
        found = {self._entries[index] for index, _, _ in matches}
        features: Features = defaultdict(float)
        self._add_summary("title", found, features)
        return Evidence(features, _shares({name: strength for name, strength, _ in found}))

    def in_article(self, title: str, body: str) -> Evidence:
        length = length_of(body)
        lead_end = LEAD * len(body) / max(length, 1)
        counts: dict[int, int] = defaultdict(int)
        lead = set()
        for index, start, _ in self._matcher.find(body):
            counts[index] += 1
            if start < lead_end:
                lead.add(self._entries[index])
        headline = {self._entries[index] for index, _, _ in self._matcher.find(title)}
        features: Features = defaultdict(float)
        self._add_summary("title" if title else "lead", headline or (set() if title else lead), features)
        if title:
            self._add_summary("lead", lead, features)
        weights: dict[str, float] = defaultdict(float)
        cosine = density = against = 0.0
        for index, count in counts.items():
            name, strength, _ = self._entries[index]
            if strength < 0:
                against -= strength * count
                continue
            weights[name] += strength * (1 + log(count))
            cosine += strength * strength * (1 + log(count))
            density += strength * strength * count
        for name, strength, _ in headline:
            weights[name] += 2 * max(strength, 0)
        features["cosine"] = log1p(10 * cosine / sqrt(length + 50))
        features["density"] = log1p(200 * density / (length + 50))
        features["against"] = against / (against + density + 1)
        return Evidence(features, _shares(weights))

    @staticmethod
    def _add_summary(part: str, found: set[tuple[str, float, str | None]], features: Features) -> None:
        miss = 1.0
        for _, strength, _ in found:
            if strength < 0:
                features[f"{part} against"] = max(features[f"{part} against"], -strength)
            else:
                miss *= 1 - 0.9 * strength
        features[part] = 1 - miss


def _shares(weights: dict[str, float]) -> dict[str, float]:
    ranked = sorted(((name, weight) for name, weight in weights.items() if weight > 0), key=lambda x: (-x[1], x[0]))
    total = sum(weight for _, weight in ranked)
    return {name: round(weight / total, 4) for name, weight in ranked}
