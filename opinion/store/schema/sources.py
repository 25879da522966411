"""What is remembered about sources between polls."""

from opinion.store.base import Kept, Table

# Each source's revisit plan and health.
SOURCES = Table("sources", columns=("topic", "checked"), indexes=(("topic",),), kept=Kept("checked", days=365))

# One for each list, sitemap file or query.
SNAPSHOTS = Table(
    "snapshots", columns=("source", "time"), indexes=(("source",),), bulky=("known",), kept=Kept("time", days=365)
)

# Paid posts, by service and day.
BUDGETS = Table("budgets", columns=("spent", "time"), kept=Kept("time", days=90))
