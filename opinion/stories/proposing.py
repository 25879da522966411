"""Which documents are worth comparing, going by the fingerprints that they share."""

from collections import Counter, defaultdict
from collections.abc import Mapping

MOST_HOLDERS = 16  # Documents indexed under one fingerprint, so that a footer on every page costs no more than this.


def likely_pairs(
    prints: Mapping[str, list[str]], holders: defaultdict[str, list[str]]
) -> tuple[list[tuple[str, str]], dict[str, list[str]]]:
    """Add the documents to `holders`. Return the pairs, each document's likeliest first, and the fingerprints that
    remain for those that have lost some as too common."""
    proposed, trimmed = [], {}
    for key, values in prints.items():
        shared = Counter(other for value in values for other in holders[value])
        rare = [value for value in values if len(holders[value]) < MOST_HOLDERS]
        close = {other for value in rare for other in holders[value]}
        # One sentence that many documents hold is a footer, unless it is most of what this one has.
        proposed += [(key, other) for other, n in shared.most_common() if other in close or 3 * n >= len(values)]
        for value in rare:
            holders[value].append(key)
        if len(rare) < len(values):
            trimmed[key] = rare
    return proposed, trimmed
