"""`opinion retry`."""

from typing import Annotated

import typer

from opinion.cli.options import stored_topic
from opinion.config import load_config
from opinion.frontier import open_frontier
from opinion.frontier.binding import unbind
from opinion.store import open_store


def retry(
    topic: Annotated[str | None, typer.Option(metavar="NAME", help="Only this topic.")] = None,
    from_store: Annotated[
        bool, typer.Option("--from-store", help="Empty the whole frontier; the next crawl rebuilds it from the store.")
    ] = False,
) -> None:
    """Put the URLs of the error queue back in line."""
    if topic and from_store:
        raise typer.BadParameter("--from-store covers every topic, so leave out --topic.")
    config = load_config()
    with open_frontier(config) as frontier:
        if from_store:
            unbind(frontier)
            print("The frontier is empty. The next crawl starts from its sources and skips what the store holds.")
            return
        names = {lane.partition("/")[0] for lane in frontier.lanes()}
        if topic:
            with open_store(config) as store:
                names = {stored_topic(store, topic, config)}
        print(f"{sum(map(frontier.retry, names)):,} URLs are waiting again. The next crawl fetches them.")
