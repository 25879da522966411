"""Sources: their health, adding one with a preview, and correcting the rule that reads its list."""

from collections import Counter

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from opinion.extraction.deriving import rule_from_ticks
from opinion.extraction.lists import read_candidates
from opinion.model import OpinionError
from opinion.sources.health import source_health
from opinion.sources.kinds import topic_addresses
from opinion.sources.preview import Preview, preview, try_source
from opinion.store.rules import correct_rule, find_rule
from opinion.store.topic_edits import add_sources, remove_source
from opinion.topics.source import Source
from opinion.web.forms import done, shown_again_on_error, typed_url
from opinion.web.language import _
from opinion.web.visit import visit

blueprint = Blueprint("sources", __name__, url_prefix="/sources")

STATES = ("broken", "quiet", "healthy", "new", "off")  # What needs attention comes first.
MOST_CANDIDATES = 150


@blueprint.get("")
def page() -> ResponseReturnValue:
    everything = sorted(source_health(visit.store, visit.topic, visit.now), key=lambda row: STATES.index(row.state))
    shown = [row for row in everything if request.args.get("state") in (None, row.state)]
    return render_template("sources.html", sources=shown, counts=Counter(row.state for row in everything))


@blueprint.post("/preview")
@shown_again_on_error(page)
def look() -> ResponseReturnValue:
    return _show(_fetch())


@blueprint.post("/rule")
@shown_again_on_error(look)
def correct() -> ResponseReturnValue:
    found = _fetch()
    if found.page is None or not (ticked := request.form.getlist("record")):
        raise OpinionError(_("Tick at least one record."))
    correct_rule(visit.store, found.page, rule_from_ticks([found.page], ticked))
    return _show(_fetch(), corrected=True)


@blueprint.post("/save")
@shown_again_on_error(look)
def save() -> ResponseReturnValue:
    if (source := _saved()) is None:
        found = _fetch()
        if found.error:
            raise OpinionError(found.error)
        source = found.source.model_copy(update={"name": request.form.get("name", "").strip() or found.source.name})
        _refuse_repeats(source)
    options = {option: option in request.form for option in ("urgent", "on_topic")}
    add_sources(visit.store, visit.topic_name, visit.config, [source.model_copy(update=options)])
    return done(_("Saved {name}.", name=source.name), ".page")


@blueprint.post("/switch")
def switch() -> ResponseReturnValue:
    source = _saved() or abort(400)
    switched = source.model_copy(update={"enabled": request.form["enabled"] == "yes"})
    add_sources(visit.store, visit.topic_name, visit.config, [switched])
    return done(_("Saved {name}.", name=source.name), ".page")


@blueprint.post("/remove")
def remove() -> ResponseReturnValue:
    source = _saved() or abort(400)
    remove_source(visit.store, visit.topic_name, visit.config, source.name)
    return done(_("Removed {name}.", name=source.name), ".page")


def _saved() -> Source | None:
    """The source that the form is about, unless it is a new one."""
    if not (name := request.form.get("source")):
        return None
    return next((source for source in visit.topic.sources if source.name == name), None) or abort(404)


def _fetch() -> Preview:
    """Private addresses are refused, as in the crawl, unless the operator gave them as sources."""
    allowed = topic_addresses(visit.topic, visit.config)
    if source := _saved():
        return try_source(source, visit.topic, visit.store, visit.config, lambda: visit.now, allowed)
    return preview(typed_url("url"), visit.topic, visit.store, visit.config, lambda: visit.now, allowed)


def _show(found: Preview, corrected: bool = False) -> str:
    listed = {record.url for record in found.records}
    others = [record for record in read_candidates(found.page) if record.url not in listed] if found.page else []
    return render_template(
        "preview.html",
        found=found,
        saved=_saved(),
        corrected=corrected,
        others=others[:MOST_CANDIDATES],
        rule=find_rule(visit.store, found.page.url) if found.page else None,
    )


def _refuse_repeats(new: Source) -> None:
    for source in visit.topic.sources:
        if source.url == new.url:
            raise OpinionError(_("This address is already followed, as {name}.", name=source.name))
        if source.name == new.name:
            raise OpinionError(_("Another source is called {name}. Choose a different name.", name=source.name))
