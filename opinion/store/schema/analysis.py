"""Events, alerts, daily counts and themes."""

from opinion.store.base import Kept, Table

# `state` is "open", "dismissed" or "merged"; a merged event keeps only `into`, the event that took it in.
# `weight` is the part of its rank that does not age. `workings` is JSON that only the analysis reads.
EVENTS = Table(
    "events",
    columns=("topic", "state", "first_time", "last_time", "updated", "weight", "section", "genre"),
    indexes=(
        ("topic", "state", "last_time", "first_time", "weight", "section", "genre"),
        ("topic", "state", "updated", "weight"),
    ),
    tags=("places", "watched"),
    bulky=("workings",),
)

# For one topic, fortnight and word: the events in which that word weighs most.
CUES = Table("cues", columns=("written",), indexes=(("written",),), kept=Kept("written", days=90))

ALERTS = Table(
    "alerts",
    columns=("topic", "time", "event", "severity", "section"),
    indexes=(("topic", "time"), ("event",)),
    tags=("places", "watched"),
)

DAYS = Table("days", columns=("topic", "day"), indexes=(("topic", "day"),))

# One row for each study of a topic, with all the themes that it found.
THEMES = Table("themes", columns=("topic", "time"), indexes=(("topic", "time"),))

# Small facts under "TOPIC/NAME": the lock, the journal of the round in hand, the vocabulary, each origin's coverage.
ANALYSIS_NOTES = Table("analysis_notes")
