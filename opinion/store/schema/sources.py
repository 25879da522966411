"""What is remembered about sources between polls."""

from opinion.store.base import Kept, Table

SOURCES = Table("sources", columns=("topic",), indexes=(("topic",),))  # Revisit plan and health.
SNAPSHOTS = Table("snapshots", columns=("source", "time"), indexes=(("source",),))  # One for each list or query.
BUDGETS = Table("budgets", columns=("spent", "time"), kept=Kept("time", days=90))  # Paid posts, by service and day.
