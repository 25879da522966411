"""Which stories and events are about one matter: average-link clustering with no number of clusters given."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from opinion.analysis.profiles import Profile
from opinion.analysis.vectors import Vector

Floats = NDArray[np.floating]


@dataclass(frozen=True)
class Thresholds:
    article: float = 0.085  # The mean cosine at which articles join.
    post: float = 0.003  # Posts say little, and in everyday words.
    chance: float = 0.07  # What two texts may share by accident. It is spread over all the pairs that are averaged.
    pull: float = 0.012  # Added to the cosine of a very short post, for an event that is all the talk.
    cohesion: float = 0.65  # How strongly the bar for posts rises when an event's stories are much alike.
    fit: float = 0.2  # The part of an existing event's own likeness that a newcomer must have with it.
    days: float = 10.0  # The gap between two stories that halves their likeness.


_USUAL_LIKENESS, _PRIOR_PAIRS = 0.04, 3  # A young event is taken to have this many more pairs, of the usual likeness.
_TIGHTEST = 0.2  # Beyond this likeness among its stories, an event's bar for posts rises no further.
_TIGHTEST_FIT = 0.3  # Likewise for the fit that a newcomer needs.
_LIKENESS = 5  # Its row among the sums.
_ARTICLE_CHANCE = 0.8  # Two articles share this much more by accident, in stock phrases.
_SHORT = 40  # The words at which the pull is halved.
_UNSEEN = 20  # Stories added to every crowd, so that three posts on a quiet day are not "all the talk".
_OTHER_PROVINCE, _OTHER_ANGLE = 0.75, 0.5  # The likeness lost between two stories that differ so.


def cluster(
    profiles: Sequence[Profile],
    crowd: Mapping[int, int],
    thresholds: Thresholds,
    existing: Collection[int] = (),
    fixed: Collection[int] = (),
) -> list[list[int]]:
    """Group the profiles, by their places in the list.

    `crowd` holds the topic's stories on each day. Events that are `fixed` take in stories but no `existing` event.
    """
    clusters = _Clusters(profiles, crowd, thresholds, existing, fixed)
    members = [[index] for index in range(len(profiles))]
    links = np.array([clusters.links(index) for index in range(len(profiles))], dtype=np.float32)
    nearest, strength = links.argmax(axis=1), links.max(axis=1)
    while strength[keep := int(strength.argmax())] >= 1:
        drop = int(nearest[keep])
        clusters.merge(keep, drop)
        members[keep], members[drop] = members[keep] + members[drop], []
        links[drop] = links[:, drop] = 0
        links[keep] = links[:, keep] = clusters.links(keep)
        stale = ((nearest == keep) | (nearest == drop) | (links[keep] > strength)) & (clusters.alive > 0)
        stale[[keep, drop]] = True
        nearest[stale], strength[stale] = links[stale].argmax(axis=1), links[stale].max(axis=1)
    return [group for group in members if group]


class _Clusters:
    """The profiles as arrays, with one place for each."""

    def __init__(
        self,
        profiles: Sequence[Profile],
        crowd: Mapping[int, int],
        thresholds: Thresholds,
        existing: Collection[int],
        fixed: Collection[int],
    ) -> None:
        self.thresholds = thresholds
        self.products = _products([profile.vector for profile in profiles])
        self.clashes = _clashes([profile.provinces for profile in profiles], _OTHER_PROVINCE)
        self.clashes += _clashes([profile.angles for profile in profiles], _OTHER_ANGLE)
        self.sums = np.array(
            [
                (p.stories, p.articles, p.words, p.days, p.days_squared, p.likeness, place in existing, place in fixed)
                for place, p in enumerate(profiles)
            ],
            dtype=float,
        ).T.copy()
        self.crowd_days = np.array(sorted(crowd))
        self.crowd_before = np.cumsum([0, *(crowd[day] for day in sorted(crowd))])
        self.alive = np.ones(len(profiles))
        self.traits = self._traits(self.sums)

    def _traits(self, sums: Floats) -> Floats:
        """For each: its middle day, the variance of its days, its share of that time's stories, and its two bars."""
        size, articles, _, days, days_squared, likeness = sums[:6]
        middle = days / size
        variance = np.maximum(days_squared / size - middle**2, 0)
        reach = 2 * np.sqrt(variance) + 1
        before, after = self.crowd_before[np.searchsorted(self.crowd_days, [middle - reach - 1, middle + reach])]
        share = size / (np.maximum(after - before, size) + _UNSEEN)
        cohesion = (likeness + _PRIOR_PAIRS * _USUAL_LIKENESS) / (size * (size - 1) / 2 + _PRIOR_PAIRS)
        post = self.thresholds.post * (np.minimum(cohesion, _TIGHTEST) / _USUAL_LIKENESS) ** self.thresholds.cohesion
        bar = post + (self.thresholds.article - post) * articles / size
        # One mistaken newcomer would bring all its kind after it, and their surge would pass unseen.
        fit = self.thresholds.fit * np.minimum(cohesion, _TIGHTEST_FIT) * (size > 2) * np.maximum(1 - 2 * share, 0)
        return np.array([middle, variance, share, bar, fit])

    def links(self, one: int) -> Floats:
        """How strongly one cluster is drawn to each other. At 1 they join."""
        size, articles, words, _, _, _, existing, fixed = self.sums
        middle, variance, share, bar, fit = self.traits
        pairs = size * size[one]
        pull = np.where(size > size[one], share / (1 + words[one] / _SHORT), share[one] / (1 + words / _SHORT))
        chance = self.thresholds.chance * (1 + _ARTICLE_CHANCE * articles * articles[one] / pairs)
        likeness = (self.products[one] - chance) / pairs + self.thresholds.pull * pull
        agreement = np.maximum(1 - self.clashes[one] / pairs, 0.1)
        apart = (middle - middle[one]) ** 2 / (self.thresholds.days**2 + variance + variance[one])
        links: Floats = likeness * agreement / (1 + apart) / np.sqrt(bar * bar[one]) * self.alive
        needed = np.where(size > size[one], fit, fit[one]) * (existing + existing[one] > 0)
        links[self.products[one] < needed * pairs] = 0
        links[fixed * existing[one] + existing * fixed[one] > 0] = links[one] = 0
        return links

    def merge(self, keep: int, drop: int) -> None:
        self.sums[:, keep] += self.sums[:, drop]
        self.sums[_LIKENESS, keep] += self.products[keep, drop]
        for matrix in (self.products, self.clashes):
            matrix[keep] = matrix[:, keep] = matrix[keep] + matrix[drop]
        self.traits[:, keep] = self._traits(self.sums[:, keep])
        self.alive[drop] = 0


def _clashes(counts: Sequence[Vector], cost: float) -> Floats:
    """For all pairs of profiles, the cost of the pairs of their stories that are counted under different names."""
    totals = np.array([sum(count.values()) for count in counts], dtype=np.float32)
    return cost * (np.outer(totals, totals) - _products(counts))


def _products(vectors: Sequence[Vector]) -> Floats:
    """The dot products of all pairs of sparse vectors."""
    postings: dict[str, dict[int, float]] = defaultdict(dict)
    for index, vector in enumerate(vectors):
        for word, weight in vector.items():
            postings[word][index] = weight
    products = np.zeros((len(vectors), len(vectors)), dtype=np.float32)
    for holders in postings.values():
        if len(holders) > 1:
            rows, weights = np.array(list(holders)), np.array(list(holders.values()), dtype=np.float32)
            products[rows[:, None], rows] += weights[:, None] * weights
    return products
