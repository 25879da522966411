"""The user's hard rules: required and excluded keywords, and the watchlist."""

from collections.abc import Sequence

from opinion.text.matching import TermMatcher
from opinion.text.normalise import normalise
from opinion.topics.definition import Keywords, Watch, choices


class KeywordFilter:
    """Its methods take normalised text."""

    def __init__(self, keywords: Keywords, queries: Sequence[str]) -> None:
        self._alternative = TermMatcher(queries)
        self._required = [TermMatcher(choices(entry)) for entry in keywords.required]
        self._excluded = TermMatcher(keywords.excluded) if keywords.excluded else None

    def has_alternative(self, text: str) -> bool:
        return bool(self._alternative.find(text))

    def has_required(self, text: str) -> bool:
        return all(matcher.find(text) for matcher in self._required)

    def excluded_by(self, text: str) -> str | None:
        if self._excluded and (matches := self._excluded.find(text)):
            return self._excluded.terms[matches[0][0]]
        return None


class Watchlist:
    def __init__(self, entries: Sequence[Watch]) -> None:
        self._owners: dict[str, list[Watch]] = {}
        for entry in entries:
            for label in (entry.name, *entry.aliases):
                self._owners.setdefault(normalise(label), []).append(entry)
        self._names = TermMatcher(self._owners)
        self._exclusions = {entry.name: TermMatcher(entry.exclusions) for entry in entries if entry.exclusions}

    def named_in(self, text: str) -> tuple[str, ...]:
        """The entries that normalised text names, in the order of their first mention."""
        if not self._owners:
            return ()
        mentions: dict[str, list[tuple[int, int]]] = {}
        for index, start, end in self._names.find(text):
            for entry in self._owners[self._names.terms[index]]:
                mentions.setdefault(entry.name, []).append((start, end))
        return tuple(name for name, spans in mentions.items() if self._is_meant(name, spans, text))

    def _is_meant(self, name: str, spans: list[tuple[int, int]], text: str) -> bool:
        """An exclusion that holds the name (小米粥) cancels that mention; any other (杂粮) cancels them all."""
        if name not in self._exclusions:
            return True
        mentioned = {place for span in spans for place in range(*span)}
        cancelled: set[int] = set()
        for _, start, end in self._exclusions[name].find(text):
            if mentioned.isdisjoint(range(start, end)) and not self._names.find(text[start:end]):
                return False
            cancelled.update(range(start, end))
        return any(cancelled.isdisjoint(range(*span)) for span in spans)
