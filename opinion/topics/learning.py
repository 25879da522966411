"""Proposing terms: the words and phrases that are far commoner in a topic's documents than elsewhere."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

from opinion.text.normalise import normalise
from opinion.text.segment import cut, is_content_word
from opinion.topics.background import Background, background

Text = tuple[str, str]  # A title and a body.
MOST_PROPOSALS = 200
_SHARE_OF_NEWS = 0.02  # What a typical topic takes of general news.
_LEAST_WEIGHT = 0.1
_READ = 5000  # The characters of each text that are read.
_QUOTES = 2


@dataclass(frozen=True)
class Proposal:
    term: str
    weight: float
    evidence: str
    examples: tuple[str, ...] = ()  # Passages that use it.


def candidates(text: str) -> list[str]:
    """The content words of normalised text, and the phrases that two neighbouring words make."""
    tokens = cut(text)
    found = [token for token in tokens if is_content_word(token)]
    for first, second in pairwise(tokens):
        if not (first.isascii() or second.isascii()) and is_content_word(first) and is_content_word(second):
            found.append(first + second)
    for first, gap, second in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if gap == " " and (first + second).isascii() and is_content_word(first) and is_content_word(second):
            found.append(f"{first} {second}")
    return found


def propose_terms(
    examples: Iterable[Text],
    is_known: Callable[[str], bool],
    counter_examples: Iterable[Text] = (),
    most: int = MOST_PROPOSALS,
    general: Background | None = None,
) -> list[Proposal]:
    """Best first. A weight estimates the chance that an article which uses the term is on topic."""
    general = general or background()
    texts = list(dict.fromkeys(normalise(f"{title}\n{body[:_READ]}") for title, body in examples))
    others = [set(candidates(normalise(f"{title}\n{body[:_READ]}"))) for title, body in counter_examples]
    elsewhere = Counter(word for found in others for word in found)
    documents: dict[str, list[int]] = defaultdict(list)
    for number, text in enumerate(texts):
        for word in dict.fromkeys(candidates(text)):
            documents[word].append(number)
    ranked = []
    for word, holders in documents.items():
        if len(holders) < 2 or is_known(word):
            continue
        rate = max(general.rate(word), elsewhere[word] / (len(others) + 5))
        here = _SHARE_OF_NEWS * (len(holders) - 1) / len(texts)  # Less one, for having been picked from thousands.
        if (weight := here / (here + rate)) >= _LEAST_WEIGHT:
            ranked.append((-weight * len(holders), word, weight, rate))
    proposals = []
    for _, word, weight, rate in sorted(ranked)[:most]:
        evidence = f"in {len(documents[word])} of {len(texts)} documents, against {rate:.1%} elsewhere"
        quotes = tuple(_quote(texts[number], word) for number in documents[word][:_QUOTES])
        proposals.append(Proposal(word, round(weight, 2), evidence, quotes))
    return proposals


def _quote(text: str, word: str) -> str:
    start, reach = text.find(word), 40 if word.isascii() else 15
    return " ".join(text[max(start - reach, 0) : start + len(word) + reach].split())
