"""From evidence to a calibrated relevance."""

from math import exp

from opinion.topics.evidence import Features

HEADLINE = {"bias": -5.5, "title": 8.5, "title against": -3.0}
ARTICLE = {"bias": -7.0, "title": 3.0, "lead": 1.5, "cosine": 2.0, "density": 2.0, "against": -4.0}


def probability(weights: dict[str, float], features: Features) -> float:
    return 1 / (1 + exp(-weights["bias"] - sum(weights.get(name, 0) * value for name, value in features.items())))
