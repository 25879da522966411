"""Subscribing, confirming, changing and leaving."""

import secrets
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from opinion.analysis.filters import regions_named, sections_named, watched_named
from opinion.config import Config
from opinion.delivery.entries import topic_title
from opinion.delivery.links import page_url
from opinion.delivery.message import Entry, Message, one_line
from opinion.delivery.outbox import enqueue, withdraw
from opinion.delivery.posting import robot_url
from opinion.delivery.subscription import Subscription, parse_subscription
from opinion.delivery.timetable import next_time
from opinion.delivery.wording import listing, say
from opinion.model import OpinionError
from opinion.store.base import Row, Store, Where
from opinion.store.schema.delivery import SUBSCRIPTIONS
from opinion.store.topics import current_topic

_CONFIRM_WITHIN = timedelta(days=7)
_MOST_UNCONFIRMED = 5
_FIRST_DIGEST_REACH = timedelta(days=1)


def list_subscriptions(store: Store, where: Where | None = None) -> list[Subscription]:
    return [Subscription(**row) for row in store.find(SUBSCRIPTIONS, where, order=["created"])]


def get_subscription(store: Store, key: str) -> Subscription:
    if row := store.get(SUBSCRIPTIONS, key):
        return Subscription(**row)
    raise OpinionError(f"There is no subscription {key!r}. See them all with: opinion subscription list")


def subscription_by_token(store: Store, token: str) -> Subscription | None:
    return _by_token(store, "confirm_token", token) or _by_token(store, "unsubscribe_token", token)


def subscribe(
    store: Store, config: Config, subscription: Subscription, now: datetime, confirmed: bool = False
) -> Subscription:
    """Subscribing twice alike makes one subscription, and asks for confirmation at most once an hour."""
    choices = _resolved(store, config, subscription).choices()
    if subscription.channel != "mail":
        robot_url(config, subscription.address)
    active = list_subscriptions(store, {"active": True})
    same = next((old for old in active if old.choices() == choices), None)
    if same and same.confirmed:
        return same
    saved = same or Subscription(
        **choices,
        key=secrets.token_hex(4),
        created=now.timestamp(),
        confirm_token=secrets.token_urlsafe(24),
        unsubscribe_token=secrets.token_urlsafe(24),
    )
    if confirmed or saved.channel != "mail":
        return _save(store, started(saved, now))
    asked = [old for old in active if old.address == saved.address and not old.confirmed and old is not same]
    if sum(old.confirm_by > now.timestamp() for old in asked) >= _MOST_UNCONFIRMED:
        raise OpinionError(
            f"This address has {_MOST_UNCONFIRMED} subscriptions that await confirmation. Confirm one first."
        )
    request = _confirmation(store, config, saved)
    saved = _save(store, saved.model_copy(update={"confirm_by": (now + _CONFIRM_WITHIN).timestamp()}))
    enqueue(store, saved, request, f"{now:%Y-%m-%d %H}", now, urgent=True)
    return saved


def started(subscription: Subscription, now: datetime) -> Subscription:
    return subscription.model_copy(update=_start(subscription, now))


def confirm(store: Store, token: str, now: datetime) -> Subscription | None:
    found = _by_token(store, "confirm_token", token)
    if not (found and found.active and (found.confirmed or now.timestamp() <= found.confirm_by)):
        return None
    store.update(SUBSCRIPTIONS, {found.key: _start(found, now)}, {"confirmed": False})
    return get_subscription(store, found.key)


def unsubscribe(store: Store, token: str) -> Subscription | None:
    if not (found := _by_token(store, "unsubscribe_token", token)):
        return None
    store.update(SUBSCRIPTIONS, {found.key: {"active": False}})
    withdraw(store, {"subscription": found.key})
    return get_subscription(store, found.key)


def remove_subscription(store: Store, key: str) -> None:
    store.delete(SUBSCRIPTIONS, {"key": get_subscription(store, key).key})
    withdraw(store, {"subscription": key})


def change_subscription(
    store: Store, config: Config, key: str, fields: Mapping[str, Any], now: datetime
) -> Subscription:
    """Channel and address stay, since a confirmation holds for one address only."""
    old = get_subscription(store, key)
    kept = {"channel": old.channel, "address": old.address}
    new = _resolved(store, config, parse_subscription({**old.choices(), **fields, **kept}))
    changes = new.choices()
    if (new.times, new.zone) != (old.times, old.zone):
        changes["next_digest"] = next_time(new.times, new.zone, now)
    if new.times and not old.times:
        changes |= _first_digest(now)
    if new.alerts and not old.alerts:
        changes |= _first_alert(now)
    store.update(SUBSCRIPTIONS, {key: changes})
    return get_subscription(store, key)


def topic_titles(store: Store, config: Config, subscription: Subscription) -> str:
    titles = [topic_title(current_topic(store, name, config), subscription.language) for name in subscription.topics]
    return one_line(listing(subscription.language, titles), 60)


def _save(store: Store, subscription: Subscription) -> Subscription:
    store.put(SUBSCRIPTIONS, [subscription.model_dump(mode="json")])
    return subscription


def _start(subscription: Subscription, now: datetime) -> Row:
    first = next_time(subscription.times, subscription.zone, now)
    return {"confirmed": True, "next_digest": first, **_first_digest(now), **_first_alert(now)}


def _first_digest(now: datetime) -> Row:
    return dict.fromkeys(("last_digest", "stories_since"), (now - _FIRST_DIGEST_REACH).timestamp())


def _first_alert(now: datetime) -> Row:
    return dict.fromkeys(("first_alert", "alerts_since"), now.timestamp())


def _by_token(store: Store, field: str, token: str) -> Subscription | None:
    return next(iter(list_subscriptions(store, {field: token})), None) if token.isascii() and token else None


def _confirmation(store: Store, config: Config, subscription: Subscription) -> Message:
    language = subscription.language
    link = page_url(config, "confirm", subscription.confirm_token)
    action = Entry(say(language, "confirm_action", days=_CONFIRM_WITHIN.days), link)
    subject = say(language, "confirm_subject", topics=topic_titles(store, config, subscription))
    return Message("confirmation", language, subject, say(language, "confirm_intro"), (action,))


def _resolved(store: Store, config: Config, subscription: Subscription) -> Subscription:
    topics = [current_topic(store, name, config) for name in subscription.topics]
    spelt = {
        "topics": tuple(dict.fromkeys(topic.name for topic in topics)),
        "regions": regions_named(subscription.regions),
        "sections": sections_named(subscription.sections, topics),
        "watchlist": watched_named(subscription.watchlist, topics),
    }
    return subscription.model_copy(update=spelt)
