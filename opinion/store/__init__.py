"""Stored data: in MongoDB if MONGO_URI is set, else in SQLite in the home folder."""

import re
import sys

from opinion.config import Config
from opinion.store.base import Store


def open_store(config: Config) -> Store:
    if uri := config.get("MONGO_URI"):
        if not re.search(r"\+srv://|[?&;](?:tls|ssl)", uri, re.IGNORECASE):
            _do_without_pyopenssl()
        from opinion.store.mongo import MongoStore

        return MongoStore(uri)
    from opinion.store.sqlite import SqliteStore

    return SqliteStore(config.writable_home() / "store.sqlite")


def _do_without_pyopenssl() -> None:
    """PyMongo's optional TLS back end is half of its import time, and is there only because Scrapy needs PyOpenSSL."""
    sys.modules.setdefault("pymongo.pyopenssl_context", None)  # type: ignore[arg-type]
