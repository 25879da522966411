"""Who is sent what, what is on its way, what has arrived, and the reports that analysts edit."""

from opinion.store.base import Kept, Table

# A row holds the fields of `Subscription`.
SUBSCRIPTIONS = Table(
    "subscriptions",
    columns=("confirmed", "active", "created", "confirm_token", "unsubscribe_token"),
    indexes=(("confirm_token",), ("unsubscribe_token",)),
)

# state: waiting, sent, replaced or failed. A waiting row also holds its `parts`, and how many of them are `done`.
OUTBOX = Table(
    "outbox",
    columns=("subscription", "recipient", "kind", "state", "created", "due"),
    indexes=(("state", "due"), ("subscription", "created"), ("created",)),
    kept=Kept("created", days=90),
)

# One row for each document and each alert that has reached a recipient.
RECEIPTS = Table("receipts", columns=("time",), indexes=(("time",),), kept=Kept("time", days=730))

# The latest sends to each robot, and the lease of the process that is sending.
PACES = Table("paces", columns=("holder", "until"), derived=True)

# A row holds the fields of `Draft`.
DRAFTS = Table("drafts", columns=("topic", "saved"), indexes=(("topic", "saved"),))
