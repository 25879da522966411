"""The report editor: pick, order and annotate events, paste in a missed article, and download the Word file."""

from datetime import timedelta
from io import BytesIO

from flask import Blueprint, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from opinion.delivery import drafts, report
from opinion.delivery.drafts import Draft, Pick
from opinion.delivery.pasting import add_article
from opinion.web.forms import choice, day_given, done, shown_again_on_error, typed_url
from opinion.web.language import LANGUAGES, _, language
from opinion.web.visit import visit

blueprint = Blueprint("reports", __name__, url_prefix="/reports")


@blueprint.get("")
def page() -> ResponseReturnValue:
    saved = drafts.list_drafts(visit.store, visit.topic_name)
    return render_template("reports.html", drafts=saved, yesterday=visit.now.date() - timedelta(days=1))


@blueprint.get("/download")
def download_fresh() -> ResponseReturnValue:
    return _download(_new_draft())


@blueprint.post("")
@shown_again_on_error(page)
def start() -> ResponseReturnValue:
    draft = _new_draft()
    drafts.save_draft(visit.store, draft, visit.now)
    return redirect(url_for(".editor", key=draft.key), 303)


@blueprint.get("/<key>")
def editor(key: str) -> ResponseReturnValue:
    draft = _draft(key)
    others = drafts.candidates(visit.store, draft, limit=20)
    headlines = drafts.headlines(visit.store, [*draft.picks, *others])
    return render_template("report.html", draft=draft, others=others, headlines=headlines)


@blueprint.post("/<key>")
@shown_again_on_error(editor)
def edit(key: str) -> ResponseReturnValue:
    """The editor is one form, so that every button also saves what has been typed."""
    draft, form = _draft(key), request.form
    draft.title, draft.introduction = form["title"].strip(), form["introduction"].strip()
    draft.language = choice("language", LANGUAGES)
    for pick in draft.picks:
        pick.note = form.get(f"note:{pick.key}", pick.note).strip()
    action, _colon, target = form.get("action", "").partition(":")
    _rearrange(draft.picks, action, target)
    drafts.save_draft(visit.store, draft, visit.now)
    if action == "paste" or form.get("url", "").strip():
        draft = add_article(visit.store, visit.config, draft, typed_url("url"), visit.now)
    if action == "download":
        return _download(draft)
    if action in ("up", "down"):
        return redirect(url_for(".editor", key=key, _anchor=f"pick-{target}"), 303)
    return done(_("Saved."), ".editor", key=key)


@blueprint.get("/<key>/download")
def download(key: str) -> ResponseReturnValue:
    return _download(_draft(key))


@blueprint.post("/<key>/remove")
def remove(key: str) -> ResponseReturnValue:
    drafts.delete_draft(visit.store, _draft(key).key)
    return done(_("The report is removed."), ".page")


@blueprint.app_template_filter()
def report_title(draft: Draft) -> str:
    return report.report_title(draft, visit.topic)


def _rearrange(picks: list[Pick], action: str, key: str) -> None:
    place = next((index for index, pick in enumerate(picks) if pick.key == key), None)
    if place is None:
        if action == "add":
            picks.append(Pick("event", key))
    elif action == "drop":
        del picks[place]
    elif step := {"up": -1, "down": 1}.get(action):
        picks.insert(max(0, place + step), picks.pop(place))


def _new_draft() -> Draft:
    first_day = day_given("since")
    return drafts.new_draft(
        visit.store,
        visit.topic_name,
        "period" if first_day else choice("kind", drafts.KINDS, "daily"),
        visit.now,
        day=day_given("day"),
        first_day=first_day,
        event=request.values.get("event"),
        language=choice("language", LANGUAGES, language()),
    )


def _draft(key: str) -> Draft:
    draft = drafts.get_draft(visit.store, key)
    visit.topic_name = draft.topic
    return draft


def _download(draft: Draft) -> ResponseReturnValue:
    written = BytesIO(report.write_report(visit.store, visit.config, draft, visit.now))
    return send_file(
        written, report.MEDIA_TYPE, as_attachment=True, download_name=report.report_filename(draft), max_age=0
    )
