"""One round of delivery: queue what is due, then send the outbox."""

import logging
import time
import uuid
from contextlib import closing
from datetime import datetime, timedelta

from opinion.config import Config
from opinion.delivery.alerting import alerts_owed, queue_alerts
from opinion.delivery.channels import Courier
from opinion.delivery.digest import write_digest
from opinion.delivery.message import Message, plain_text
from opinion.delivery.outbox import enqueue, withdraw
from opinion.delivery.pacing import SendersLease, take_turn
from opinion.delivery.sending import Round, due_messages, send_due
from opinion.delivery.subscribers import get_subscription, list_subscriptions, started, topic_titles
from opinion.delivery.subscription import Subscription
from opinion.delivery.timetable import next_time
from opinion.delivery.wording import say
from opinion.model import Clock, OpinionError, Outage
from opinion.store.base import Range, Store
from opinion.store.schema.delivery import OUTBOX, SUBSCRIPTIONS

logger = logging.getLogger(__name__)

_UPKEEP_SECONDS = 600
_WRITING_SECONDS = 20  # For writing digests in one round; the rest stay due.


def deliver(store: Store, config: Config, now: datetime) -> Round:
    """Safe to call from several processes. An idle round only reads, and a failed send is kept for another try."""
    result, lease, clock = Round(), SendersLease(store), _running_from(now)
    if _has_work(store, now) and lease.hold(now):
        try:
            subscriptions = _active(store)
            queued = _queue_alerts(store, config, subscriptions, now)
            for subscription in subscriptions.values():
                if _digest_is_due(subscription, now) and (clock() - now).total_seconds() < _WRITING_SECONDS:
                    queued += _queue_digest(store, config, subscription, now)
            result = send_due(store, config, subscriptions, lease, clock)
            result.queued = queued
            result.more |= bool(queued) and any(_digest_is_due(each, now) for each in _active(store).values())
        finally:
            lease.release()
    result.waiting = store.count(OUTBOX, {"state": "waiting"})
    return result


def preview_digest(store: Store, config: Config, subscription: Subscription, now: datetime) -> str:
    reader = subscription if subscription.confirmed else started(subscription, now)
    return plain_text(write_digest(store, config, reader, now)[0])


def make_digest_due(store: Store, key: str, now: datetime) -> None:
    store.update(SUBSCRIPTIONS, {key: {"next_digest": now.timestamp()}})


def send_test(store: Store, config: Config, key: str, now: datetime) -> None:
    """Send at once. Success shows that the channel is mended, so what waits for it is tried again."""
    subscription = get_subscription(store, key)
    if not subscription.active:
        raise OpinionError("This reader has unsubscribed, and is sent nothing more.")
    if wait := take_turn(store, subscription, now):
        raise OpinionError(f"The robot is at its rate limit. Try again in {wait + 1:.0f} seconds.")
    language = subscription.language
    subject = say(language, "test_subject", topics=topic_titles(store, config, subscription))
    message = Message("test", language, subject, say(language, "test_intro"))
    with closing(Courier(config)) as courier:
        courier.send(subscription, message, uuid.uuid4().hex, now)
    waiting = store.find(OUTBOX, {"state": "waiting", "recipient": subscription.recipient}, fields=["due"])
    store.update(OUTBOX, {row["key"]: {"due": now.timestamp()} for row in waiting})
    store.update(SUBSCRIPTIONS, {key: {"error": None}})


def _running_from(now: datetime) -> Clock:
    """Sending takes time, and signatures, leases and rate limits have to count it."""
    start = time.monotonic()
    return lambda: now + timedelta(seconds=time.monotonic() - start)


def _active(store: Store) -> dict[str, Subscription]:
    return {subscription.key: subscription for subscription in list_subscriptions(store, {"active": True})}


def _has_work(store: Store, now: datetime) -> bool:
    subscriptions = _active(store)
    return bool(
        any(_digest_is_due(each, now) or _needs_upkeep(each, now) for each in subscriptions.values())
        or due_messages(store, subscriptions, now)
        or alerts_owed(store, list(subscriptions.values()), now)
    )


def _digest_is_due(subscription: Subscription, now: datetime) -> bool:
    due = subscription.next_digest
    return subscription.confirmed and due is not None and due <= now.timestamp() and not subscription.is_quiet(now)


def _needs_upkeep(subscription: Subscription, now: datetime) -> bool:
    """Moving `alerts_since` on keeps each round's look at the alerts short."""
    behind = subscription.alerts_since < now.timestamp() - _UPKEEP_SECONDS
    return behind and subscription.confirmed and subscription.alerts and not subscription.is_quiet(now)


def _queue_alerts(store: Store, config: Config, subscriptions: dict[str, Subscription], now: datetime) -> int:
    owed = alerts_owed(store, list(subscriptions.values()), now)
    queued = sum(queue_alerts(store, config, subscriptions[key], alerts, now) for key, alerts in owed.items())
    caught_up = [key for key, subscription in subscriptions.items() if _needs_upkeep(subscription, now)]
    store.update(SUBSCRIPTIONS, {key: {"alerts_since": now.timestamp()} for key in caught_up})
    return queued


def _queue_digest(store: Store, config: Config, subscription: Subscription, now: datetime) -> bool:
    """It replaces any digest that is still waiting, and covers what that one did not get through."""
    key, due = subscription.key, subscription.next_digest
    try:
        message, on_arrival = write_digest(store, config, subscription, now)
    except Outage:
        raise
    except OpinionError as error:  # One broken topic must not silence the other subscriptions.
        logger.warning("No digest could be written for subscription %s: %s", key, error)
        store.update(SUBSCRIPTIONS, {key: {"error": str(error), "next_digest": now.timestamp() + _UPKEEP_SECONDS}})
        return False
    withdraw(store, {"subscription": key, "kind": "digest", "created": Range(high=due)})
    queued = enqueue(store, subscription, message, str(due), now, on_arrival=on_arrival)
    store.update(SUBSCRIPTIONS, {key: {"next_digest": next_time(subscription.times, subscription.zone, now)}})
    return queued
