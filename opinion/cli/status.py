"""`opinion status`."""

from datetime import datetime
from typing import Annotated

import typer

from opinion.cli.options import stored_topic
from opinion.cli.terminal import printable
from opinion.config import load_config
from opinion.frontier import open_frontier
from opinion.frontier.base import Frontier
from opinion.model import wall_clock
from opinion.sources.health import stored_health
from opinion.store import open_store
from opinion.store.base import Store
from opinion.store.schema.topics import TOPICS
from opinion.store.stories import count_stored
from opinion.store.verdicts import recent_errors


def status(
    topic: Annotated[str | None, typer.Option(metavar="NAME", help="Only this topic.")] = None,
    metrics: Annotated[bool, typer.Option("--metrics", help="Print Prometheus metrics of all topics.")] = False,
) -> None:
    """Show the five queues, stored stories, source health and recent errors."""
    config = load_config()
    with open_store(config) as store, open_frontier(config) as frontier:
        if metrics:
            from opinion.delivery.metrics import Metrics

            typer.echo(Metrics(store, frontier, wall_clock).text(), nl=False)
            return
        names = (
            [stored_topic(store, topic, config)]
            if topic
            else sorted(row["key"] for row in store.find(TOPICS, fields=()))
        )
        print(f"Store:    {store.location}\nFrontier: {frontier.location}")
        for name in names:
            _show(store, frontier, name, wall_clock())
        if not names:
            print("\nNothing has been crawled yet. Try `opinion crawl food_safety`, or `opinion demo`.")


def _show(store: Store, frontier: Frontier, topic: str, now: datetime) -> None:
    typer.secho(f"\n{topic}", bold=True)
    print("  URLs     " + ", ".join(f"{count:,} {state}" for state, count in frontier.counts(topic).items()))
    documents, stories = count_stored(store, topic)
    print(f"  Stored   {documents:,} documents in {stories:,} stories")
    if sources := stored_health(store, topic, now):
        states = [source.state for source in sources]
        print("  Sources  " + ", ".join(f"{states.count(state)} {state}" for state in sorted(set(states))))
        for source in sources:
            if source.state == "broken":
                typer.secho(printable(f"    broken: {source.name}: {source.detail}"), fg="red")
    if errors := recent_errors(store, topic, 5):
        print("  Recent errors (`opinion retry` queues them again)")
        for error in errors:
            print(
                printable(
                    f"    {error.time:%m-%d %H:%M}  {error.url}  {error.detail or error.reason.replace('_', ' ')}"
                )
            )
