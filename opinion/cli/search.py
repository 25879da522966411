"""`opinion search`."""

import re
import sys
from math import inf
from typing import Annotated, Literal

import typer

from opinion.cli.options import Since, TopicName, Until, period, stored_topic
from opinion.cli.terminal import printable
from opinion.config import load_config
from opinion.model import wall_clock
from opinion.store import open_store
from opinion.store import search as stories
from opinion.store.base import Row, moment
from opinion.store.snippets import Piece, highlight, snippet

Only = Annotated[str | None, typer.Option(help="Only stories with this value.")]


def search(
    topic: TopicName,
    words: Annotated[list[str] | None, typer.Argument(help='All must occur. Also "a phrase" and a OR b.')] = None,
    without: Annotated[list[str] | None, typer.Option("--not", help="A word or phrase that must not occur.")] = None,
    since: Since = None,
    until: Until = None,
    section: Only = None,
    site: Only = None,
    source: Only = None,
    place: Only = None,
    watched: Only = None,
    event: Only = None,
    sentiment: Literal["positive", "neutral", "negative"] | None = None,
    kind: Literal["article", "thread", "post"] | None = None,
    order: Literal["time", "rank"] = "time",
    limit: Annotated[int, typer.Option(min=1, max=100_000)] = 20,
    as_json: Annotated[bool, typer.Option("--json", help="Write JSON Lines, as export does.")] = False,
) -> None:
    """Search the stored stories, newest first, with reprints folded."""
    query = " ".join([*map(_as_typed, words or ()), *(f'-"{phrase}"' for phrase in without or ())])
    start, end = period(since, until, wall_clock())
    if place:
        from opinion.analysis.places import full_place_name

        place = full_place_name(place) or place
    filters = stories.Filters(
        since=start, until=end, section=section, site=site, source=source, place=place, watched=watched,
        event=event, sentiment=sentiment, kind=kind, order=order,
    )  # fmt: skip
    config = load_config()
    with open_store(config) as store:
        results = stories.search(store, stored_topic(store, topic, config), query, filters, limit=limit, patience=inf)
    if as_json:
        from opinion.delivery.exports import write_export

        write_export(results.rows, "jsonl", sys.stdout.buffer)
        return
    for row in results.rows:
        _show(row, results.phrases)
    if results.more:
        print(f"These are the first {limit} stories. For more, raise --limit or narrow the search.")
    elif not results.rows:
        print("No stored story matches. Try fewer or shorter words, or drop a filter.")


def _as_typed(argument: str) -> str:
    """The shell took the quotes off "sea level". With Chinese or an operator in it, an argument is a whole query."""
    is_phrase = re.fullmatch(r"[\w'.]+(?:[ -][\w'.]+)+", argument, re.ASCII)
    return f'"{argument}"' if is_phrase and not {"OR", "AND", "NOT"} & set(argument.split()) else argument


def _show(row: Row, phrases: list[str]) -> None:
    when = moment(row["time"]).strftime("%Y-%m-%d %H:%M")
    copies = f"{row['copies']} copies" if row["copies"] > 1 else None
    facts = when if row["published"] else f"seen {when}", row["site"], copies, row["url"] or row["key"]
    if row["title"]:
        typer.echo(_styled(highlight(row["title"], phrases), bold=True))
    typer.echo("  " + _styled(snippet(row["body"], phrases, 100)))
    typer.echo("  " + _styled([("  ".join(filter(None, facts)), False)], dim=True) + "\n")


def _styled(pieces: list[Piece], bold: bool | None = None, dim: bool | None = None) -> str:
    return "".join(
        typer.style(printable(text), fg="red" if is_match else None, bold=bold, dim=dim) for text, is_match in pieces
    )
