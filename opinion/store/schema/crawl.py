"""What the crawl remembers outside the frontier."""

from opinion.store.base import Table

VERDICTS = Table(
    "verdicts",
    columns=("topic", "state", "reason", "time"),
    indexes=(("topic", "state", "time"),),
)
