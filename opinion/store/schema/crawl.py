"""What the crawl remembers outside the frontier."""

from opinion.store.base import Kept, Table

# One row for each state that a URL came to rest in, so that workers' batches may arrive in any order.
VERDICTS = Table(
    "verdicts",
    columns=("topic", "state", "reason", "time"),
    indexes=(("topic", "state", "time"),),
    kept=Kept("time", days=30),
)
