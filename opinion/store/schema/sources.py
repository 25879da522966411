"""What is remembered about sources between polls."""

from opinion.store.base import Table

SOURCES = Table("sources", columns=("topic",), indexes=(("topic",),))  # Revisit plan and health.
SNAPSHOTS = Table("snapshots", columns=("source", "time"), indexes=(("source",),))  # One for each list or query.
BUDGETS = Table("budgets", columns=("spent",))  # Paid posts, by service and day.
