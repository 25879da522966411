"""Whether two texts with much the same wording state different facts, as notices on one template do."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from opinion.stories.tokens import NUMERALS, Tokens
from opinion.stories.wording import Alignment, Wording

SHORT = 60  # Tokens. In a text this short, any word put in the place of another changes what it says.
WORDS_FOR_A_CORRECTION = 1200  # A long text may differ in one number for each so many tokens.
_LONGEST_SWAP = 14
_LONGEST_GAP = 200  # Beyond this, two passages are not variants of each other.
_PLACE = re.compile(r"省(?!份)|市(?![场民值])|县|区(?![域别间])|镇|乡|村|州|街道|(?:county|city|district|province)")
_BODY = re.compile(
    r"公司|集团|厂|店|超市|商行|餐厅|食堂|合作社|大学|学院|[中小]学|学校|幼儿园|医院|银行|牌|inc|ltd|llc|company|universit"
)
_NAMING = re.compile(r"(?:(?:生产|销售|经营|购进|使用)的|标称|名称为?|名为|检出|位于|当事人)$")
_CREDIT = re.compile(r"记者|编辑|作者|来源|转载|据$|报道|通讯员|reporter|editor|source")
_DIGIT = re.compile("[0-9]")
_DIGITS = dict(zip("〇零一二三四五六七八九", (0, *range(10)), strict=True))
_NUMBER_STARTS = frozenset(f"0123456789{NUMERALS}")
_UNITS = {"十": 10, "百": 100, "千": 1000}


class Term(NamedTuple):
    """Some tokens of a text."""

    text: Wording
    tokens: Tokens  # Its title or its body.
    start: int
    end: int

    def words(self, before: int = 0, after: int = 0) -> list[str]:
        return self.tokens[max(self.start - before, 0) : self.end + after]

    def preceding(self, count: int) -> str:
        return "".join(self.tokens[max(self.start - count, 0) : self.start])

    def following(self, count: int) -> str:
        return "".join(self.tokens[self.end : self.end + count])


def facts_differ(one: Wording, other: Wording, alignment: Alignment) -> bool:
    replaced = list(alignment.replacements())
    if any(_DIGIT.search("".join(one.tokens[here])) for here, _ in replaced) and _other_figures(one, other):
        return True
    titles = slice(0, len(one.title)), slice(0, len(other.title))
    for mine, theirs in _swaps(one, one.title, other, other.title, *titles):
        if _other_number(mine, theirs):
            return True
    corrections = alignment.shared // WORDS_FOR_A_CORRECTION
    for gaps in replaced:
        for mine, theirs in _swaps(one, one.tokens, other, other.tokens, *gaps):
            corrections -= _other_number(mine, theirs)
            if corrections < 0 or _other_name(mine, theirs):
                return True
    return False


def _swaps(
    one: Wording, mine: Tokens, other: Wording, theirs: Tokens, here: slice, there: slice
) -> Iterator[tuple[Term, Term]]:
    """The few tokens of one text that stand where the other has different ones."""
    left, right = mine[here][:_LONGEST_GAP], theirs[there][:_LONGEST_GAP]
    if left == right:
        return
    for change, start, end, begin, stop in SequenceMatcher(None, left, right, autojunk=False).get_opcodes():
        if change == "replace" and max(end - start, stop - begin) <= _LONGEST_SWAP:
            yield (
                Term(one, mine, here.start + start, here.start + end),
                Term(other, theirs, there.start + begin, there.start + stop),
            )


def _other_figures(one: Wording, other: Wording) -> bool:
    """Each has several figures of its own, beside few that both have. Trimming takes figures from one side only."""
    mine, theirs = _figures(one), _figures(other)
    own = min(sum(a[figure] for figure in a.keys() - b.keys()) for a, b in ((mine, theirs), (theirs, mine)))
    return own >= 2 and 3 * own > len(mine.keys() & theirs.keys())


def _figures(text: Wording) -> dict[tuple[float | None, str], bool]:
    """Each number with its unit, and whether it is in digits: 一 and 三 are as often parts of words."""
    return {
        (_value(word), unit): word[0].isdigit()
        for place, word in text.tokens.words.items()
        if word[0] in _NUMBER_STARTS and not (unit := "".join(text.tokens[place + 1 : place + 2])).isascii()
    }


def _other_number(mine: Term, theirs: Term) -> bool:
    """Another number of the same thing: 3日 for 4日, but not 三日 for 3日."""
    if mine.following(1) != theirs.following(1) or _is_credit(mine) or _is_credit(theirs):
        return False
    values = [_value(term.words()[-1]) for term in (mine, theirs)]
    if None in values or values[0] == values[1] or mine.end - mine.start != theirs.end - theirs.start:
        return False
    return not any(b.text.mentions(a.words(2, 2)) for a, b in ((mine, theirs), (theirs, mine)))


def _value(token: str) -> float | None:
    if token[0] not in _NUMBER_STARTS:
        return None
    if token[0] not in NUMERALS:
        whole, _, rest = token.replace(",", "").partition(".")
        return float(f"{whole}.{rest.replace('.', '')}")
    total = digits = 0.0
    for character in token:
        if character in _UNITS:
            total, digits = total + (digits or 1) * _UNITS[character], 0
        else:
            digits = digits * 10 + _DIGITS[character]
    return total + digits


def _other_name(mine: Term, theirs: Term) -> bool:
    """Another firm, place or subject, which the other text never mentions."""
    terms = mine, theirs
    letters = [set(term.words()) for term in terms]
    if letters[0] <= letters[1] or letters[1] <= letters[0] or any(map(_is_credit, terms)):
        return False
    if all(_value(term.words()[-1]) is not None for term in terms):
        return False
    # One character says little alone, so it is looked for with its neighbours.
    names = [term.words(1, 1) if len("".join(term.words())) == 1 else term.words() for term in terms]
    if theirs.text.mentions(names[0]) or mine.text.mentions(names[1]):
        return False
    is_inside = all(term.start > 0 and term.following(1) for term in terms)
    return (
        all(term.text.mentions(name) > 1 and term.text.headlines(name) for term, name in zip(terms, names, strict=True))
        or all(_PLACE.match(term.following(2)) for term in terms)
        or all(_BODY.search(term.words()[-1] + term.following(6)) for term in terms)
        or all(_NAMING.search(term.preceding(4)) for term in terms)
        or (is_inside and all(len(term.tokens) < SHORT for term in terms))
    )


def _is_credit(term: Term) -> bool:
    """Reprints differ in who wrote, edited or first ran them."""
    return bool(_CREDIT.search(term.preceding(4)) or _CREDIT.search("".join(term.words(after=2))))
