"""Stories by section, searched and filtered; and the same list as a spreadsheet."""

from contextlib import ExitStack
from datetime import timedelta
from functools import partial
from itertools import islice
from tempfile import TemporaryFile
from typing import Any

from flask import Blueprint, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from opinion.analysis.labels import GENRES, SENTIMENTS
from opinion.analysis.places import full_place_name
from opinion.delivery.exports import FORMATS, write_export
from opinion.model import OpinionError
from opinion.store import search as searching
from opinion.store.search import Filters, Results
from opinion.web.forms import choice, day_given, midnight, moment_given
from opinion.web.guards import feed_key
from opinion.web.language import _
from opinion.web.paging import Pager
from opinion.web.visit import visit

blueprint = Blueprint("stories", __name__)

MOST_EXPORTED = 20_000
_EXACT = ("section", "site", "source", "kind", "watched", "event")
_CHOSEN = {"sentiment": SENTIMENTS, "genre": GENRES}
_ARGUMENTS = ("q", *_EXACT, *_CHOSEN, "place", "since", "until", "before", "hidden", "order")


@blueprint.get("/search")
def search() -> ResponseReturnValue:
    pager = Pager()
    found = find_stories(pager.limit, pager.skip)
    return render_template(
        "stories.html",
        stories=pager.cut(found.rows),
        phrases=found.phrases,
        reached=None if pager.more else found.reached,
        pager=pager,
        asked=asked(),
        sentiments=SENTIMENTS,
        genres=GENRES,
        watchlist={entry.name: entry.name for entry in visit.topic.watchlist},
        feed_url=url_for("feeds.stories", **asked(), key=feed_key()),
    )


@blueprint.get("/export.<any(xlsx, csv, jsonl):suffix>")
def export(suffix: str) -> ResponseReturnValue:
    """Every matching document, reprints too. It is written whole first, so that no download is silently cut short."""
    matching = partial(searching.matching, visit.store, visit.topic_name, asked().get("q", ""), _filters())
    if next(islice(matching(), MOST_EXPORTED, None), None):  # Reading them is far quicker than writing them.
        refusal = _("Over {n:,} documents match. Narrow the dates, or use `opinion export`.", n=MOST_EXPORTED)
        raise OpinionError(refusal)
    with ExitStack() as on_failure:
        written = on_failure.enter_context(TemporaryFile())
        write_export(matching(), suffix, written)
        on_failure.pop_all()
    written.seek(0)
    name = f"{visit.topic_name}-{visit.now:%Y-%m-%d}.{suffix}"
    return send_file(written, FORMATS[suffix], as_attachment=True, download_name=name, max_age=0)


def find_stories(limit: int, skip: int = 0) -> Results:
    """The search that the address describes. Pages, exports, feeds and the API all read it the same way."""
    return searching.search(visit.store, visit.topic_name, asked().get("q", ""), _filters(), limit=limit, skip=skip)


def asked() -> dict[str, Any]:
    return {name: value for name in _ARGUMENTS if (value := request.args.get(name, "").strip())}


def _filters() -> Filters:
    given = asked()
    since, until, place = day_given("since"), day_given("until"), given.get("place")
    if since and until and since > until:
        raise OpinionError(_("The first day is after the last. Swap them."))
    ends = midnight(until) + timedelta(days=1) if until else None, moment_given("before")
    return Filters(
        since=midnight(since) if since else None,
        until=min(filter(None, ends), default=None),
        place=place and (full_place_name(place) or place),
        hidden=choice("hidden", ("0", "1"), "0") == "1",
        order=choice("order", ("time", "rank"), "time"),
        **{name: given.get(name) for name in _EXACT},
        **{name: choice(name, values) for name, values in _CHOSEN.items() if name in given},
    )
