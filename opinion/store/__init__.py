"""Stored data: in MongoDB if MONGO_URI is set, else in SQLite in the home folder."""

from opinion.config import Config
from opinion.store.base import Store


def open_store(config: Config) -> Store:
    if uri := config.get("MONGO_URI"):
        from opinion.store.mongo import MongoStore

        return MongoStore(uri)
    from opinion.store.sqlite import SqliteStore

    return SqliteStore(config.writable_home() / "store.sqlite")
