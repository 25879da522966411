"""How a table lies in SQLite.

NAME holds each row as JSON, with its columns repeated beside it for the indexes. "NAME.FIELD" holds one bulky field,
or the elements of one list of tags, under the row's `_id`.
"""

from sqlite3 import Connection

from opinion.store.base import Table


def side_table(table: Table, field: str) -> str:
    return f'"{table.name}.{field}"'


def index_name(table: Table, index: tuple[str, ...]) -> str:
    return f'"{table.name}({",".join(index)})"'


def quoted(names: tuple[str, ...]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def is_laid_out(db: Connection, table: Table) -> bool:
    existing = {f'"{name}"' for (name,) in db.execute("SELECT name FROM sqlite_master")}
    wanted = {side_table(table, field) for field in table.tags + table.bulky}
    wanted |= {index_name(table, index) for index in (("key",), *table.all_indexes)}
    return wanted <= existing and set(table.columns) <= _columns(db, table)


def lay_out(db: Connection, table: Table) -> None:
    """Add whatever the declaration has and the file lacks, filled from the rows that are there."""
    name = f'"{table.name}"'
    db.execute(f"CREATE TABLE IF NOT EXISTS {name} (_id INTEGER PRIMARY KEY, key TEXT NOT NULL, _row TEXT NOT NULL)")
    db.execute(f"CREATE UNIQUE INDEX IF NOT EXISTS {index_name(table, ('key',))} ON {name} (key)")
    for column in sorted(set(table.columns) - _columns(db, table)):
        db.execute(f'ALTER TABLE {name} ADD COLUMN "{column}"')
        db.execute(f"""UPDATE {name} SET "{column}" = json_extract(_row, '$.{column}')""")
    for index in table.all_indexes:
        db.execute(f"CREATE INDEX IF NOT EXISTS {index_name(table, index)} ON {name} ({quoted(index)})")
    for field in table.bulky:
        side = side_table(table, field)
        db.execute(f"CREATE TABLE IF NOT EXISTS {side} (_id INTEGER PRIMARY KEY, value)")
        _on_change(db, table, field, "DELETE", f"DELETE FROM {side} WHERE _id = old._id")
    for field in table.tags:
        _lay_out_tags(db, table, field)


def _lay_out_tags(db: Connection, table: Table, field: str) -> None:
    side, path = side_table(table, field), f"'$.{field}'"
    db.execute(f"CREATE TABLE IF NOT EXISTS {side} (value, _id INTEGER, PRIMARY KEY (value, _id)) WITHOUT ROWID")
    insert = f"INSERT OR IGNORE INTO {side} SELECT DISTINCT value, new._id FROM"
    add = f"{insert} json_each(new._row, {path})"
    remove = f"DELETE FROM {side} WHERE _id = old._id AND value IN (SELECT value FROM json_each(old._row, {path}))"
    changed = f"WHEN json_extract(old._row, {path}) IS NOT json_extract(new._row, {path})"
    db.execute(f'{insert} "{table.name}" AS new, json_each(new._row, {path})')
    _on_change(db, table, field, "INSERT", add)
    _on_change(db, table, field, "UPDATE", f"{remove}; {add}", changed)
    _on_change(db, table, field, "DELETE", remove)


def _on_change(db: Connection, table: Table, field: str, change: str, action: str, when: str = "") -> None:
    trigger = f'"{table.name}.{field} {change.lower()}"'
    db.execute(f'CREATE TRIGGER IF NOT EXISTS {trigger} AFTER {change} ON "{table.name}" {when} BEGIN {action}; END')


def _columns(db: Connection, table: Table) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", [table.name])}
