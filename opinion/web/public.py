"""The routes that outsiders call. They need no login, since a token or a signature vouches for each request."""

from flask import Blueprint, Response, abort, render_template, request

from opinion.delivery import subscribers, wechat
from opinion.delivery.subscription import Subscription
from opinion.web.language import _
from opinion.web.visit import visit

blueprint = Blueprint("public", __name__)


@blueprint.route("/wechat", methods=["GET", "POST"])
def wechat_callback() -> Response:
    answer = wechat.answer(visit.store, visit.config, request.method, request.args, request.get_data(), visit.now)
    return Response(answer.body, answer.status, content_type=answer.content_type)


@blueprint.get("/<any(confirm, unsubscribe):action>/<token>")
def ask(action: str, token: str) -> str:
    """Mail scanners open every link, so looking changes nothing."""
    return _page(action, subscribers.subscription_by_token(visit.store, token))


@blueprint.post("/confirm/<token>")
def confirm(token: str) -> str:
    return _page("confirmed", subscribers.confirm(visit.store, token, visit.now))


@blueprint.post("/unsubscribe/<token>")
def unsubscribe(token: str) -> str:
    """A mail program's one-click button posts here too, with no cookie (RFC 8058)."""
    return _page("unsubscribed", subscribers.unsubscribe(visit.store, token))


def _page(step: str, subscription: Subscription | None) -> str:
    if subscription is None:
        abort(404, _("This link has expired, or its subscription was removed."))
    return render_template("consent.html", step=step, subscription=subscription)
