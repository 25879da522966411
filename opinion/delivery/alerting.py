"""Which alerts a subscriber is owed, and the messages that carry them."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from opinion.analysis.alerts import Alert, alerts_since
from opinion.analysis.labels import SEVERITIES, label
from opinion.analysis.times import HOUR
from opinion.config import Config
from opinion.delivery.entries import facts, headline
from opinion.delivery.links import page_url, source_url
from opinion.delivery.message import Entry, Message, one_line, opening
from opinion.delivery.outbox import enqueue, on_its_way, received
from opinion.delivery.subscription import Subscription
from opinion.delivery.timetable import local_time
from opinion.delivery.wording import say
from opinion.store.base import Store, moment

_OVERLAP = HOUR  # An alert is stored some time after the time that it shows.
_SERIOUS = SEVERITIES[-1]


def alerts_owed(store: Store, subscriptions: Sequence[Subscription], now: datetime) -> dict[str, list[Alert]]:
    """By subscription. In quiet hours only serious alerts are owed; the rest follow together afterwards."""
    listening = [subscription for subscription in subscriptions if subscription.alerts and subscription.confirmed]
    if not listening:
        return {}
    since = moment(min(map(_start, listening)))
    topics = {topic for subscription in listening for topic in subscription.topics}
    raised = {topic: alerts_since(store, topic, since) for topic in topics}
    owed = {}
    for subscription in listening:
        lowest = SEVERITIES.index(_SERIOUS if subscription.is_quiet(now) else subscription.severity)
        wanted = [
            alert
            for topic in subscription.topics
            for alert in raised[topic]
            if alert.time.timestamp() >= _start(subscription)
            and SEVERITIES.index(alert.severity) >= lowest
            and subscription.wants(alert.section, alert.places, alert.watched)
        ]
        if wanted:
            sent = received(store, subscription, [_receipt(alert) for alert in wanted])
            wanted = [alert for alert in wanted if _receipt(alert) not in sent]
        if untold := _not_queued(store, subscription, wanted):
            owed[subscription.key] = untold
    return owed


def queue_alerts(store: Store, config: Config, subscription: Subscription, alerts: list[Alert], now: datetime) -> int:
    """Serious alerts travel apart from the others, so that nothing holds them back."""
    alerts = _not_queued(store, subscription, alerts)  # Another subscription may have the same recipient.
    queued = 0
    for serious in (True, False):
        if batch := [alert for alert in alerts if (alert.severity == _SERIOUS) == serious]:
            occasion = " ".join(sorted(alert.id for alert in batch))
            queued += enqueue(store, subscription, _message(config, subscription, batch), occasion, now, urgent=serious)
    return queued


def _start(subscription: Subscription) -> float:
    return max(subscription.first_alert, subscription.alerts_since - _OVERLAP)


def _receipt(alert: Alert) -> str:
    return f"alert {alert.id}"


def _not_queued(store: Store, subscription: Subscription, alerts: list[Alert]) -> list[Alert]:
    queued = on_its_way(store, subscription) if alerts else set()
    return [alert for alert in alerts if _receipt(alert) not in queued]


def _message(config: Config, subscription: Subscription, alerts: list[Alert]) -> Message:
    by_event = defaultdict(list)
    for alert in sorted(alerts, key=lambda alert: (SEVERITIES.index(alert.severity), alert.time), reverse=True):
        by_event[alert.event].append(alert)
    entries = tuple(_entry(config, subscription, same_event) for same_event in by_event.values())
    phrase = "alerts_subject" if len(entries) > 1 else "alert_subject"
    subject = say(subscription.language, phrase, count=len(entries), title=one_line(entries[0].title, 60))
    return Message("alert", subscription.language, subject, entries=entries)


def _entry(config: Config, subscription: Subscription, same_event: list[Alert]) -> Entry:
    alert, language = same_event[0], subscription.language
    reasons = {kind: detail for each in reversed(same_event) for kind, detail in each.reasons.items()}
    return Entry(
        headline(alert.title, alert.summary),
        source_url(config, alert.url, alert.document),
        opening(alert.summary),
        facts(
            say(language, "severity", level=label(alert.severity, language)),
            say(language, "escalated") if alert.escalation else None,
            alert.site,
            local_time(alert.time, subscription.zone),
            *(f"{label(kind, language)} ({detail})" for kind, detail in reasons.items()),
        ),
        page_url(config, "events", alert.event, topic=alert.topic),
        covers=(alert.document, *map(_receipt, same_event)),
    )
