"""The durable outbox, and the record of what each recipient has been told."""

import hashlib
from collections.abc import Collection
from dataclasses import asdict
from datetime import datetime

import orjson

from opinion.delivery.channels import parts_for
from opinion.delivery.message import Message
from opinion.delivery.subscription import Subscription
from opinion.store.base import Row, Store, Where
from opinion.store.schema.delivery import OUTBOX, RECEIPTS

_SHOWN = ("subscription", "kind", "subject", "state", "created", "due", "attempts", "error")


def enqueue(
    store: Store,
    subscription: Subscription,
    message: Message,
    occasion: str,
    now: datetime,
    *,
    urgent: bool = False,
    on_arrival: Row | None = None,
) -> bool:
    """Queue a message, once for its occasion. `on_arrival` is set on the subscription when the last part is sent."""
    parts = [asdict(part) for part in parts_for(subscription.channel, message)]
    row = {
        "key": hashlib.sha256(f"{subscription.key} {message.kind} {occasion}".encode()).hexdigest()[:24],
        "subscription": subscription.key,
        "recipient": subscription.recipient,
        "kind": message.kind,
        "subject": message.subject,
        "state": "waiting",
        "created": now.timestamp(),
        "due": now.timestamp(),
        "urgent": urgent,  # Quiet hours do not hold it back.
        "parts": orjson.loads(orjson.dumps(parts)),
        "covers": [item for entry in message.entries for item in entry.covers],
        "done": 0,
        "attempts": 0,
        "error": None,
        "on_arrival": on_arrival or {},
    }
    return bool(store.add(OUTBOX, [row]))


def settle(store: Store, key: str, state: str) -> None:
    store.update(OUTBOX, {key: {"state": state, "parts": [], "covers": []}}, {"state": "waiting"})


def withdraw(store: Store, where: Where) -> None:
    """Give up waiting messages. What they would have told stays untold, so a later one can take it up."""
    for row in list(store.find(OUTBOX, {**where, "state": "waiting"}, fields=["state"])):
        settle(store, row["key"], "replaced")


def on_its_way(store: Store, subscription: Subscription) -> set[str]:
    """What waits for this recipient in any message but the subscription's own digest, which the next replaces."""
    where = {"state": "waiting", "recipient": subscription.recipient}
    rows = store.find(OUTBOX, where, fields=["subscription", "kind", "covers"])
    others = (row for row in rows if (row["subscription"], row["kind"]) != (subscription.key, "digest"))
    return {item for row in others for item in row["covers"]}


def record_receipt(store: Store, subscription: Subscription, part: Message, now: datetime) -> None:
    keys = {f"{subscription.recipient} {item}" for entry in part.entries for item in entry.covers}
    store.add(RECEIPTS, [{"key": key, "time": now.timestamp()} for key in keys])


def received(store: Store, subscription: Subscription, items: Collection[str]) -> set[str]:
    """Those of the documents or alerts that have reached the recipient."""
    found = store.get_many(RECEIPTS, [f"{subscription.recipient} {item}" for item in items], ["time"])
    return {key.partition(" ")[2] for key in found}


def recent_messages(store: Store, subscription_key: str | None = None, limit: int = 20) -> list[Row]:
    where = {"subscription": subscription_key} if subscription_key else None
    return list(store.find(OUTBOX, where, order=["-created"], limit=limit, fields=_SHOWN))
