"""A document's page: its saved text, changes, copies and score; and the analyst's judgment of it."""

from itertools import pairwise

from flask import Blueprint, abort, render_template
from flask.typing import ResponseReturnValue

from opinion.analysis.events import get_event
from opinion.analysis.ranks import story_rank
from opinion.analysis.update import analyse
from opinion.frontier.explain import scored_document
from opinion.store.base import Row
from opinion.store.documents import revisions
from opinion.store.feedback import mark_document, marked
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.stories import story_copies
from opinion.web.forms import choice, done
from opinion.web.highlighting import changes
from opinion.web.language import _
from opinion.web.visit import visit

blueprint = Blueprint("documents", __name__, url_prefix="/documents/<key>")

MOST_COPIES = 100
MOST_CHANGES = 5


@blueprint.get("")
def page(key: str) -> ResponseReturnValue:
    row = find_document(key)
    versions = [row, *revisions(visit.store, key)[:MOST_CHANGES]]
    return render_template(
        "document.html",
        row=row,
        copies=story_copies(visit.store, row["story"], limit=MOST_COPIES),
        changes=[(old["time"], changes(_text(old), _text(new))) for new, old in pairwise(versions)],
        event=get_event(visit.store, row["event"], visit.now) if row.get("event") else None,
        mark=marked(visit.store, row["topic"], row["title"], row["body"]),
        score=scored_document(row).parts,
        rank=story_rank(row, visit.now) if row["lead"] and not row["hidden"] else None,
    )


@blueprint.post("/mark")
def mark(key: str) -> ResponseReturnValue:
    relevant = choice("relevant", ("yes", "no")) == "yes"
    apply_mark(key, relevant)
    said = _("Marked as relevant.") if relevant else _("Marked as not relevant, and hidden from lists and messages.")
    return done(said, ".page", key=key)


def apply_mark(key: str, relevant: bool) -> None:
    """Its event follows at once, even if no worker is running."""
    mark_document(visit.store, visit.config, find_document(key)["key"], relevant)
    analyse(visit.store, visit.topic, visit.now, at_most=MOST_COPIES)


def find_document(key: str) -> Row:
    row = visit.store.get(DOCUMENTS, key) or abort(404)
    visit.topic_name = row["topic"]
    return row


def _text(version: Row) -> str:
    return f"{version['title']}\n{version['body']}"
