"""An Atom feed for each topic and each search."""

import re

from flask import Blueprint, Response, render_template, request, url_for

from opinion.store.base import moment
from opinion.web.stories import asked, find_stories
from opinion.web.visit import visit

blueprint = Blueprint("feeds", __name__)

ENTRIES = 50
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@blueprint.get("/feed.atom")
def stories() -> Response:
    rows = find_stories(ENTRIES).rows
    feed = render_template(
        "feed.xml",
        rows=rows,
        query=asked().get("q"),
        home=(visit.config.get("OPINION_PUBLIC_URL") or request.host_url).rstrip("/"),
        page=url_for("stories.search", **asked()),
        updated=max((row["first_seen"] for row in rows), default=0),
        iso=lambda seconds: moment(seconds).isoformat(timespec="seconds"),
    )
    response = Response(_NOT_XML.sub("", feed), mimetype="application/atom+xml")
    response.add_etag()
    response.make_conditional(request)
    return response
