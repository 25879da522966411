"""An event's page, and the analyst's corrections to it."""

from datetime import timedelta

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from opinion.analysis import editing
from opinion.analysis.alerts import event_alerts
from opinion.analysis.events import Event, event_stories, get_event, top_events
from opinion.model import OpinionError
from opinion.web.charts import bar_chart
from opinion.web.forms import done, shown_again_on_error
from opinion.web.language import _
from opinion.web.paging import Pager
from opinion.web.visit import visit

blueprint = Blueprint("events", __name__, url_prefix="/events/<key>")

NEARBY = timedelta(days=3)
FEWEST_DAYS, MOST_DAYS = 7, 45


@blueprint.get("")
def page(key: str) -> ResponseReturnValue:
    event = find_event(key)
    if event.id != key:
        return redirect(url_for(".page", key=event.id))
    pager = Pager(30)
    stories = event_stories(visit.store, key, limit=pager.limit, skip=pager.skip)
    until = min(visit.now, event.last_time + NEARBY)
    nearby = top_events(visit.store, event.topic, until - 2 * NEARBY, until, limit=30)
    volume = event.volume(MOST_DAYS, FEWEST_DAYS)
    return render_template(
        "event.html",
        event=event,
        stories=pager.cut(stories),
        pager=pager,
        alerts=event_alerts(visit.store, key),
        others={other.id: other.title for other in nearby if other.id != key},
        chart=bar_chart(list(volume), {"documents": list(volume.values())}),
    )


@blueprint.post("/merge")
@shown_again_on_error(page)
def merge(key: str) -> ResponseReturnValue:
    ids = [find_event(key).id, request.form["other"]]
    return done(
        _("The events are merged."), ".page", key=editing.merge_events(visit.store, visit.topic, ids, visit.now)
    )


@blueprint.post("/split")
@shown_again_on_error(page)
def split(key: str) -> ResponseReturnValue:
    event = find_event(key)
    if not (stories := request.form.getlist("story")):
        raise OpinionError(_("Tick the stories that belong to another event."))
    made = editing.split_event(visit.store, visit.topic, event.id, stories, visit.now)
    return done(_("Those stories are now an event of their own."), ".page", key=made)


@blueprint.post("/dismiss")
def dismiss(key: str) -> ResponseReturnValue:
    event = find_event(key)
    editing.dismiss_event(visit.store, event.id, dismissed=request.form["dismissed"] == "yes")
    return done(_("Saved."), ".page", key=event.id)


def find_event(key: str) -> Event:
    event = get_event(visit.store, key, visit.now) or abort(404)
    visit.topic_name = event.topic
    return event
