"""What clustering needs to know of a story or an event. Every field is a sum, so profiles add up."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from opinion.analysis.vectors import Vector, dot, strongest

_MOST_WORDS = 800


@dataclass
class Profile:
    stories: int = 0
    articles: float = 0.0  # How many of them are articles rather than posts.
    words: int = 0
    days: float = 0.0  # The sum of their times,
    days_squared: float = 0.0  # and of the squares.
    likeness: float = 0.0  # The sum of the cosines of all pairs.
    vector: Vector = field(default_factory=dict)
    provinces: Vector = field(default_factory=dict)  # How many are set in each.
    angles: Vector = field(default_factory=dict)  # How many report trouble, policy or promotion.


def combined(profiles: Iterable[Profile]) -> Profile:
    total = Profile()
    for profile in profiles:
        total.stories += profile.stories
        total.articles += profile.articles
        total.words += profile.words
        total.days += profile.days
        total.days_squared += profile.days_squared
        total.likeness += profile.likeness + dot(profile.vector, total.vector)
        _add(total.vector, profile.vector)
        _add(total.provinces, profile.provinces)
        _add(total.angles, profile.angles)
    total.vector = {word: round(weight, 3) for word, weight in strongest(total.vector, _MOST_WORDS).items()}
    return total


def _add(sums: Vector, part: Vector) -> None:
    for name, weight in part.items():
        sums[name] = sums.get(name, 0.0) + weight
