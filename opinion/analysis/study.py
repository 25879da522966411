"""The slow part of the analysis, on a bounded sample: new words, everyday words and themes."""

from collections import Counter
from datetime import datetime
from math import ceil

from opinion.analysis.ledger import mention_of
from opinion.analysis.new_words import NewWord, find_new_words
from opinion.analysis.passages import headline_of, passages_of
from opinion.analysis.themes import vocabulary_note
from opinion.analysis.times import DAY, HOUR, day_of
from opinion.analysis.vectors import cleaned, tagged_words
from opinion.config import Config
from opinion.store.base import Range, Row, Store, Where
from opinion.store.proposals import propose
from opinion.store.schema.analysis import ANALYSIS_NOTES, THEMES
from opinion.store.schema.documents import DOCUMENTS
from opinion.topics.learning import Proposal
from opinion.topics.topic import Topic

_INTERVAL = HOUR
_PERIOD = 7 * DAY
_SAMPLE = 1500  # Stories.
_ENOUGH = 200  # A thinner week is studied together with the stories before it.
_NEW_WORDS_KEPT = 1000
_PROPOSED = 15
_LEAST_EVENTS = 100  # To tell a topic's everyday words from those of a few big events.
_USUAL_SHARE = 0.03


def study(store: Store, topic: Topic, now: datetime, config: Config, force: bool = False) -> bool:
    """Study the topic's latest week, if an hour has passed and documents have come. Return whether it did."""
    note, time = vocabulary_note(store, topic.name), now.timestamp()
    arrivals: Where = {"topic": topic.name, "first_seen": Range(note["time"])}
    if not force and (abs(time - note["time"]) < _INTERVAL or not store.count(DOCUMENTS, arrivals, at_most=1)):
        return False
    if not (stories := _sample(store, topic.name, time)):
        return False
    # Noted first, so that a study which fails is tried again in an hour and not in every round.
    store.put(ANALYSIS_NOTES, [note | {"time": time}])
    from opinion.analysis.lda import fit_themes

    texts = [_text(story) for story in stories]
    found = find_new_words(texts)
    words = list(dict.fromkeys([*(new.word for new in found), *note["new_words"]]))[:_NEW_WORDS_KEPT]
    usual = _usual_words(stories, texts) or note["usual"]
    store.put(ANALYSIS_NOTES, [note | {"time": time, "new_words": words, "usual": usual}])
    themes = [
        {
            "words": theme.words,
            "share": theme.share,
            "stories": len(theme.texts),
            "examples": [mention_of(stories[place]) for place in theme.texts[:3]],
        }
        for theme in fit_themes(texts, words)
    ]
    period = {"since": stories[-1]["time"], "until": stories[0]["time"]}
    key = f"{topic.name}/{day_of(time)}"
    store.put(THEMES, [{"key": key, "topic": topic.name, "time": time, "themes": themes, **period}])
    propose(store, topic.name, config, [_proposal(new, stories) for new in found[:_PROPOSED]])
    return True


def _sample(store: Store, topic: str, now: float) -> list[Row]:
    """Stories from all over the latest week that has any, newest first."""
    where: Row = {"topic": topic, "hidden": False, "lead": True}
    rows = list(store.find(DOCUMENTS, where | {"time": Range(high=now + DAY)}, order=["-time"], limit=_ENOUGH))
    if len(rows) == _ENOUGH and rows[-1]["time"] >= rows[0]["time"] - _PERIOD:
        week = Range(rows[0]["time"] - _PERIOD, now + DAY)
        keys = [row["key"] for row in store.find(DOCUMENTS, where | {"time": week}, order=["-time"], fields=[])]
        rows = list(store.get_many(DOCUMENTS, keys[:: ceil(len(keys) / _SAMPLE)]).values())
    return sorted(rows, key=lambda row: (-row["time"], row["key"]))


def _text(story: Row) -> str:
    passages = passages_of(story)
    return cleaned(f"{passages.headline}\n{passages.opening}" if passages.titled else passages.opening)


def _usual_words(stories: list[Row], texts: list[str]) -> dict[str, float]:
    """The share of events that use each common word. One text speaks for each, so a big event cannot sway it."""
    by_event = {story["event"]: text for story, text in zip(stories, texts, strict=True) if story.get("event")}
    if len(by_event) < _LEAST_EVENTS:
        return {}
    counts = Counter(word for text in by_event.values() for word in {word for word, _ in tagged_words(text)})
    shares = {word: round(count / len(by_event), 3) for word, count in counts.items()}
    return {word: share for word, share in shares.items() if share > _USUAL_SHARE}


def _proposal(new: NewWord, stories: list[Row]) -> Proposal:
    evidence = (
        f"A new word, in {len(new.texts)} of {len(stories)} recent stories "
        f"(cohesion {new.cohesion:.1f}, boundary entropy {new.freedom:.1f})"
    )
    return Proposal(new.word, 0.6, evidence, tuple(headline_of(stories[place]) for place in new.texts[:3]))
