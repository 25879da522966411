"""A progress bar on a terminal, and silence in a pipe or a log."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from opinion.store.base import Item


@contextmanager
def progress(description: str, total: Callable[[], int | None]) -> Iterator[Callable[[int], None]]:
    """Give a function to call with each amount of work done. The total is worked out only if it will be shown."""
    if not sys.stderr.isatty():
        yield lambda amount: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total())
        yield lambda amount: bar.advance(task, amount)


def tracked(items: Iterable[Item], advance: Callable[[int], None]) -> Iterator[Item]:
    for item in items:
        yield item
        advance(1)
