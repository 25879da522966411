"""`opinion digest`: send or preview what is due, without a running worker."""

from typing import Annotated

import typer

from opinion.cli.analyse import catch_up
from opinion.config import Config, load_config
from opinion.delivery.dispatch import deliver, make_digest_due, preview_digest
from opinion.delivery.subscribers import get_subscription, list_subscriptions
from opinion.delivery.subscription import Subscription
from opinion.model import OpinionError, wall_clock
from opinion.store import open_store
from opinion.store.base import Store
from opinion.store.topics import current_topic


def digest(
    preview: Annotated[bool, typer.Option("--preview", help="Print the next digests, and send nothing.")] = False,
    now: Annotated[bool, typer.Option("--now", help="Send digests without waiting for their times.")] = False,
    key: Annotated[str | None, typer.Option("--subscription", help="Preview or hasten only this one.")] = None,
    topic: Annotated[str | None, typer.Option(help="Preview or hasten only this topic's subscriptions.")] = None,
) -> None:
    """Bring the analysis up to date, then send the digests and alerts that are due."""
    config = load_config()
    with open_store(config) as store:
        name = current_topic(store, topic, config).name if topic else None
        everyone = [get_subscription(store, key)] if key else list_subscriptions(store, {"active": True})
        chosen = [each for each in everyone if name is None or name in each.topics]
        if preview and name and not chosen:
            chosen = [Subscription(channel="mail", address="preview@example.org", topics=(name,))]
        if not chosen:
            raise OpinionError(
                "There is no such subscription. Add one with `opinion subscription add`,"
                " or see a topic's digest with `opinion digest --preview --topic NAME`."
            )
        for followed in {followed for each in chosen for followed in each.topics}:
            catch_up(store, current_topic(store, followed, config), wall_clock())
        for each in chosen:
            if preview:
                heading = f"For {each.address} ({each.key}):\n" if each.key else ""
                print(f"{heading}{preview_digest(store, config, each, wall_clock())}\n")
            elif now and each.times:
                make_digest_due(store, each.key, wall_clock())
        if not preview:
            _send(store, config)


def _send(store: Store, config: Config) -> None:
    rounds = [deliver(store, config, wall_clock())]
    while rounds[-1].more:
        rounds.append(deliver(store, config, wall_clock()))
    print(f"{sum(each.sent for each in rounds)} sent, {rounds[-1].waiting} waiting.")
    if failed := sum(each.failed for each in rounds):
        raise OpinionError(f"{failed} failed, and will be tried again. See why: opinion subscription outbox")
