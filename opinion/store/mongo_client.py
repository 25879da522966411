"""Connecting to MongoDB, and its errors in words that name the remedy and never the password."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from opinion.model import OpinionError, Outage
from opinion.store.base import Row

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "DSA is deprecated")  # PyMongo's own import, which users cannot mend.
    from pymongo import MongoClient, errors
    from pymongo.database import Database

# A write is confirmed once it is in the journal, because the frontier then forgets the URL. The URI can overrule these.
_DEFAULTS: dict[str, Any] = {"serverSelectionTimeoutMS": 4000, "connectTimeoutMS": 10_000, "journal": True}
_UNAUTHORISED = (13, 18)


def without_secrets(uri: str) -> str:
    return re.sub(r"(^|(?<=://))(?!\w[\w+]*://).*@", "", uri).partition("?")[0]


def connect(uri: str) -> Database[Row]:
    options = {name: value for name, value in _DEFAULTS.items() if f"{name.lower()}=" not in uri.lower()}
    malformed = OpinionError(
        "MONGO_URI is not a usable MongoDB address. Write it as mongodb://USER:PASSWORD@HOST:27017/opinion, "
        "with any of : / ? # [ ] @ % in the password percent-encoded."
    )
    if not uri.startswith(("mongodb://", "mongodb+srv://")):
        raise malformed
    try:
        return MongoClient[Row](uri, appname="opinion", **options).get_default_database("opinion")
    except (errors.ConfigurationError, errors.InvalidName, ValueError):
        raise malformed from None  # The driver's message may quote part of the password.


@contextmanager
def plain_errors(location: str) -> Iterator[None]:
    try:
        yield
    except errors.ConnectionFailure as error:
        cause = re.split(r" \(configured timeouts|, Timeout:", str(error))[0]
        raise Outage(f"MongoDB at {location} cannot be reached ({cause}). Start it, or correct MONGO_URI.") from error
    except errors.DocumentTooLarge as error:
        raise OpinionError(f"MongoDB at {location} cannot hold a row of over 16 MB. Store less in it.") from error
    except errors.OperationFailure as error:
        details = error.details or {}
        first = (details.get("writeErrors") or details.get("writeConcernErrors") or [details])[0]
        problem = f"MongoDB at {location} refused a request ({first.get('errmsg', error)})."
        if error.code in _UNAUTHORISED:
            raise OpinionError(f"{problem} Check the user, password and authSource in MONGO_URI.") from error
        raise Outage(f"{problem} Check its free disk space and its log.") from error
    except errors.ConfigurationError as error:
        raise OpinionError(f"MongoDB at {location} cannot be used ({error}). Check MONGO_URI.") from error
