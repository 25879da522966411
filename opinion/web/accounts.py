"""Logins, their roles and their API tokens."""

import hashlib
import re
import secrets
from dataclasses import dataclass
from enum import StrEnum

from werkzeug.security import check_password_hash, generate_password_hash

from opinion.model import OpinionError
from opinion.store.base import Row, Store
from opinion.store.schema.accounts import ACCOUNTS

SHORTEST_PASSWORD = 10
_NAME = re.compile(r"\w[\w.@-]{0,63}")


class Role(StrEnum):
    """Each may do all that the ones before it may."""

    READER = "reader"
    EDITOR = "editor"
    ADMIN = "admin"


@dataclass(frozen=True)
class Account:
    name: str
    role: Role
    stamp: str = ""

    def may(self, role: str) -> bool:
        order = list(Role)
        return order.index(self.role) >= order.index(Role(role))


def any_account(store: Store) -> bool:
    return store.count(ACCOUNTS, at_most=1) > 0


def list_accounts(store: Store) -> list[Account]:
    return [_account(row) for row in store.find(ACCOUNTS, order=["key"])]


def find_account(store: Store, name: str, stamp: str) -> Account | None:
    """The account behind a session or a feed key, unless its password has changed since."""
    row = store.get(ACCOUNTS, name)
    return _account(row) if row and row["stamp"] == stamp else None


def check_password(store: Store, name: str, password: str) -> Account | None:
    row = store.get(ACCOUNTS, login_name(name))
    if row is None:
        generate_password_hash(password)  # Take as long as for a known name.
        return None
    return _account(row) if check_password_hash(row["password"], password) else None


def check_token(store: Store, token: str) -> Account | None:
    row = next(store.find(ACCOUNTS, {"token": _digest(token)}, limit=1), None)
    return _account(row) if row else None


def add_account(store: Store, name: str, password: str, role: Role | None = None) -> Account:
    """Without a role, the first login is an administrator and later ones are readers."""
    if not _NAME.fullmatch(key := login_name(name)):
        raise OpinionError(f"{name!r} cannot be a login name. Use up to 64 letters, digits and . _ - @")
    role = role or (Role.READER if any_account(store) else Role.ADMIN)
    row = {"key": key, "role": role.value, **_password_fields(password)}
    if not store.add(ACCOUNTS, [row]):
        raise OpinionError(f"There is already a login called {key}. Choose another name.")
    return _account(row)


def set_password(store: Store, name: str, password: str) -> Account:
    """This also ends the account's sessions, and revokes its feed addresses and API token."""
    return _change(store, name, _password_fields(password))


def set_role(store: Store, name: str, role: Role) -> None:
    if role is not Role.ADMIN:
        _keep_an_administrator(store, name)
    _change(store, name, {"role": role.value})


def new_token(store: Store, name: str) -> str:
    """Replace the account's API token. Only its hash is kept, so it can be shown just once."""
    token = secrets.token_urlsafe(32)
    _change(store, name, {"token": _digest(token)})
    return token


def remove_account(store: Store, name: str) -> None:
    if store.count(ACCOUNTS) > 1:
        _keep_an_administrator(store, name)
    store.delete(ACCOUNTS, {"key": _row(store, name)["key"]})


def login_name(typed: str) -> str:
    return typed.strip().casefold()


def _keep_an_administrator(store: Store, leaving: str) -> None:
    if [row["key"] for row in store.find(ACCOUNTS, {"role": Role.ADMIN.value})] == [login_name(leaving)]:
        raise OpinionError(f"{leaving} is the only administrator. Make someone else an administrator first.")


def _password_fields(password: str) -> Row:
    if len(password) < SHORTEST_PASSWORD:
        raise OpinionError(f"That password is too short. Use at least {SHORTEST_PASSWORD} characters.")
    return {"password": generate_password_hash(password), "stamp": secrets.token_hex(8), "token": None}


def _change(store: Store, name: str, fields: Row) -> Account:
    row = _row(store, name)
    store.update(ACCOUNTS, {row["key"]: fields})
    return _account(row | fields)


def _row(store: Store, name: str) -> Row:
    if row := store.get(ACCOUNTS, login_name(name)):
        return row
    raise OpinionError(f"There is no login called {name}. `opinion user list` shows them all.")


def _account(row: Row) -> Account:
    return Account(row["key"], Role(row["role"]), row["stamp"])


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
