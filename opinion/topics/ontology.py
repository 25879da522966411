"""A topic's vocabulary, in the form that judging needs."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from opinion.text.normalise import normalise
from opinion.text.rarity import idf_of

Kind = Literal["individual", "class", "property"]
KIND_WEIGHTS: dict[Kind, float] = {"individual": 1.0, "class": 0.6, "property": 0.3}
ROLES = ("hazard", "product", "organisation")
LONGEST_TERM = 200
MAX_TERMS = 50_000
MAX_DEPTH = 100
_CONTROL = re.compile("[\0-\x08\x0e-\x1b\ud800-\udfff\ufffe\uffff]")  # XML cannot hold them.
_RARE = 8.0  # The IDF from which a word counts in full.


@dataclass(frozen=True, slots=True)
class Term:
    name: str  # The preferred label, Chinese if it has one.
    labels: tuple[str, ...]  # Every spelling, the name too.
    weight: float  # Below zero for a neighbouring subject, which counts against the topic.
    kind: Kind = "individual"
    english: str = ""
    parent: str | None = None
    role: str | None = None
    serious: bool = False
    section: str | None = None


def checked_term(term: str) -> str:
    if len(term) > LONGEST_TERM:
        raise ValueError(f'"{term[:20]}…" is over {LONGEST_TERM} characters long. Use a word or a short phrase')
    if _CONTROL.search(term):
        raise ValueError(f"{term!r} holds a control character. Type it again")
    return term


class Ontology:
    def __init__(self, terms: Iterable[Term], rarity: dict[str, float] | None = None) -> None:
        self.terms = {term.name: term for term in terms}
        labels = (label for term in self.terms.values() for label in term.labels)
        self.rarity = rarity_of(labels) if rarity is None else rarity

    def children(self, name: str | None) -> list[Term]:
        """The terms directly below a class; for None, those at the top."""
        return self._children.get(name, [])

    @cached_property
    def _children(self) -> dict[str | None, list[Term]]:
        below: dict[str | None, list[Term]] = {}
        for term in self.terms.values():
            below.setdefault(term.parent, []).append(term)
        return below

    def leading_names(self, count: int = 10) -> tuple[str, ...]:
        """The weightiest terms, which serve as queries where the user gives no keywords."""
        ranked = sorted(self.terms.values(), key=lambda term: -term.weight * self.rarity.get(term.name, 1.0))
        return tuple(term.name for term in ranked[:count] if term.weight > 0)

    @property
    def sections(self) -> tuple[Term, ...]:
        return tuple(term for term in self.terms.values() if term.section == term.name)


def rarity_of(labels: Iterable[str]) -> dict[str, float]:
    """The IDF factor, below 1, of those labels that are common words."""
    plain = {label: normalise(label) for label in labels}
    idf = idf_of(plain.values()) if plain else {}
    return {label: round(idf[word] / _RARE, 2) for label, word in plain.items() if idf.get(word, _RARE) < _RARE}
