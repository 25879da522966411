"""Logging in and out, one's own account, and the administrator's list of logins."""

import re
from collections import defaultdict
from datetime import datetime, timedelta
from threading import Lock

from flask import Blueprint, abort, current_app, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from opinion.model import OpinionError
from opinion.web import accounts
from opinion.web.accounts import Account, Role
from opinion.web.forms import choice, done, shown_again_on_error
from opinion.web.guards import needs
from opinion.web.language import _
from opinion.web.visit import visit

blueprint = Blueprint("login", __name__)

MOST_ATTEMPTS = 10
ATTEMPT_WINDOW = timedelta(minutes=15)
_OWN_PATH = re.compile(r"/(?![/\\])[^\x00-\x20]*")


class Attempts:
    """Recent wrong passwords for each name and client address."""

    def __init__(self) -> None:
        self._times: defaultdict[tuple[str, str | None], list[datetime]] = defaultdict(list)
        self._lock = Lock()

    def allow(self, who: tuple[str, str | None], now: datetime) -> bool:
        with self._lock:
            for old in [key for key, times in self._times.items() if times[-1] < now - ATTEMPT_WINDOW]:
                del self._times[old]
            if allowed := len(self._times[who]) < MOST_ATTEMPTS:
                self._times[who].append(now)
            return allowed

    def forget(self, who: tuple[str, str | None]) -> None:
        with self._lock:
            self._times.pop(who, None)


@blueprint.get("/login")
@needs(None)
def form() -> ResponseReturnValue:
    return render_template("login.html")


@blueprint.post("/login")
@needs(None)
@shown_again_on_error(form)
def log_in() -> ResponseReturnValue:
    _start_session(_verify(request.form.get("name", ""), request.form.get("password", "")))
    back = request.args.get("next", "")
    return redirect(back if _OWN_PATH.fullmatch(back) else url_for("today.page"), 303)


@blueprint.post("/logout")
@needs(None)
def log_out() -> ResponseReturnValue:
    session.pop("login", None)
    return redirect(url_for(".form"), 303)


@blueprint.get("/account")
def account(token: str | None = None) -> ResponseReturnValue:
    everyone = accounts.list_accounts(visit.store) if _me().may(Role.ADMIN) else []
    return render_template("account.html", everyone=everyone, roles=list(Role), token=token)


@blueprint.post("/account/password")
@needs(Role.READER)
@shown_again_on_error(account)
def change_password() -> ResponseReturnValue:
    _verify(_me().name, request.form["current"])
    _start_session(accounts.set_password(visit.store, _me().name, request.form["password"]))
    return done(_("Your password is changed."), ".account")


@blueprint.post("/account/token")
@needs(Role.READER)
def renew_token() -> ResponseReturnValue:
    return account(accounts.new_token(visit.store, _me().name))


@blueprint.post("/logins")
@needs(Role.ADMIN)
@shown_again_on_error(account)
def add() -> ResponseReturnValue:
    first = not _me().name
    role = Role.ADMIN if first else Role(choice("role", list(Role)))
    added = accounts.add_account(visit.store, request.form["name"], request.form["password"], role)
    if first:
        _start_session(added)
    return done(_("Added {name}.", name=added.name), ".account")


@blueprint.post("/logins/change")
@needs(Role.ADMIN)
@shown_again_on_error(account)
def change() -> ResponseReturnValue:
    name = request.form["login"]
    if "remove" in request.form:
        accounts.remove_account(visit.store, name)
        return done(_("Removed {name}.", name=name), ".account")
    accounts.set_role(visit.store, name, Role(choice("new_role", list(Role))))
    if password := request.form.get("password"):
        accounts.set_password(visit.store, name, password)
    return done(_("Saved."), ".account")


def _verify(name: str, password: str) -> Account:
    attempts: Attempts = current_app.extensions.setdefault("login_attempts", Attempts())
    who = (accounts.login_name(name)[:100], request.remote_addr)
    if not attempts.allow(who, visit.now):
        abort(429, _("Too many wrong passwords. Try again in 15 minutes."))
    if not (known := accounts.check_password(visit.store, name, password)):
        raise OpinionError(_("The name or password is wrong."))
    attempts.forget(who)
    return known


def _start_session(known: Account) -> None:
    session.pop("form_token", None)
    session["login"] = [known.name, known.stamp]
    session.permanent = True


def _me() -> Account:
    return visit.account or abort(403)
