"""The commands of `opinion topic` that propose terms and screen them."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from opinion.cli.terminal import printable
from opinion.config import Config, load_config
from opinion.model import OpinionError
from opinion.store import open_store
from opinion.store import proposals as stored
from opinion.store.base import Store
from opinion.store.topics import current_topic
from opinion.topics.learning import MOST_PROPOSALS, Proposal, Text

Name = Annotated[str, typer.Argument(metavar="NAME", help="The topic.")]
Terms = Annotated[list[str] | None, typer.Argument(metavar="[TERM]...")]
Everything = Annotated[bool, typer.Option("--all", help="Every proposal that is still open.")]
Most = Annotated[int, typer.Option(min=1, help="How many terms to propose at most.")]


@contextmanager
def opened() -> Iterator[tuple[Store, Config]]:
    config = load_config()
    with open_store(config) as store:
        yield store, config


def learn(
    name: Name,
    examples: Annotated[
        list[Path], typer.Argument(help="Files or folders: as for import, or .txt, .html, .docx, .pdf.")
    ],
    against: Annotated[list[Path] | None, typer.Option(help="Documents that are close, but off topic.")] = None,
    most: Most = MOST_PROPOSALS,
    accept_all: Annotated[bool, typer.Option("--accept", help="Accept every proposal unscreened.")] = False,
) -> None:
    """Propose terms and weights from example documents. Twenty varied ones are a good start."""
    texts = _read_examples(examples)
    if len(texts) < 2:
        raise OpinionError(
            f"Learning compares examples, and there are {len(texts)}. Give at least two; twenty are better. "
            "A text file is one example. For one a line, name it .csv and put the heading body above them."
        )
    with opened() as (store, config):
        found = stored.learn(store, name, config, texts, _read_examples(against or ()), most)
    _print(name, found, advise=not accept_all)
    if accept_all and found:
        accept(name, [each.term for each in found])


def _read_examples(paths: Sequence[Path]) -> list[Text]:
    from opinion.examples import read_examples

    return read_examples(paths, lambda problem: print(printable(problem), file=sys.stderr))


def expand(name: Name, most: Most = 30) -> None:
    """Propose terms from what has been collected."""
    with opened() as (store, config):
        _print(name, stored.expand(store, name, config, most))


def proposals(name: Name) -> None:
    """List the proposed terms that wait to be screened."""
    with opened() as (store, config):
        _print(name, stored.open_proposals(store, current_topic(store, name, config).name))


def _print(name: str, found: Sequence[Proposal], advise: bool = True) -> None:
    for each in found:
        quote = f"  “{each.examples[0]}”" if each.examples else ""
        print(printable(f"{each.weight:.2f}  {each.term}  {each.evidence}{quote}"))
    if not found:
        print("No terms to propose. They come from example documents, or from stored stories that share new words.")
    elif advise:
        print(f"Screen them with `opinion topic reject {name} TERM...`, then `opinion topic accept {name} --all`.")


def _chosen(store: Store, name: str, terms: list[str] | None, everything: bool) -> list[str]:
    if bool(terms) == everything:
        raise OpinionError("Name the terms, or give --all.")
    if chosen := terms or [each.term for each in stored.open_proposals(store, name)]:
        return chosen
    raise OpinionError(f"{name} has no open proposals. Run `opinion topic learn` or `opinion topic expand` first.")


def accept(
    name: Name,
    terms: Terms = None,
    everything: Everything = False,
    under: Annotated[str | None, typer.Option(metavar="CLASS", help="The class that they belong to.")] = None,
) -> None:
    """Put proposed terms into the topic's OWL file."""
    with opened() as (store, config):
        key = current_topic(store, name, config).name
        chosen = _chosen(store, key, terms, everything)
        print(f"Terms added to {stored.accept(store, name, config, chosen, under)}: {len(chosen)}.")
    print(f"`opinion rescore --topic {key}` applies them to what is stored.")


def reject(name: Name, terms: Terms = None, everything: Everything = False) -> None:
    """Turn proposed terms down, for good."""
    with opened() as (store, config):
        key = current_topic(store, name, config).name
        stored.reject(store, key, chosen := _chosen(store, key, terms, everything))
    print(f"Terms rejected: {len(chosen)}.")
