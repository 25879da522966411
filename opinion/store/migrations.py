"""The version of the stored format, and the steps that lead to it.

New tables, columns, tags and indexes need no step: a back end adds them when the table is first used.
"""

import os
from collections.abc import Callable

from opinion.model import OpinionError
from opinion.store.base import Store, Table

META = Table("meta", columns=("format",))

# This list only grows. A step may run twice, or in two processes at once, so it must be safe to repeat.
MIGRATIONS: list[Callable[[Store], None]] = []


def current_format() -> int:
    return 1 + len(MIGRATIONS)


def refuse_newer(version: int, what: str) -> None:
    if version > current_format():
        raise OpinionError(
            f"{what} has format {version}, and this release reads up to format {current_format()}. Upgrade opinion."
        )


def migrate(store: Store) -> str:
    """Create the store or bring it up to date, and return its identity."""
    while (about := store.get(META, "store")) is None:
        store.add(META, [{"key": "store", "identity": os.urandom(16).hex(), "format": current_format()}])
    refuse_newer(about["format"], f"The store at {store.location}")
    for version in range(about["format"], current_format()):
        MIGRATIONS[version - 1](store)
        store.update(META, {"store": {"format": version + 1}}, expect={"format": version})
    return str(about["identity"])
