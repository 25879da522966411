"""Typed filters, spelt as the analysis spells them. One that could never match would mean silence, so it is refused."""

from collections.abc import Iterable, Mapping

from opinion.analysis.passages import shortened
from opinion.analysis.places import full_place_name
from opinion.model import OpinionError
from opinion.text.normalise import normalise
from opinion.topics.topic import Topic


def regions_named(typed: Iterable[str]) -> tuple[str, ...]:
    names = []
    for text in typed:
        if not (name := full_place_name(text)):
            raise OpinionError(
                f"{text[:40]!r} is not a known region. Name a province, city or county, such as 浙江 or 杭州市."
            )
        names.append(name)
    return tuple(dict.fromkeys(names))


def sections_named(typed: Iterable[str], topics: Iterable[Topic]) -> tuple[str, ...]:
    known = {label: term.name for topic in topics for term in topic.sections for label in (term.name, term.english)}
    return _among(typed, known, "a section")


def watched_named(typed: Iterable[str], topics: Iterable[Topic]) -> tuple[str, ...]:
    known = {alias: each.name for topic in topics for each in topic.watchlist for alias in (each.name, *each.aliases)}
    return _among(typed, known, "on the watchlist")


def _among(typed: Iterable[str], known: Mapping[str, str], what: str) -> tuple[str, ...]:
    by_spelling = {normalise(spelling): name for spelling, name in known.items() if spelling}
    names = []
    for text in typed:
        if not (name := by_spelling.get(normalise(text))):
            offer = shortened(", ".join(dict.fromkeys(known.values())), 300) or "nothing yet; add it to the topic first"
            raise OpinionError(f"{text[:40]!r} is not {what} of the chosen topics. There is: {offer}.")
        names.append(name)
    return tuple(dict.fromkeys(names))
