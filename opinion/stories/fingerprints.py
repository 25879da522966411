"""Sentence Simhash: the fingerprints under which a text's copies are looked up.

Reprints lie up to 20 bits apart as whole texts, but they keep most clauses as they were. So each of a few clauses gets
a Simhash of its own, and two texts are compared if they have one in common.
"""

import re
from functools import lru_cache
from heapq import nlargest

from simhash import Simhash
from xxhash import xxh3_64_digest

from opinion.stories.wording import own_words

_CLAUSE = re.compile(r"\w{4,}+(?:(?<=[a-z]) \w++)*+|[a-z]++(?: \w++)++")
_LONGEST = 8
_FROM_THE_LEAD = 2  # On a template the longest clauses are the same in every notice; the facts come first.
_LEAD = 12  # Clauses.
_END = 10  # Characters.
_SHORTEST = 8  # Characters; a shorter clause is a common phrase.


def fingerprints(body: str) -> list[str]:
    """Hexadecimal, because half of all 64-bit values are too large for either store's integers."""
    text = own_words(body)
    clauses = [clause for clause in dict.fromkeys(_CLAUSE.findall(text)) if len(clause) >= _SHORTEST]
    chosen = nlargest(_LONGEST, clauses, key=len)
    chosen += nlargest(_FROM_THE_LEAD, (clause for clause in clauses[:_LEAD] if clause not in chosen), key=len)
    if len(chosen) < _LONGEST and len(letters := re.sub(r"\W+", "", text)) >= _END:
        # A post has few long clauses, but a repost adds to one end only.
        chosen += letters, letters[:_END], letters[-_END:]
    return list(dict.fromkeys(map(_simhash_of, chosen)))


@lru_cache(maxsize=8192)  # Reprints repeat most clauses.
def _simhash_of(clause: str) -> str:
    features = clause.split() if clause.isascii() else list(clause)
    return f"{Simhash(features, hashfunc=xxh3_64_digest).value:016x}"
