"""What templates can call."""

import re
from collections.abc import Iterable
from datetime import datetime
from urllib.parse import urlencode

from flask import Flask, request
from markupsafe import Markup, escape

from opinion.analysis import labels
from opinion.delivery.wording import say
from opinion.model import CHINA
from opinion.store.base import moment
from opinion.urls import web_url
from opinion.web.forms import typed
from opinion.web.guards import feed_key, form_token
from opinion.web.highlighting import excerpt, marked, paragraphs
from opinion.web.language import _, language
from opinion.web.visit import visit


def install(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals["visit"] = visit
    for function in (_, say, language, typed, form_token, feed_key, may, this_page, topic_title):
        app.add_template_global(function)
    of_values = (when, stamp, label, labelled, term_name, spellings, outside, number)
    for formatter in (*of_values, with_code, marked, excerpt, paragraphs):
        app.add_template_filter(formatter)


def may(role: str) -> bool:
    return visit.account is not None and visit.account.may(role)


def this_page(**changed: object) -> str:
    """This page's address with some filters changed; None drops one. Any change leads back to the first page."""
    values = {**request.args.to_dict(), "page": None, "lang": None, **changed}
    return "?" + urlencode({name: value for name, value in values.items() if value not in (None, "")})


def topic_title(name: str) -> str:
    title, title_en = visit.topic_titles.get(name, (name, name))
    return title if language() == "zh" else title_en


def with_code(text: str) -> Markup:
    """Commands are written between backticks."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def term_name(name: str) -> str:
    term = visit.topic.ontology.terms.get(name)
    return term.english[0].upper() + term.english[1:] if term and term.english and language() == "en" else name


def spellings(terms: Iterable[str]) -> list[str]:
    return [spelling for term in terms for spelling in visit.topic.labels_of(term)]


def label(value: str) -> str:
    return labels.label(value, language())


def labelled(values: Iterable[str]) -> dict[str, str]:
    return {value: label(value) for value in values}


def outside(url: str | None) -> str | None:
    """An address that is safe to link to. Imported ones can be anything, `javascript:` too."""
    return web_url(url) if url else None


def number(value: int) -> str:
    return f"{value:,}"


def stamp(given: datetime | float | str) -> str:
    return _moment(given).strftime("%Y-%m-%d %H:%M").removesuffix(" 00:00")  # Many sites print only the day.


def when(given: datetime | float | str) -> Markup:
    """Near times are told by their distance from now, others by their date."""
    exact = _moment(given)
    minutes = round((visit.now - exact).total_seconds() / 60)
    if abs(minutes) >= 24 * 60:
        text = exact.strftime("%m-%d %H:%M" if exact.year == visit.now.year else "%Y-%m-%d").removesuffix(" 00:00")
    elif minutes == 0:
        text = _("just now")
    else:
        span = _("{n} min", n=abs(minutes)) if abs(minutes) < 60 else _("{n} h", n=abs(minutes) // 60)
        text = _("{span} ago", span=span) if minutes > 0 else _("in {span}", span=span)
    return Markup('<time datetime="{}" title="{} UTC+8">{}</time>').format(
        exact.isoformat("T", "seconds"), stamp(exact), text
    )


def _moment(given: datetime | float | str) -> datetime:
    """Rows hold times as epoch seconds or ISO text."""
    if isinstance(given, str):
        given = datetime.fromisoformat(given)
    return given.astimezone(CHINA) if isinstance(given, datetime) else moment(given)
