"""What the routes that take a form have in common."""

from collections.abc import Callable, Collection
from datetime import date, datetime, time
from functools import wraps
from typing import Any

from flask import abort, flash, make_response, redirect, request, url_for
from flask.typing import ResponseReturnValue

from opinion.model import CHINA, OpinionError, Outage
from opinion.text.dates import parse_date
from opinion.urls import web_url
from opinion.web.language import _
from opinion.web.visit import visit

Route = Callable[..., ResponseReturnValue]


def done(message: str, endpoint: str, **values: Any) -> ResponseReturnValue:
    """Say what was done on the page that follows, which is safe to reload."""
    flash(message[:300], "done")  # It travels in a cookie.
    return redirect(url_for(endpoint, **values), 303)


def shown_again_on_error(page: Route) -> Callable[[Route], Route]:
    """On a fault that the user can mend, show the form's page with the cause, and with what was typed."""

    def decorate(action: Route) -> Route:
        @wraps(action)
        def attempt(**arguments: Any) -> ResponseReturnValue:
            try:
                return action(**arguments)
            except Outage:
                raise
            except OpinionError as error:
                flash(str(error), "error")
                return make_response(page(**arguments), 400)

        return attempt

    return decorate


def choice(name: str, allowed: Collection[str], default: str | None = None) -> str:
    """A field of the form or the address that must be one of a few values."""
    value = request.values.get(name) or default
    if value is None or value not in allowed:
        abort(400, _("{name} must be one of: {values}.", name=name, values=", ".join(allowed)))
    return value


def typed(name: str, otherwise: object = "") -> object:
    """What a field should show: what was typed into a form that is being shown again, else its saved value."""
    return request.form.get(name, otherwise)


def typed_url(name: str) -> str:
    """An address as people paste it: from the address bar it often comes without its scheme."""
    text = request.values.get(name, "").strip()
    if url := web_url(text if "://" in text else f"https://{text}"):
        return url
    raise OpinionError(_("{text} is not a web address. Give one such as https://example.org/news/", text=text[:100]))


def day_given(name: str) -> date | None:
    return moment.date() if (moment := moment_given(name)) else None


def moment_given(name: str) -> datetime | None:
    if not (text := request.values.get(name, "").strip()):
        return None
    if moment := parse_date(text, visit.now):
        return moment
    raise OpinionError(_("{text} is not a date. Write it as 2026-06-01.", text=text[:100]))


def midnight(day: date) -> datetime:
    return datetime.combine(day, time(), CHINA)
