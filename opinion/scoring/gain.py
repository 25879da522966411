"""What a fetch is expected to gain, from 0 to 1. A link's anchor relevance is a power of that.

For an article it is the chance that it is on topic and current. For a list it is the share of wanted pages among
all the fetches that the list will cost.
"""

import math
from collections.abc import Iterator, Sequence

USUAL_SHARE = 0.02  # Of a general list's headlines that are on any one topic ...
TOPICAL_SHARE = 0.6  # ... and of a list given over to it.
TOPICAL_LISTS = 0.02  # The chance that a list is such a one, with nothing else known.
JUDGED_SHARE = 0.04  # The share for which a topic's judgments of anchors are calibrated.
HOME_GAIN = 0.8  # A site's home page shows its latest headlines, and any channel on the topic.
RECORDS = 20  # On a list page.
NEIGHBOURS = 4
POWER = 0.7  # Under 1, so that a list of ordinary promise still outranks a hopeless link on a better site.


def anchor_relevance(gain: float) -> float:
    return math.pow(gain, POWER)


def list_gain(share: float) -> float:
    return RECORDS * share / (1 + RECORDS * share)


def expected_share(hits: float, seen: float, topical: float = TOPICAL_LISTS) -> float:
    """The share of on-topic headlines to come, after `hits` among `seen`. `topical` is the chance before any."""
    topical = min(max(topical, TOPICAL_LISTS), 0.95)
    log_odds = (
        math.log(topical / (1 - topical))
        + hits * math.log(TOPICAL_SHARE / USUAL_SHARE)
        + (seen - hits) * math.log((1 - TOPICAL_SHARE) / (1 - USUAL_SHARE))
    )
    chance = (1 + math.tanh(log_odds / 2)) / 2
    ordinary = (hits + 100 * USUAL_SHARE) / (seen + 100)
    return chance * TOPICAL_SHARE + (1 - chance) * ordinary


def revised(relevance: float, share: float) -> float:
    """Bayes' rule: a headline's chance where this share of headlines is on topic."""
    on = relevance * share / JUDGED_SHARE
    return on / (on + (1 - relevance) * (1 - share) / (1 - JUDGED_SHARE))


def neighbourhoods(marks: Sequence[bool | None]) -> Iterator[float]:
    """For each link, the share that the headlines around it suggest. A mark says if a headline is on topic."""
    for place in range(len(marks)):
        around = [*marks[max(place - NEIGHBOURS, 0) : place], *marks[place + 1 : place + 1 + NEIGHBOURS]]
        hits = around.count(True)
        yield expected_share(hits, hits + around.count(False)) if hits else USUAL_SHARE
