"""Whether two texts that share a fingerprint are copies of one story."""

from itertools import pairwise

from opinion.stories.facts import facts_differ
from opinion.stories.wording import Alignment, Wording

OF_THE_SHORTER = 0.72  # The share of each text's wording that the other must have.
OF_THE_LONGER = 0.4  # Below this it is a quotation, or one item of a round-up.
OF_THE_LONGER_SLOGAN = 0.7  # A slogan would otherwise join every post that repeats it.
_SLOGAN = 20
_FEWEST_RUNS = 7  # Anyone may think of the same nine characters.
_LONGEST_FOOTER = 300


def are_copies(one: Wording, other: Wording, corrected: bool = False) -> bool:
    """`corrected`: they were copies before one was edited, so they may now differ in their facts."""
    shorter, longer = sorted((len(one.runs), len(other.runs)))
    of_the_longer = OF_THE_LONGER if shorter >= _SLOGAN else OF_THE_LONGER_SLOGAN
    needed = max(_FEWEST_RUNS, OF_THE_SHORTER * shorter, of_the_longer * longer)
    if shorter < needed:
        return False
    one, other = sorted((one, other), key=lambda text: (text.text, text.title[:]))  # The same answer either way round.
    alignment = Alignment(one, other)
    if alignment.shared < needed:
        return False
    if shorter < _LONGEST_FOOTER and _share_only_a_footer(one, other):
        return False
    return corrected or not facts_differ(one, other, alignment)


def _share_only_a_footer(one: Wording, other: Wording) -> bool:
    """Videos and picture stories have a site's disclaimer for a body: neither headline is about the other text."""

    def is_about(title: list[str], text: Wording) -> bool:
        pieces = [[word] for word in title if word.isascii() and len(word) > 3] or list(map(list, pairwise(title)))
        return not title or 5 * sum(text.mentions(piece) > 0 for piece in pieces) >= len(pieces)

    return not is_about(one.title[:], other) and not is_about(other.title[:], one)
