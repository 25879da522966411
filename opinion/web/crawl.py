"""The crawl: its five queues, its harvest, and why a URL is missing."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from opinion.frontier.explain import Explanation, explain
from opinion.store.verdicts import harvest_curve, recent_errors
from opinion.web.charts import line_chart
from opinion.web.forms import done, typed_url
from opinion.web.language import _
from opinion.web.visit import visit

blueprint = Blueprint("crawl", __name__, url_prefix="/crawl")


@blueprint.get("")
def page() -> ResponseReturnValue:
    curve = harvest_curve(visit.store, visit.topic_name)
    return render_template(
        "crawl.html",
        queues=visit.frontier().counts(visit.topic_name),
        harvest=curve[-1] if curve else None,
        chart=line_chart("stored", curve) if curve else None,
        errors=recent_errors(visit.store, visit.topic_name, 10),
        explanation=explain_url() if request.args.get("url") else None,
    )


@blueprint.post("/retry")
def retry() -> ResponseReturnValue:
    count = visit.frontier().retry(visit.topic_name)
    return done(_("{n} URL is waiting again.|{n} URLs are waiting again.", n=count), ".page")


def explain_url() -> Explanation:
    return explain(visit.frontier(), visit.store, visit.topic_name, typed_url("url"))
