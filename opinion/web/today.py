"""Today: the top events, alerts, trends and broken sources."""

from datetime import datetime, timedelta

from flask import Blueprint, render_template, request

from opinion.analysis.alerts import alerts_since
from opinion.analysis.days import daily_counts
from opinion.analysis.events import top_events
from opinion.analysis.labels import SEVERITIES
from opinion.analysis.themes import latest_themes
from opinion.sources.health import source_health
from opinion.store.search import search
from opinion.web.charts import bar_chart
from opinion.web.forms import choice, day_given, midnight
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
    store, name, until = visit.store, visit.topic_name, _until()
    period = int(choice("days", PERIODS, PERIODS[0]))
    since, is_past = until - timedelta(days=period), until < visit.now
    pager, dismissed = Pager(), bool(request.args.get("dismissed"))
    events = top_events(store, name, since, until, limit=pager.limit, skip=pager.skip, dismissed=dismissed)
    alerts = [] if is_past else alerts_since(store, name, since, limit=MOST_ALERTS)
    return render_template(
        "today.html",
        period=period,
        is_past=is_past,
        dismissed=dismissed,
        events=pager.cut(events),
        pager=pager,
        latest=[] if events or dismissed else search(store, name, limit=5).rows,
        alerts=sorted(alerts, key=lambda alert: SEVERITIES.index(alert.severity), reverse=True),
        themes=latest_themes(store, name, until)[:4],
        **_trends(until, max(period, CHARTED_DAYS)),
        **_collection(),
    )


def _until() -> datetime:
    """Now, or the end of an earlier day that was asked for."""
    day = day_given("day")
    return midnight(day) + timedelta(days=1, seconds=-1) if day and day < visit.now.date() else visit.now


def _trends(until: datetime, length: int) -> dict[str, object]:
    days = daily_counts(visit.store, visit.topic_name, until - timedelta(days=length - 1), until)
    dates = [day.day.strftime("%m-%d") for day in days]
    return {
        "days": days,
        "volume": bar_chart(dates, {"documents": [day.documents for day in days]}),
        "sentiment": bar_chart(dates, {kind: [day.sentiments[kind] for day in days] for kind in SENTIMENT_ORDER}),
    }


def _collection() -> dict[str, object]:
    """Whatever might make a quiet page misleading."""
    sources = source_health(visit.store, visit.topic, visit.now)
    due = [source.next_check for source in sources if source.next_check]
    return {
        "broken": [source for source in sources if source.broken],
        "checked": max((source.checked for source in sources if source.checked), default=None),
        "stalled": bool(due) and max(due) < visit.now - OVERDUE,
    }
