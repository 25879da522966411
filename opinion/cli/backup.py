"""`opinion backup` and `opinion restore`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from opinion.cli.progress import progress
from opinion.config import load_config
from opinion.files.output import replacing
from opinion.frontier import open_frontier
from opinion.frontier.binding import unbind
from opinion.model import OpinionError, wall_clock
from opinion.store import open_store
from opinion.store.backup import check_backup, restore_backup, saved_tables, write_backup


def backup(
    file: Annotated[Path, typer.Argument(help="The file to write, or a folder for a dated one.")] = Path(),
) -> None:
    """Write the whole store to one file, which restores into SQLite or MongoDB alike."""
    if file.is_dir():
        file /= f"opinion-{wall_clock():%Y%m%d-%H%M%S}.zip"
    with open_store(load_config()) as store:
        if file.resolve() == Path(store.location).resolve():
            raise OpinionError(f"{file} is the store itself. Give another name.")
        with (
            replacing(file, 0o600) as target,  # It holds subscribers' addresses and password hashes.
            progress("Backing up", lambda: sum(map(store.count, saved_tables()))) as advance,
        ):
            counts = write_backup(store, target, advance)
    print(f"Wrote {_summary(counts)} from {store.location} to {file}.")


def restore(
    file: Annotated[Path, typer.Argument(help="A file from `opinion backup`.")],
    replace: Annotated[bool, typer.Option("--replace", help="Delete what the store holds now.")] = False,
) -> None:
    """Read a backup into the store that OPINION_HOME or MONGO_URI names. Stop the workers first."""
    with progress("Checking", lambda: None):
        counts = check_backup(file)
    config = load_config()
    with open_store(config) as store, closing(open_frontier(config)) as frontier:
        if not replace and (used := [table.name for table in saved_tables() if store.count(table, at_most=1)]):
            raise OpinionError(
                f"The store at {store.location} already holds data ({', '.join(used)}). "
                "Restore into an empty one, or add --replace to delete that data."
            )
        # The frontier would take pages for done that the backup lacks. But a shared one may serve another store.
        if not config.get("REDIS_URL") or frontier.hold("store", store.identity, None):
            unbind(frontier)
        with progress("Restoring", lambda: sum(counts.values())) as advance:
            restore_backup(store, file, advance)
    print(f"Restored {_summary(counts)} to {store.location}.")


def _summary(counts: dict[str, int]) -> str:
    documents = counts.get("documents", 0)
    return f"{documents:,} documents and {sum(counts.values()) - documents:,} other rows"
