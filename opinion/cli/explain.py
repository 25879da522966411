"""`opinion explain`."""

from typing import Annotated

import typer

from opinion.cli.options import stored_topic
from opinion.cli.terminal import printable
from opinion.config import load_config
from opinion.frontier import explain as explaining
from opinion.frontier import open_frontier
from opinion.store import open_store
from opinion.store.schema.topics import TOPICS


def explain(
    url: str, topic: Annotated[str | None, typer.Option(metavar="NAME", help="Only in this topic.")] = None
) -> None:
    """Say why a URL was stored, discarded or failed, with each part of its score."""
    config = load_config()
    with open_store(config) as store, open_frontier(config) as frontier:
        names = [stored_topic(store, topic, config)] if topic else [row["key"] for row in store.find(TOPICS, fields=())]
        answers = {name: explaining.explain(frontier, store, name, url) for name in sorted(names)}
    known = {name: answer for name, answer in answers.items() if answer.state}
    if not known:
        print(explaining.NEVER_MET)
    for name, answer in known.items():
        when = f" ({answer.time:%Y-%m-%d %H:%M})" if answer.time else ""
        typer.secho(f"{name}: {answer.state}{when}", bold=True)
        print(printable(f"  {answer.sentence} {answer.detail}".rstrip()))
        if answer.link:
            _show(f"Link on {answer.parent}" if answer.parent else "Link", answer.link)
        if answer.page:
            _show("Page", answer.page)


def _show(heading: str, scored: explaining.Scored) -> None:
    parts = " + ".join(f"{part.weight} × {part.value:.2f} {part.name}" for part in scored.parts)
    lines = {"text": scored.text, "date": scored.published, "score": f"{scored.total:.2f} = {parts}"}
    lines["terms"] = ", ".join(scored.terms) or "none matched"
    print(printable("\n".join([f"  {heading}", *(f"    {name:6} {text}" for name, text in lines.items() if text)])))
