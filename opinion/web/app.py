"""The Flask application: its routes, what its templates can call, and how it reports faults."""

import mimetypes
import secrets
from collections.abc import Callable
from datetime import timedelta
from importlib import import_module
from typing import Any

from flask import Flask, g, make_response, render_template, request, session
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from opinion.config import Config
from opinion.frontier.base import Frontier
from opinion.model import Clock, OpinionError, Outage
from opinion.store.base import Store
from opinion.web import guards, limits, templating
from opinion.web.exposure import Exposure
from opinion.web.language import _, remember_language
from opinion.web.visit import Visit, visit

SESSION_LIFETIME = timedelta(days=30)
# On Windows the registry may name other types, and browsers would then refuse the files.
STATIC_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
TOPIC_PAGES = (
    "today",
    "stories",
    "events",
    "documents",
    "sources",
    "topic",
    "crawl",
    "subscriptions",
    "reports",
    "feeds",
)


def create_app(
    config: Config, store: Store, frontier: Callable[[], Frontier], exposure: Exposure, clock: Clock
) -> Flask:
    for suffix, media_type in STATIC_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = Flask("opinion.web")
    app.secret_key = _secret_key(config)
    app.config.update(
        PERMANENT_SESSION_LIFETIME=SESSION_LIFETIME,
        SEND_FILE_MAX_AGE_DEFAULT=600,
        SESSION_COOKIE_NAME=f"opinion_{store.identity[:8]}",  # Browsers share cookies between the ports of a host.
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
    )
    app.session_interface = guards.Sessions()
    templating.install(app)

    @app.before_request
    def begin() -> None:
        g.visit = Visit(config, store, frontier, exposure, clock())
        limits.limit_request()
        guards.guard()
        if request.blueprint != guards.OPEN_BLUEPRINT:
            limits.limit_fields()
        remember_language()
        if visit.account and request.blueprint == "today" and session.get("topic") != visit.topic_name:
            session["topic"] = visit.topic_name

    app.after_request(guards.add_security_headers)
    app.url_defaults(_keep_topic)
    app.register_error_handler(HTTPException, _refusal)
    app.register_error_handler(OpinionError, _fault)
    for name in (guards.OPEN_BLUEPRINT, *(() if exposure.public_only else ("login", "api", *TOPIC_PAGES))):
        app.register_blueprint(import_module(f"opinion.web.{name}").blueprint)
    return app


def _secret_key(config: Config) -> str:
    """It signs sessions. It stays out of the store, so that no backup can forge a login."""
    if given := config.get("OPINION_SECRET_KEY"):
        return given
    file = config.writable_home() / "website.key"
    file.touch(mode=0o600)
    if not file.read_bytes():
        file.write_text(secrets.token_urlsafe(32), "ascii")
    return file.read_text("ascii")


def _keep_topic(endpoint: str, values: dict[str, Any]) -> None:
    """Every link names its topic, so that it can be passed on, and two tabs can show two topics."""
    if endpoint.partition(".")[0] in TOPIC_PAGES and "topic" not in values:
        values["topic"] = visit.topic_name


def _fault(error: OpinionError) -> ResponseReturnValue:
    return _error_page(503 if isinstance(error, Outage) else 400, str(error))


def _refusal(error: HTTPException) -> ResponseReturnValue:
    plain = {
        404: _("There is nothing at this address. It may have been removed, or have expired."),
        413: limits.too_large(),
        500: _("This is a fault in opinion. The server's log has the details."),
    }
    status, is_stock = error.code or 500, error.description == type(error).description
    response = make_response(
        _error_page(status, plain[status] if is_stock and status in plain else str(error.description))
    )
    response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    return response


def _error_page(status: int, message: str) -> ResponseReturnValue:
    if request.path.startswith("/api/"):
        return {"error": message}, status
    heading = {403: _("Not allowed"), 404: _("Not found"), 503: _("Not available just now")}.get(status)
    return render_template("error.html", heading=heading or _("That did not work"), message=message, bare=True), status
