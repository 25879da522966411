"""Reading what the latest study found: themes and new words."""

from dataclasses import dataclass
from datetime import datetime

from opinion.analysis.events import Mention, mention
from opinion.store.base import Range, Row, Store, moment
from opinion.store.schema.analysis import ANALYSIS_NOTES, THEMES


@dataclass(frozen=True)
class Theme:
    words: list[str]
    share: float
    stories: int  # Of those studied, how many have it as their main theme.
    examples: list[Mention]
    since: datetime
    until: datetime


def latest_themes(store: Store, topic: str, until: datetime | None = None) -> list[Theme]:
    """The themes of the newest study up to that moment, largest first."""
    period = Range(0, until.timestamp() + 1 if until else None)
    return [
        Theme(
            theme["words"],
            theme["share"],
            theme["stories"],
            [mention(example) for example in theme["examples"]],
            moment(study["since"]),
            moment(study["until"]),
        )
        for study in store.find(THEMES, {"topic": topic, "time": period}, order=["-time"], limit=1)
        for theme in study["themes"]
    ]


def new_words(store: Store, topic: str) -> list[str]:
    """The words that the segmenter's dictionary lacks, the most recently found first."""
    return list(vocabulary_note(store, topic)["new_words"])


def vocabulary_note(store: Store, topic: str) -> Row:
    """What studies have learned of the topic's words, and when the last one ran."""
    key = f"{topic}/vocabulary"
    return store.get(ANALYSIS_NOTES, key) or {"key": key, "time": 0, "new_words": [], "usual": {}}
