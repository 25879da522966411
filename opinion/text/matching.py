"""Finding terms in text, as words and not as accidents of spelling."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ahocorasick_rs import AhoCorasick

from opinion.text.normalise import normalise
from opinion.text.segment import segmenter

Match = tuple[int, int, int]  # The term's place in the list, its start and its end.

_SHORT_CHINESE = re.compile(r"[\u3400-\u9fff]{1,3}")
_SCRIPT_CHANGE = re.compile(r"(?<=[a-z0-9])(?=[\u3400-\u9fff])|(?<=[\u3400-\u9fff])(?=[a-z0-9])")
_LATIN = frozenset("abcdefghijklmnopqrstuvwxyzàáâäçèéêëíîïñóôöúûü")
_DIGITS = frozenset("0123456789")
_NAMES_AND_IDIOMS = frozenset({"nr", "nrt", "nrfg", "ns", "i", "l"})  # The segmenter's tags.
_INVISIBLE = dict.fromkeys(map(ord, "\xad\u200b\u200e\u200f\u2060\ufeff"))  # They come along with pasted words.
_CONTEXT = 4


class TermMatcher:
    def __init__(self, terms: Iterable[str]) -> None:
        self.terms = list(terms)
        plain = [" ".join(normalise(term).translate(_INVISIBLE).split()) for term in self.terms]
        owners = {form: index for index, term in enumerate(plain) for form in _forms(term)}
        owners |= {term: index for index, term in reversed(list(enumerate(plain))) if term}
        self._automaton = AhoCorasick(list(owners))
        self._patterns = [
            (index, _run_of(form[0]), _run_of(form[-1]), bool(_SHORT_CHINESE.fullmatch(form)))
            for form, index in owners.items()
        ]

    def find(self, text: str) -> list[Match]:
        """The matches in normalised text, from the left. Of two that overlap, the first and longer wins."""
        if not (candidates := self._automaton.find_matches_as_indexes(text, overlapping=True)):
            return []
        candidates.sort(key=lambda candidate: (candidate[1], -candidate[2]))
        matches: list[Match] = []
        reached = 0
        for pattern, start, end in candidates:
            if start < reached:
                continue
            index, opening, closing, short = self._patterns[pattern]
            if short:
                left = max(start - _CONTEXT, 0)
                if not _is_word(text[left : end + _CONTEXT], start - left, end - left):
                    continue
            elif text[start - 1 : start] in opening or text[end : end + 1] in closing:
                continue
            matches.append((index, start, end))
            reached = end
        return matches

    def found(self, text: str) -> set[str]:
        """The terms, as they were given, that normalised text holds."""
        return {self.terms[index] for index, _, _ in self.find(text)}


def _run_of(character: str) -> frozenset[str]:
    """The characters that would continue a word which begins or ends with this one."""
    return _LATIN if character in _LATIN else _DIGITS if character in _DIGITS else frozenset()


def _forms(term: str) -> set[str]:
    """A term with its English plural, and with the spaces and hyphens that writers vary."""
    forms = {term, term.replace(" ", "-"), term.replace(" ", "\n"), term.replace("-", " "), term.replace("'", "’")}
    forms.add(_SCRIPT_CHANGE.sub(" ", term))
    if term.isascii() and len(term) > 2 and term[-1].isalpha():
        forms |= {_plural(form) for form in forms}
    return forms - {""}


def _plural(noun: str) -> str:
    if noun.endswith(("s", "x", "ch", "sh")):
        return noun + "es"
    return noun[:-1] + "ies" if noun[-1] == "y" and noun[-2] not in "aeiou" else noun + "s"


@lru_cache(maxsize=4096)
def _is_word(context: str, start: int, end: int) -> bool:
    """Whether a short term is whole words, or the head or tail of a compound (大学生), not a seam (化学生产)."""
    jieba, term = segmenter(), context[start:end]
    if len(term) == 3 and not jieba.has_word(term):
        return True  # The segmenter cannot have considered it, and three characters seldom meet by chance.
    low = 0
    for word in jieba.cut(context, False):
        high = low + len(word)
        if low < start < high or low < end < high:
            is_part = len(term) > 1 and low <= start and end <= high and (low == start or end == high)
            return is_part and (end == high or jieba.tag(word, False)[0][1] not in _NAMES_AND_IDIOMS)
        if high >= end:
            break
        low = high
    return True
