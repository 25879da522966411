"""An index from words to events, so that finding a story's likely events costs the same however many there are."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from opinion.analysis.ledger import Ledger
from opinion.analysis.profiles import Profile
from opinion.analysis.times import DAY
from opinion.analysis.vectors import strongest
from opinion.store.base import Row, Store
from opinion.store.schema.analysis import CUES

_SPAN = 14  # Days that share one index. A story looks in its own span and the nearer neighbour.
_EVENTS_A_WORD = 8
_WORDS_A_STORY = 12
_MOST_WORDS_AN_EVENT = 60
_CANDIDATES = 1200  # For a whole round.
_ANY_WORD = ""  # Under it are the largest events, which may draw in posts that share no key word.


def likely_events(store: Store, topic: str, stories: Sequence[Profile]) -> set[str]:
    """Some may have been merged or removed since."""
    wanted = [
        {
            _key(topic, story.days + offset, word): weight
            for word, weight in (strongest(story.vector, _WORDS_A_STORY) | {_ANY_WORD: 0.0}).items()
            for offset in (-_SPAN / 2, _SPAN / 2)
        }
        for story in stories
    ]
    rows = store.get_many(CUES, {key for cues in wanted for key in cues}, ["events"])
    likely = {event for key, row in rows.items() if key.endswith(f"/{_ANY_WORD}") for event in row["events"]}
    for cues in wanted:
        scores = Counter[str]()
        for key in cues.keys() & rows.keys():
            scores.update({event: cues[key] * weight for event, weight in rows[key]["events"].items()})
        likely.update(strongest(dict(sorted(scores.items())), min(max(_CANDIDATES // len(stories), 1), 20)))
    return likely


def index_events(store: Store, ledgers: Iterable[Ledger], gone: Collection[str], now: float) -> None:
    entries: dict[str, dict[str, float]] = {}
    for ledger in ledgers:
        profile, totals = ledger.profile, ledger.totals
        words = strongest(profile.vector, min(_WORDS_A_STORY + 2 * profile.stories, _MOST_WORDS_AN_EVENT))
        weights = {word: round(weight / profile.stories**0.5, 3) for word, weight in words.items()}
        for day in {profile.days / profile.stories, totals.last_time / DAY}:
            for word, weight in (weights | {_ANY_WORD: profile.stories}).items():
                entries.setdefault(_key(ledger.topic, day, word), {})[ledger.key] = weight
    stored = store.get_many(CUES, entries, ["events"])
    rows: list[Row] = []
    for key, fresh in entries.items():
        earlier = stored[key]["events"] if key in stored else {}
        weights = fresh | {event: earlier[event] for event in earlier if event not in gone and event not in fresh}
        rows.append({"key": key, "events": strongest(weights, _EVENTS_A_WORD), "written": now})
    store.put(CUES, rows)


def _key(topic: str, day: float, word: str) -> str:
    return f"{topic}/{int(day // _SPAN)}/{word}"
