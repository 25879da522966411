"""Conditions and orders as SQL."""

from collections.abc import Sequence
from sqlite3 import Connection

import orjson

from opinion.store.base import In, Not, Range, Table, Where
from opinion.store.planning import beats_tags, best_index
from opinion.store.sqlite_layout import index_name, side_table

FEW_TAGGED = 5000  # Up to this many rows with a tag are fetched and sorted; past it, an index in order is quicker.


def column(table: Table, name: str) -> str:
    return f'main."{name}"' if name == "key" or name in table.columns else f"json_extract(main._row, '$.{name}')"


def order_by(table: Table, order: Sequence[str]) -> str:
    terms = [column(table, field.lstrip("-")) + (" DESC" if field.startswith("-") else "") for field in order]
    return f" ORDER BY {', '.join(terms)}" if terms else ""


def selection(db: Connection, table: Table, where: Where | None, order: Sequence[str] = ()) -> tuple[str, list[object]]:
    """The FROM and WHERE clauses, and their parameters."""
    where = where or {}
    index = best_index(table, where, order)
    source = f"INDEXED BY {index_name(table, index)}" if index else ""
    tests, parameters = ["TRUE"], []
    for name, wanted in where.items():
        if name not in table.tags:
            test, values = _test(column(table, name), wanted)
        else:
            test, values = _test("value", wanted.value if isinstance(wanted, Not) else wanted)
            tagged = f"SELECT _id FROM {side_table(table, name)} WHERE {test}"
            if isinstance(wanted, Not):
                test = f"NOT EXISTS ({tagged} AND _id = main._id)"
            elif not beats_tags(table, index, where) and (not index or _are_few(db, tagged, values)):
                test, source = f"main._id IN ({tagged})", "NOT INDEXED"
            else:
                test = f"EXISTS ({tagged} AND _id = main._id)"
        tests.append(test)
        parameters += values
    return f'FROM "{table.name}" AS main {source} WHERE {" AND ".join(tests)}', parameters


def tag_entries(table: Table, where: Where | None) -> tuple[str, list[object]] | None:
    """If the condition is just one tag, clauses that give an entry for each of its rows without reading those."""
    match list((where or {}).items()):
        case [(name, str(value))] if name in table.tags:
            return f"FROM {side_table(table, name)} WHERE value = ?", [value]
    return None


def _are_few(db: Connection, query: str, values: list[object]) -> bool:
    return db.execute(f"{query} LIMIT {FEW_TAGGED}, 1", values).fetchone() is None


def _test(value: str, wanted: object) -> tuple[str, list[object]]:
    match wanted:
        case In(values):
            test = f"{value} IN (SELECT value FROM json_each(?))"
            return f"({test} OR {value} IS NULL)" if None in values else test, [orjson.dumps(list(values)).decode()]
        case Range(low, high):
            bounds = {sign: bound for sign, bound in ((">=", low), ("<", high)) if bound is not None}
            return " AND ".join(f"{value} {sign} ?" for sign in bounds) or f"{value} IS NOT NULL", [*bounds.values()]
        case Not(other):
            return f"{value} IS NOT ?", [other]
        case _:
            return f"{value} IS ?", [wanted]
