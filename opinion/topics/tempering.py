"""Keeping learned terms from widening a topic more than its examples call for."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from opinion.text.normalise import normalise
from opinion.topics.background import Background, background
from opinion.topics.learning import Proposal, Text, propose_terms
from opinion.topics.ontology import Term
from opinion.topics.topic import Topic

_FACTORS = (1.0, 0.75, 0.55, 0.4, 0.3)
_ENOUGH = 3.2  # The log-odds that a typical unseen example needs. More only lets the neighbouring subjects in.
_PARTS = 4
_EXAMPLES = range(8, 41)  # Fewer say too little, and more add only time.


def as_terms(proposals: Sequence[Proposal], factor: float = 1.0) -> list[Term]:
    return [Term(each.term, (each.term,), each.weight * factor) for each in proposals]


def tempered(
    proposals: Sequence[Proposal], topic: Topic, examples: Sequence[Text], general: Background | None = None
) -> list[Proposal]:
    """Lower the weights while examples that were left out of the learning are still found with ease."""
    if len(examples) < _EXAMPLES.start:
        return list(proposals)
    general, examples = general or background(), examples[: _EXAMPLES[-1]]
    trials = []
    for part in range(_PARTS):
        rest = [text for number, text in enumerate(examples) if number % _PARTS != part]
        trials.append((propose_terms(rest, topic.lexicon.knows, general=general), examples[part::_PARTS]))

    def typical(factor: float) -> float:
        taught = ((topic.with_terms(as_terms(found, factor)), unseen) for found, unseen in trials)
        return median(each.weigh(*map(normalise, text))[0] for each, unseen in taught for text in unseen)

    factor = next((factor for factor in _FACTORS if typical(factor) <= _ENOUGH), _FACTORS[-1])
    return [replace(each, weight=round(each.weight * factor, 2)) if each.weight > 0 else each for each in proposals]
