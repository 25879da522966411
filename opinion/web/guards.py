"""Who may ask for what. Every route needs a reader to look and an editor to change, unless it says otherwise."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar
from urllib.parse import urlsplit

from flask import Flask, Response, abort, current_app, redirect, request, session, url_for
from flask.sessions import SecureCookieSessionInterface
from itsdangerous import BadSignature, URLSafeSerializer
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from opinion.web import accounts
from opinion.web.accounts import Account, Role
from opinion.web.exposure import is_loopback
from opinion.web.language import _
from opinion.web.visit import visit

View = TypeVar("View", bound=Callable[..., object])

OWNER = Account("", Role.ADMIN)  # Whoever sits at this machine, while there are no logins.
SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP", "Via")
SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # A news site does not learn what is being searched for.
}
OPEN_BLUEPRINT = "public"  # Its routes check their own tokens and signatures.
PROGRAM_BLUEPRINTS = ("api", "feeds")


@dataclass(frozen=True)
class needs:
    """Set the role that a route needs; None for no login at all."""

    role: Role | None

    def __call__(self, view: View) -> View:
        view.__dict__["role"] = self.role
        return view


class Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        """Behind an https proxy the cookie is for https alone, while loopback and the intranet still work."""
        public = urlsplit(visit.config.get("OPINION_PUBLIC_URL") or "")
        return (
            request.headers.get("X-Forwarded-Proto", public.scheme if public.netloc == request.host else "") == "https"
        )


def guard() -> None:
    if not visit.exposure.answers_to(request.host):
        abort(400, _("This website does not answer to that host name. Add it to OPINION_ALLOWED_HOSTS."))
    if request.blueprint == OPEN_BLUEPRINT or request.endpoint in (None, "static"):
        return
    changing = request.method not in SAFE_METHODS
    if changing:
        _refuse_cross_site_requests()
    visit.account = _identify()
    view = current_app.view_functions[str(request.endpoint)]
    role = getattr(view, "role", Role.EDITOR if changing else Role.READER)
    if role is None:
        return
    if visit.account is None:
        _ask_for_login()
    elif not visit.account.may(role):
        abort(403, _("Your role does not allow this. Ask an administrator."))


def add_security_headers(response: Response) -> Response:
    response.headers.update(SECURITY_HEADERS)
    response.headers.setdefault("Cache-Control", "private, no-cache")
    return response


def form_token() -> str:
    return str(session.setdefault("form_token", secrets.token_urlsafe(24)))


def feed_key() -> str | None:
    """Feed readers cannot log in, so a feed's address carries a key that opens feeds and nothing else."""
    account = visit.account
    return _feed_keys().dumps([account.name, account.stamp]) if account and account.name else None


def _identify() -> Account | None:
    if not accounts.any_account(visit.store):
        # A proxy on this machine makes the whole network look like loopback.
        proxied = any(header in request.headers for header in PROXY_HEADERS)
        if visit.exposure.on_loopback and is_loopback(request.host) and not proxied:
            return OWNER
        abort(403, _("From other machines this website needs a login. Add one with: opinion user add NAME"))
    if request.blueprint in PROGRAM_BLUEPRINTS and request.authorization and request.authorization.token:
        return accounts.check_token(visit.store, request.authorization.token)
    if request.blueprint == "feeds" and "key" in request.args:
        try:
            return accounts.find_account(visit.store, *_feed_keys().loads(request.args["key"]))
        except BadSignature:
            return None
    return accounts.find_account(visit.store, *session["login"]) if "login" in session else None


def _refuse_cross_site_requests() -> None:
    if not _from_own_page():
        abort(403, _("This request came from another website, so it was refused."))
    if request.blueprint == "api":
        if not request.is_json:  # No form can send JSON, and a script elsewhere may not.
            abort(415, _("Send the body as application/json."))
    elif not secrets.compare_digest(request.form.get("form_token", "").encode(), form_token().encode()):
        abort(403, _("This form has expired. Go back, reload the page and try again."))


def _from_own_page() -> bool:
    if relation := request.headers.get("Sec-Fetch-Site"):
        return relation in ("same-origin", "none")
    if request.origin is None:
        return True
    own = (request.host, urlsplit(visit.config.get("OPINION_PUBLIC_URL") or "").netloc)
    return request.origin.partition("://")[2] in filter(None, own)


def _ask_for_login() -> None:
    if request.blueprint in PROGRAM_BLUEPRINTS:
        raise Unauthorized(_("This needs a valid API token or feed key."), www_authenticate=WWWAuthenticate("bearer"))
    back = request.full_path.rstrip("?") if request.method == "GET" else None
    abort(redirect(url_for("login.form", next=back)))


def _feed_keys() -> URLSafeSerializer:
    return URLSafeSerializer(str(current_app.secret_key), salt="feed")
