"""Emptying the outbox: a part at a time, each recorded only after the other side has taken it."""

import logging
import time
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime

from opinion.config import Config
from opinion.delivery.channels import Courier
from opinion.delivery.message import Message, SendFailed
from opinion.delivery.outbox import record_receipt, settle
from opinion.delivery.pacing import SendersLease, bar, take_turn
from opinion.delivery.subscription import Subscription
from opinion.model import Clock
from opinion.store.base import Range, Row, Store, Where
from opinion.store.schema.delivery import OUTBOX, SUBSCRIPTIONS

logger = logging.getLogger(__name__)

_ROUND_SECONDS = 30  # Then the round ends, so that new alerts are looked at.
_GIVE_UP_SECONDS = 7 * 86_400
_SHORT_WAIT = 2


@dataclass
class Round:
    queued: int = 0
    sent: int = 0
    failed: int = 0
    waiting: int = 0
    more: bool = False  # Time ran out with messages still due.


def due_messages(store: Store, subscriptions: Mapping[str, Subscription], now: datetime) -> list[Row]:
    """Urgent ones first and digests last; robots before mail, which is slower."""
    where: Where = {"state": "waiting", "due": Range(high=now.timestamp() + 0.001)}
    rows = [
        row
        for row in store.find(OUTBOX, where, fields=["subscription", "kind", "urgent", "created"])
        if row["subscription"] in subscriptions
        and (row["urgent"] or not subscriptions[row["subscription"]].is_quiet(now))
    ]

    def place(row: Row) -> tuple[bool, bool, bool, float]:
        by_mail = subscriptions[row["subscription"]].channel == "mail"
        return not row["urgent"], row["kind"] == "digest", by_mail, row["created"]

    return sorted(rows, key=place)


def send_due(
    store: Store, config: Config, subscriptions: Mapping[str, Subscription], lease: SendersLease, clock: Clock
) -> Round:
    result, started = Round(), clock()
    outages: dict[str, SendFailed] = {}  # By mail server or robot: a dead one costs one timeout a round.
    with closing(Courier(config)) as courier:
        for due in due_messages(store, subscriptions, started):
            if (clock() - started).total_seconds() > _ROUND_SECONDS:
                result.more = True
                break
            if not (row := store.get(OUTBOX, due["key"])) or row["state"] != "waiting":
                continue
            subscription = subscriptions[row["subscription"]]
            route = "mail" if subscription.channel == "mail" else subscription.address
            failure = outages.get(route)
            try:
                if not failure and _send_parts(store, courier, subscription, row, lease, clock):
                    result.sent += 1
            except SendFailed as error:
                failure = error
                logger.warning("A %s for subscription %s was not sent: %s", row["kind"], subscription.key, error)
            if failure:
                result.failed += 1
                _postpone(store, subscription, row, failure, clock())
                if failure.outage:
                    outages[route] = failure
    return result


def _send_parts(
    store: Store, courier: Courier, subscription: Subscription, row: Row, lease: SendersLease, clock: Clock
) -> bool:
    key = row["key"]
    for number in range(row["done"], len(row["parts"])):
        while 0 < (wait := take_turn(store, subscription, clock())) <= _SHORT_WAIT:
            time.sleep(wait)
        if wait:
            store.update(OUTBOX, {key: {"due": clock().timestamp() + wait}})
        if wait or not lease.hold(clock()):
            return False
        part = Message.from_row(row["parts"][number])
        courier.send(subscription, part, f"{key}.{number + 1}", clock())
        record_receipt(store, subscription, part, clock())
        if not store.update(OUTBOX, {key: {"done": number + 1, "error": None}}, {"state": "waiting"}):
            return False  # The reader has just unsubscribed.
    arrived = {**row["on_arrival"], "last_sent": clock().timestamp(), "error": None}
    store.update(SUBSCRIPTIONS, {subscription.key: arrived})
    settle(store, key, "sent")
    return True


def _postpone(store: Store, subscription: Subscription, row: Row, failure: SendFailed, now: datetime) -> None:
    due = now.timestamp() + (failure.wait or min(5 * 2 ** min(row["attempts"], 10), 600))
    store.update(OUTBOX, {row["key"]: {"due": due, "attempts": row["attempts"] + 1, "error": str(failure)}})
    store.update(SUBSCRIPTIONS, {subscription.key: {"error": str(failure)}})
    if failure.throttled:
        bar(store, subscription, due)
    if now.timestamp() - row["created"] > _GIVE_UP_SECONDS:
        settle(store, row["key"], "failed")
