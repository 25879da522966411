"""`opinion events`."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Annotated

import orjson
import typer

from opinion.analysis.alerts import alerts_since
from opinion.analysis.events import Event, event_stories, get_event, top_events
from opinion.analysis.themes import latest_themes, new_words
from opinion.cli.options import Since, TopicName, Until, period, stored_topic
from opinion.cli.terminal import printable
from opinion.config import load_config
from opinion.model import CHINA, OpinionError, wall_clock
from opinion.store import open_store
from opinion.store.base import Store, moment

if TYPE_CHECKING:
    from opinion.topics.topic import Topic

app = typer.Typer(help="List a topic's events, best first. The subcommands explain and correct them.")

Id = Annotated[str, typer.Argument(metavar="EVENT", help="An event's id, as listed.")]
Json = Annotated[bool, typer.Option("--json", help="Write JSON Lines.")]
Only = Annotated[str | None, typer.Option(help="Only events with this value.")]
_WEEK = timedelta(days=7)
_BEGINNING = datetime(1000, 1, 1, tzinfo=CHINA)


@app.callback(invoke_without_command=True)
def events(
    context: typer.Context,
    topic: Annotated[str | None, typer.Option(metavar="NAME", help="The topic, such as food_safety.")] = None,
    since: Since = None,
    until: Until = None,
    everything: Annotated[bool, typer.Option("--all", help="Cover every date, not just the last week.")] = False,
    section: Only = None,
    place: Only = None,
    watched: Only = None,
    dismissed: Annotated[bool, typer.Option("--dismissed", help="List the dismissed events.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=100_000)] = 20,
    as_json: Json = False,
) -> None:
    if context.invoked_subcommand:
        return
    if not topic:
        raise OpinionError("Name a topic: opinion events --topic food_safety")
    config, now = load_config(), wall_clock()
    start, end = period(since, until, now)
    end = end or now
    start = start or (_BEGINNING if everything else end - _WEEK)
    with open_store(config) as store:
        name = stored_topic(store, topic, config)
        if section or place or watched:
            from opinion.analysis.filters import regions_named, sections_named, watched_named
            from opinion.store.topics import current_topic

            topics = [current_topic(store, name, config)]
            place = place and regions_named([place])[0]
            section = section and sections_named([section], topics)[0]
            watched = watched and watched_named([watched], topics)[0]
        found = top_events(
            store, name, start, end, limit=limit, section=section, place=place, watched=watched, dismissed=dismissed
        )
    for event in found:
        if as_json:
            _print_json(event)
        else:
            _print(*_heading(event), "")
    if not (found or as_json):
        print(f"No events in this period. Add --all for every date, or run: opinion analyse --topic {name} --all")


@app.command()
def show(id: Id, as_json: Json = False) -> None:
    """Show an event: its summary, rank, timeline, names and stories."""
    with open_store(load_config()) as store:
        event = _event(store, id)
        stories = event_stories(store, id, limit=100)
    if as_json:
        _print_json(event)
        return
    parts = " + ".join(f"{name} {part:.2f}" for name, part in event.rank.parts.items())
    facts = {
        "Rank": f"{event.rank.total:.2f} = {parts}",
        "First source": f"{_when(event.first.time)}  {event.first.url or event.first.title}",
        "Timeline": ", ".join(f"{day}: {count}" for day, count in event.timeline.items()),
        "Sites": ", ".join(f"{site}: {count}" for site, count in event.sites.items()),
        "Key terms": ", ".join(event.terms),
        **{kind.capitalize(): ", ".join(names) for kind, names in event.entities.items()},
        "Places": ", ".join(event.places),
        "Watchlist": ", ".join(event.watched),
    }
    _print(*_heading(event), "", event.summary, "", *(f"{name}: {text}" for name, text in facts.items() if text), "")
    for row in stories:
        copies = f"  ({row['copies']} copies)" if row["copies"] > 1 else ""
        _print(f"{row['story']}  {_when(moment(row['time']))}  {row['title'] or row['body'][:50]}{copies}")


@app.command()
def merge(ids: Annotated[list[str], typer.Argument(metavar="EVENT EVENT...")]) -> None:
    """Make one event of several."""
    from opinion.analysis.editing import merge_events

    with _topic_of(ids[0]) as (store, topic):
        print(f"Merged into {merge_events(store, topic, ids, wall_clock())}.")


@app.command()
def split(
    id: Id, stories: Annotated[list[str], typer.Argument(metavar="STORY...", help="As `show` lists them.")]
) -> None:
    """Move some of an event's stories to a new event."""
    from opinion.analysis.editing import split_event

    with _topic_of(id) as (store, topic):
        print(f"The new event is {split_event(store, topic, id, stories, wall_clock())}.")


@app.command()
def dismiss(id: Id, undo: Annotated[bool, typer.Option("--undo", help="Bring it back.")] = False) -> None:
    """Take an event off the lists, and stop its alerts."""
    from opinion.analysis.editing import dismiss_event

    with open_store(load_config()) as store:
        dismiss_event(store, id, not undo)
    print("It is listed again." if undo else f"Dismissed. To bring it back: opinion events dismiss {id} --undo")


@app.command()
def alerts(topic: TopicName, since: Since = None, as_json: Json = False) -> None:
    """List alerts, newest first; by default those of the last week."""
    config, now = load_config(), wall_clock()
    with open_store(config) as store:
        found = alerts_since(store, stored_topic(store, topic, config), period(since, None, now)[0] or now - _WEEK)
    for alert in found:
        if as_json:
            _print_json(alert)
        else:
            reasons = "; ".join(f"{kind}: {evidence}" for kind, evidence in alert.reasons.items())
            _print(f"{alert.event}  {alert.title}", f"  {_when(alert.time)}  {alert.severity}  {reasons}", "")
    if not (found or as_json):
        print("No alerts in this period.")


@app.command()
def themes(topic: TopicName) -> None:
    """Show the themes of the latest week, and the new words."""
    config = load_config()
    with open_store(config) as store:
        name = stored_topic(store, topic, config)
        found, words = latest_themes(store, name), new_words(store, name)
    for theme in found:
        _print(f"{theme.share:4.0%}  {' '.join(theme.words)}", *(f"      {each.title}" for each in theme.examples), "")
    if words:
        _print(f"New words: {' '.join(words[:50])}")
    if not found:
        print(f"No themes yet. They need a few stories, and then: opinion analyse --topic {name}")


@contextmanager
def _topic_of(id: str) -> Iterator[tuple[Store, "Topic"]]:
    from opinion.store.topics import current_topic

    config = load_config()
    with open_store(config) as store:
        yield store, current_topic(store, _event(store, id).topic, config)


def _event(store: Store, id: str) -> Event:
    if event := get_event(store, id, wall_clock()):
        return event
    raise OpinionError(f"There is no event {id}. `opinion events --topic NAME` lists them.")


def _heading(event: Event) -> tuple[str, str]:
    size = f"stories {event.stories}, documents {event.documents}, sites {len(event.sites)}"
    facts = f"rank {event.rank.total:.2f}", _when(event.last_time), size, event.section, event.genre, event.sentiment
    return f"{event.id}  {event.title}", "  " + "  ".join(filter(None, facts))


def _when(time: datetime) -> str:
    return time.strftime("%Y-%m-%d %H:%M")


def _print(*lines: str) -> None:
    print("\n".join(map(printable, lines)))


def _print_json(value: object) -> None:
    """In UTF-8, whatever the console uses."""
    typer.echo(printable(orjson.dumps(value).decode()).encode())
