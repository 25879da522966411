"""Which index serves a query. Both back ends are told, so a query that is quick on one is quick on the other."""

from collections.abc import Sequence

from opinion.store.base import In, Not, Range, Table, Where

KEY = ("key",)
LOWEST = float("-inf")  # A range from here, on the field of the order, demands the index that is in that order.


def best_index(table: Table, where: Where, order: Sequence[str] = ()) -> tuple[str, ...] | None:
    fixed = {name for name, wanted in where.items() if not isinstance(wanted, Range | Not)}
    ranged = {name for name, wanted in where.items() if isinstance(wanted, Range)}
    first_order = next((name for name in (field.lstrip("-") for field in order) if name not in fixed), None)
    if "key" in fixed or ("key" in ranged and first_order == "key"):
        return KEY
    if table.counted and not order and where.keys() == set(table.counted):
        return table.counted

    def merit(index: tuple[str, ...]) -> tuple[bool, bool, int, bool, bool, int]:
        depth = next((place for place, name in enumerate(index) if name not in fixed), len(index))
        following = index[depth] if depth < len(index) else ""
        is_demanded = following == first_order and _is_demand(where.get(following))
        checked = sum(name in where for name in index)
        return (
            _is_lookup(table, index, where),
            is_demanded,
            depth,
            following in ranged,
            following == first_order,
            checked,
        )

    best = max((*table.indexes, KEY), key=merit)
    return best if any(merit(best)[:5]) else None


def beats_tags(table: Table, index: tuple[str, ...] | None, where: Where) -> bool:
    """Whether to go by this index even though the query also names a tag."""
    if index is None:
        return False
    return index == KEY or _is_lookup(table, index, where) or any(_is_demand(where.get(name)) for name in index)


def _is_lookup(table: Table, index: tuple[str, ...], where: Where) -> bool:
    """A table's first index starts with its broadest column, such as the topic. A value for another index's first
    column, such as a story's id, leads straight to a few rows."""
    return isinstance(where.get(index[0]), str | In) and index[0] != table.indexes[0][0]


def _is_demand(wanted: object) -> bool:
    return isinstance(wanted, Range) and wanted.low == LOWEST
