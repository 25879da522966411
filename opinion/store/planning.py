"""Which index serves a query. Both back ends are told, so a query that is quick on one is quick on the other."""

from collections.abc import Sequence

from opinion.store.base import In, Not, Range, Table, Where

KEY = ("key",)


def best_index(table: Table, where: Where, order: Sequence[str] = ()) -> tuple[str, ...] | None:
    """A `Range()` with no bounds on the order's field asks for the index in that order, however broad it is."""
    fixed = {name for name, wanted in where.items() if not isinstance(wanted, Range | Not)}
    ranged = {name for name, wanted in where.items() if isinstance(wanted, Range)}
    first_order = next((name for name in (field.lstrip("-") for field in order) if name not in fixed), None)
    if "key" in fixed or ("key" in ranged and first_order == "key"):
        return KEY

    # The first index starts with the table's broadest column, such as the topic. One that starts with another
    # column and has a value for it, such as a story's id, leads straight to a few rows.
    def merit(index: tuple[str, ...]) -> tuple[bool, bool, int, bool, bool, int]:
        depth = next((place for place, name in enumerate(index) if name not in fixed), len(index))
        following = index[depth] if depth < len(index) else ""
        is_lookup = depth > 0 and index[0] != table.indexes[0][0] and isinstance(where[index[0]], str | In)
        checked = sum(name in where for name in index)
        is_demanded = following == first_order and where.get(following) == Range()
        return is_lookup, is_demanded, depth, following in ranged, following == first_order, checked

    best = max((*table.indexes, KEY), key=merit)
    return best if any(merit(best)[:5]) else None
