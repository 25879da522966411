"""`opinion subscription`: who is sent what."""

from typing import Annotated, Any

import typer

from opinion.config import load_config
from opinion.delivery import subscribers
from opinion.delivery.dispatch import deliver, send_test
from opinion.delivery.outbox import recent_messages
from opinion.delivery.subscription import CHANNELS, Subscription, parse_subscription
from opinion.delivery.timetable import local_time
from opinion.model import wall_clock
from opinion.store import open_store
from opinion.store.base import moment

app = typer.Typer(help="Manage who is sent what.", no_args_is_help=True)

Key = Annotated[str, typer.Argument(help="The subscription's key, from `opinion subscription list`.")]
Topics = Annotated[list[str] | None, typer.Option("--topic", help="A topic; repeat it for several.")]
Sections = Annotated[list[str] | None, typer.Option("--section", help="Only these sections.")]
Regions = Annotated[list[str] | None, typer.Option("--region", help="Only these provinces, cities or counties.")]
Watchlist = Annotated[list[str] | None, typer.Option("--watch", help="Only these watchlist entries.")]
Times = Annotated[
    list[str] | None, typer.Option("--at", help="A digest's time (default 08:00); `none` for no digests.")
]
Zone = Annotated[str | None, typer.Option(help="The zone of all times (default Asia/Shanghai).")]
Quiet = Annotated[str | None, typer.Option(help="Hours in which only serious alerts are sent, such as 22:00-07:00.")]
Alerts = Annotated[bool | None, typer.Option("--alerts/--no-alerts", help="Send alerts at once (default).")]
Severity = Annotated[str | None, typer.Option(help="The lowest alert to send: low (default), medium or high.")]
Language = Annotated[str | None, typer.Option(help="zh (default) or en.")]
Most = Annotated[int | None, typer.Option(help="Stories in one digest; the rest follow in later ones.")]


@app.command()
def add(
    context: typer.Context,
    channel: Annotated[str, typer.Argument(help=", ".join(CHANNELS))],
    address: Annotated[str, typer.Argument(help="A mail address, or the OPINION_ROBOT_… variable with a robot's URL.")],
    topics: Topics = None,
    sections: Sections = None,
    regions: Regions = None,
    watchlist: Watchlist = None,
    times: Times = None,
    zone: Zone = None,
    quiet: Quiet = None,
    alerts: Alerts = None,
    severity: Severity = None,
    language: Language = None,
    most: Most = None,
    confirmed: Annotated[bool, typer.Option("--confirmed", help="The reader has agreed; do not ask by mail.")] = False,
) -> None:
    """Subscribe a mailbox, a group robot or a webhook."""
    config, now = load_config(), wall_clock()
    chosen = parse_subscription({"topics": [], **_given(context)})
    with open_store(config) as store:
        saved = subscribers.subscribe(store, config, chosen, now, confirmed)
        if not saved.confirmed:
            deliver(store, config, now)
        print(_describe(subscribers.get_subscription(store, saved.key)))


@app.command()
def change(
    context: typer.Context,
    key: Key,
    topics: Topics = None,
    sections: Sections = None,
    regions: Regions = None,
    watchlist: Watchlist = None,
    times: Times = None,
    zone: Zone = None,
    quiet: Quiet = None,
    alerts: Alerts = None,
    severity: Severity = None,
    language: Language = None,
    most: Most = None,
) -> None:
    """Replace some of a subscription's choices. `none` clears a filter, the times or the quiet hours."""
    config = load_config()
    with open_store(config) as store:
        print(_describe(subscribers.change_subscription(store, config, key, _given(context), wall_clock())))


@app.command("list")
def list_all() -> None:
    """Show every subscription, with its next digest and its last error."""
    with open_store(load_config()) as store:
        lines = [_describe(subscription) for subscription in subscribers.list_subscriptions(store)]
    print("\n".join(lines) or "No subscriptions yet. Add one: opinion subscription add mail ADDRESS --topic NAME")


@app.command()
def remove(key: Key) -> None:
    """Delete a subscription, and whatever waits to be sent for it."""
    with open_store(load_config()) as store:
        subscribers.remove_subscription(store, key)
    print(f"Removed {key}.")


@app.command()
def test(key: Key) -> None:
    """Send a test message now."""
    config = load_config()
    with open_store(config) as store:
        send_test(store, config, key, wall_clock())
    print("The test message was accepted.")


@app.command()
def outbox(limit: Annotated[int, typer.Option(min=1)] = 20) -> None:
    """Show the latest messages, and why any of them is still waiting."""
    with open_store(load_config()) as store:
        rows = recent_messages(store, limit=limit)
    for row in rows:
        print(f"{_when(row['created'], 'Asia/Shanghai')}  {row['subscription']}  {row['state']:8}  {row['subject']}")
        if row["error"]:
            print(f"    {row['error']}")
    if not rows:
        print("Nothing has been queued yet.")


def _given(context: typer.Context) -> dict[str, Any]:
    """The options that were typed, under the names of the subscription's fields."""
    given = {name: value for name, value in context.params.items() if value not in (None, (), [])}
    texts = {name: ",".join(value) if isinstance(value, list | tuple) else value for name, value in given.items()}
    return {name: "" if str(value).lower() == "none" else value for name, value in texts.items()}


def _when(seconds: float, zone: str) -> str:
    return local_time(moment(seconds), zone)


def _describe(each: Subscription) -> str:
    state = "unsubscribed" if not each.active else "active" if each.confirmed else "waiting for confirmation"
    plan = [
        ", ".join((*each.topics, *each.sections, *each.regions, *each.watchlist)),
        f"digests at {', '.join(each.times)} {each.zone}" if each.times else "no digests",
        f"alerts from {each.severity}" if each.alerts else "no alerts",
        each.quiet and f"quiet {each.quiet}",
        f"next digest {_when(each.next_digest, each.zone)}" if each.active and each.next_digest else "",
    ]
    lines = [f"{each.key}  {each.channel}  {each.address}  ({state})", "; ".join(filter(None, plan)), each.error]
    return "\n    ".join(filter(None, lines))
