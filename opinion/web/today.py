"""Today: the top events, alerts, trends and broken sources."""

from datetime import timedelta

from flask import Blueprint, render_template, request

from opinion.analysis.alerts import alerts_since
from opinion.analysis.days import daily_counts
from opinion.analysis.events import top_events
from opinion.analysis.labels import SEVERITIES
from opinion.analysis.themes import latest_themes
from opinion.sources.health import source_health
from opinion.web.charts import bar_chart
from opinion.web.forms import choice
from opinion.web.paging import Pager
from opinion.web.visit import visit

blueprint = Blueprint("today", __name__)

PERIODS = ("1", "3", "7", "30")  # Days.
CHARTED_DAYS = 14
MOST_ALERTS = 100
OVERDUE = timedelta(minutes=30)
SENTIMENT_ORDER = ("negative", "neutral", "positive")  # As the stylesheet colours them.


@blueprint.get("/")
def page() -> str:
    store, name, now = visit.store, visit.topic_name, visit.now
    period = int(choice("days", PERIODS, PERIODS[0]))
    since = now - timedelta(days=period)
    pager = Pager()
    dismissed = bool(request.args.get("dismissed"))
    events = top_events(store, name, since, now, limit=pager.limit, skip=pager.skip, dismissed=dismissed)
    days = daily_counts(store, name, now - timedelta(days=max(period, CHARTED_DAYS) - 1), now)
    alerts = alerts_since(store, name, since, limit=MOST_ALERTS)
    sources = source_health(store, visit.topic, now)
    due = [source.next_check for source in sources if source.next_check]
    dates = [day.day.strftime("%m-%d") for day in days]
    return render_template(
        "today.html",
        period=period,
        dismissed=dismissed,
        events=pager.cut(events),
        pager=pager,
        alerts=sorted(alerts, key=lambda alert: SEVERITIES.index(alert.severity), reverse=True),
        broken=[source for source in sources if source.broken],
        checked=max((source.checked for source in sources if source.checked), default=None),
        stalled=bool(due) and max(due) < now - OVERDUE,
        themes=latest_themes(store, name)[:4],
        days=days,
        volume=bar_chart(dates, {"documents": [day.documents for day in days]}),
        sentiment=bar_chart(dates, {kind: [day.sentiments[kind] for day in days] for kind in SENTIMENT_ORDER}),
    )
