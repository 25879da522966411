"""Stories within an archive. Fingerprints propose pairs in one place; workers compare the texts."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from opinion.batch.engines import Engine
from opinion.batch.gathering import Gathering
from opinion.store.base import batched
from opinion.stories.confirmation import are_copies
from opinion.stories.groups import Groups
from opinion.stories.proposing import likely_pairs
from opinion.stories.wording import Wording

Pair = tuple[str, str]
Comparisons = tuple[list[Pair], dict[str, tuple[str, str]]]  # With the title and body of each key.

_PAIRS_IN_A_TASK = 400


def find_stories(gathering: Gathering, engine: Engine) -> dict[str, str]:
    """Each document's story, named by the least key in it."""
    groups = Groups()
    for pairs in engine.map(confirm, _tasks(gathering)):
        for one, other in pairs:
            groups.join(one, other)
    return {key: story for keys in groups.split(gathering.prints) for story in [min(keys)] for key in keys}


def _tasks(gathering: Gathering) -> Iterator[Comparisons]:
    proposed, _ = likely_pairs(gathering.prints, defaultdict(list))
    related = Groups()
    for one, other in proposed:
        related.join(one, other)
    proposed.sort(key=lambda pair: related.root(pair[0]))  # So that a text goes to few workers.
    for pairs in batched(proposed, _PAIRS_IN_A_TASK):
        documents = {key: gathering.document(key) for key in {key for pair in pairs for key in pair}}
        yield list(pairs), {key: (document.title, document.body) for key, document in documents.items()}


def confirm(task: Comparisons) -> list[Pair]:
    pairs, texts = task
    wording = cache(lambda key: Wording(*texts[key]))
    groups, confirmed = Groups(), []
    for one, other in pairs:
        if groups.root(one) != groups.root(other) and are_copies(wording(one), wording(other)):
            groups.join(one, other)
            confirmed.append((one, other))
    return confirmed
