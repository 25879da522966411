"""Subscriptions. A reader can ask for mail, which its owner must confirm; editors manage them all."""

from typing import Any

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from opinion.delivery import dispatch, subscribers
from opinion.delivery.outbox import recent_messages
from opinion.delivery.subscription import CHOICES, parse_subscription, robot_variables
from opinion.model import OpinionError
from opinion.web.accounts import Role
from opinion.web.forms import done, shown_again_on_error
from opinion.web.guards import needs
from opinion.web.language import _
from opinion.web.templating import may
from opinion.web.visit import visit

blueprint = Blueprint("subscriptions", __name__, url_prefix="/subscriptions")


@blueprint.get("")
def page() -> ResponseReturnValue:
    editor = may(Role.EDITOR)
    return render_template(
        "subscriptions.html",
        subscriptions=subscribers.list_subscriptions(visit.store) if editor else [],
        robots={name: name for name in robot_variables(visit.config)} if editor else {},
    )


@blueprint.post("")
@needs(Role.READER)
@shown_again_on_error(page)
def add() -> ResponseReturnValue:
    asked = parse_subscription(_fields())
    if asked.channel != "mail" and not may(Role.EDITOR):
        abort(403, _("Your role does not allow this. Ask an administrator."))
    made = subscribers.subscribe(visit.store, visit.config, asked, visit.now)
    if made.confirmed:
        return done(_("Subscribed."), ".page")
    dispatch.deliver(visit.store, visit.config, visit.now)  # No worker may be running to send the confirmation.
    if trouble := subscribers.get_subscription(visit.store, made.key).error:
        raise OpinionError(_("It is saved, but its confirmation could not be sent yet. {cause}", cause=trouble))
    return done(_("Nearly there: open the link in the mail to {address}.", address=made.address), ".page")


@blueprint.get("/<key>")
@needs(Role.EDITOR)
def one(key: str) -> ResponseReturnValue:
    subscription, previewed = subscribers.get_subscription(visit.store, key), "preview" in request.args
    return render_template(
        "subscription.html",
        subscription=subscription,
        messages=recent_messages(visit.store, key, limit=10),
        digest=dispatch.preview_digest(visit.store, visit.config, subscription, visit.now) if previewed else None,
    )


@blueprint.post("/<key>")
@shown_again_on_error(one)
def change(key: str) -> ResponseReturnValue:
    subscribers.change_subscription(visit.store, visit.config, key, _fields(), visit.now)
    return done(_("Saved."), ".one", key=key)


@blueprint.post("/<key>/test")
@shown_again_on_error(one)
def test(key: str) -> ResponseReturnValue:
    dispatch.send_test(visit.store, visit.config, key, visit.now)
    return done(_("The test message was sent."), ".page")


@blueprint.post("/<key>/remove")
def remove(key: str) -> ResponseReturnValue:
    subscribers.remove_subscription(visit.store, key)
    return done(_("The subscription is removed."), ".page")


def _fields() -> dict[str, Any]:
    """An unticked box sends nothing, which here means "off" and not "as before"."""
    fields: dict[str, Any] = {name: request.form[name] for name in CHOICES if name in request.form}
    ticked = {name: request.form.getlist(name) for name in ("topics", "sections", "watchlist")}
    return fields | ticked | {"alerts": "alerts" in request.form}
