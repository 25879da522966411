"""Proposing terms: the words and phrases that are far commoner in a topic's documents than elsewhere."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

from opinion.text.normalise import normalise
from opinion.text.segment import cut, is_content_word
from opinion.topics.background import Background, background
from opinion.topics.evidence import LEAD

Text = tuple[str, str]  # A title and a body.
MOST_PROPOSALS = 300
_SHARE_OF_NEWS = 0.02  # What a typical topic takes of general news.
_NEIGHBOURS = 2  # How much more news is close to a topic than on it.
_LEAST_WEIGHT = 0.06
_TOO_COMMON = 0.2
_READ = 5000  # The characters of each text that are read.
_QUOTES = 2
_SENTENCE = re.compile(r"[^。!?\n]+[。!?\n]*")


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


class _Usage:
    """Which of some texts use each word. A sentence counts once, so reprints and boilerplate add nothing."""

    def __init__(self, texts: Iterable[Text]) -> None:
        self.texts: list[str] = []
        self.holders: dict[str, list[int]] = defaultdict(list)
        self.stressed: Counter[str] = Counter()  # The texts that repeat a word, or open with it.
        self.words: set[str] = set()
        seen: set[str] = set()
        for title, body in texts:
            sentences = dict.fromkeys(_SENTENCE.findall(normalise(f"{title}\n{body[:_READ]}")))
            if not (text := "".join(sentence for sentence in sentences if sentence not in seen)).strip():
                continue
            seen.update(sentences)
            for word, count in Counter(candidates(text)).items():
                self.holders[word].append(len(self.texts))
                self.stressed[word] += count > 1 or word in text[:LEAD]
            self.words.update(cut(text))
            self.texts.append(text)

    def count(self, word: str) -> int:
        return len(self.holders.get(word, ()))

    def recurring(self) -> list[str]:
        """Two neighbours meet twice by chance more often than one word occurs twice."""
        return [word for word in self.holders if self.count(word) >= (2 if word in self.words else 3)]

    def weight(self, word: str, elsewhere: float) -> float:
        """The chance that an article with this word is like these, if a share `elsewhere` of the rest have it."""
        rate = (self.count(word) - 1) / len(self.texts)  # Less one, for having been picked from thousands.
        here = _SHARE_OF_NEWS * rate * 2 * (self.stressed[word] + 1) / (self.count(word) + 2)
        return here / (here + elsewhere)

    def proposal(self, word: str, weight: float, what: str, against: str) -> Proposal:
        evidence = f"in {self.count(word)} of {len(self.texts)} {what}, against {against}"
        quotes = tuple(_quote(self.texts[number], word) for number in self.holders[word][:_QUOTES])
        return Proposal(word, round(weight, 2), evidence, quotes)


def propose_terms(
    examples: Iterable[Text],
    is_known: Callable[[str], bool],
    counter_examples: Iterable[Text] = (),
    most: int = MOST_PROPOSALS,
    general: Background | None = None,
) -> list[Proposal]:
    """Best first. Words that only the counter-examples use are proposed with a weight below zero."""
    general = general or background()
    wanted, unwanted = _Usage(examples), _Usage(counter_examples)
    ranked = []
    for word in wanted.recurring():
        if general.rate(word) >= _TOO_COMMON:
            continue
        rate = max(general.rate(word), _SHARE_OF_NEWS * unwanted.count(word) / (len(unwanted.texts) or 1) * _NEIGHBOURS)
        if (weight := wanted.weight(word, rate)) >= _LEAST_WEIGHT and not is_known(word):
            ranked.append(
                (weight * wanted.count(word), wanted.proposal(word, weight, "documents", f"{rate:.1%} elsewhere"))
            )
    for word in unwanted.recurring():
        weight = unwanted.weight(word, general.rate(word))
        if weight >= _LEAST_WEIGHT and not wanted.count(word) and not is_known(word):
            ranked.append(
                (
                    weight * unwanted.count(word),
                    unwanted.proposal(word, -weight, "off-topic documents", "none on topic"),
                )
            )
    return [proposal for _, proposal in sorted(ranked, key=lambda pair: (-pair[0], pair[1].term))[:most]]


def _quote(text: str, word: str) -> str:
    start, reach = text.find(word), 40 if word.isascii() else 15
    return " ".join(text[max(start - reach, 0) : start + len(word) + reach].split())
