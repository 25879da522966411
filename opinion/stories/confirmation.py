"""Whether two texts that share a fingerprint are copies of one story."""

import re

from opinion.text.normalise import normalise


class Wording:
    def __init__(self, title: str, body: str) -> None:
        letters = re.sub(r"\W+", "", normalise(body))
        self.shingles = {letters[start : start + 5] for start in range(len(letters) - 4)}


def are_copies(one: Wording, other: Wording) -> bool:
    return len(one.shingles & other.shingles) > 0.8 * min(len(one.shingles), len(other.shingles))
