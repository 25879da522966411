"""The topic: its keywords, watchlist, proposed terms and ontology; and making a new one."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename

from opinion.model import OpinionError
from opinion.store import proposals, topic_edits
from opinion.store.topics import enable, enabled_topics
from opinion.text.normalise import normalise
from opinion.topics.definition import check_definition
from opinion.topics.ontology import Term
from opinion.web.accounts import Role
from opinion.web.forms import done, shown_again_on_error
from opinion.web.guards import needs
from opinion.web.language import _
from opinion.web.limits import MEGABYTE, MOST_UPLOAD_BYTES
from opinion.web.visit import visit

blueprint = Blueprint("topic", __name__, url_prefix="/topic")

ONTOLOGY_SUFFIXES = (".owl", ".rdf", ".ttl")
MOST_TERMS = 300  # On one page of the ontology.


@blueprint.get("")
def page() -> ResponseReturnValue:
    return render_template(
        "topic.html",
        topic=visit.topic,
        enabled=visit.topic_name in enabled_topics(visit.store, visit.config),
        proposals=proposals.open_proposals(visit.store, visit.topic_name),
        branches=[term for term in visit.topic.ontology.children(None) if term.kind == "class"],
    )


@blueprint.get("/ontology")
def ontology() -> ResponseReturnValue:
    """One class at a time, or the terms that match a word, so that a page stays small however large the ontology."""
    terms = visit.topic.ontology.terms
    below: defaultdict[str | None, list[Term]] = defaultdict(list)
    for term in terms.values():
        below[term.parent].append(term)
    path: list[Term] = []
    step = terms.get(request.args.get("class", ""))
    while step and step not in path:
        path.insert(0, step)
        step = terms.get(step.parent or "")
    if word := normalise(request.args.get("q", "")).strip():
        shown = [term for term in terms.values() if word in normalise("\n".join(term.labels))]
    else:
        shown = sorted(below[path[-1].name if path else None], key=lambda term: term.name not in below)
    left_out = max(0, len(shown) - MOST_TERMS)
    return render_template("ontology.html", path=path, terms=shown[:MOST_TERMS], left_out=left_out, below=dict(below))


@blueprint.post("/keywords")
@shown_again_on_error(page)
def set_keywords() -> ResponseReturnValue:
    lists = {name: request.form[name] for name in ("alternative", "required", "excluded")}
    topic_edits.set_keywords(visit.store, visit.topic_name, visit.config, **lists)
    return _saved()


@blueprint.post("/watch")
@shown_again_on_error(page)
def watch() -> ResponseReturnValue:
    if not (name := request.form["name"].strip()):
        raise OpinionError(_("Give the name to watch."))
    if "remove" in request.form:
        topic_edits.unwatch(visit.store, visit.topic_name, visit.config, name)
    else:
        fields = {"name": name} | {field: request.form.get(field, "") for field in ("aliases", "exclusions")}
        (entry,) = check_definition({"watchlist": [fields]}, visit.topic_name).watchlist
        topic_edits.watch(visit.store, visit.topic_name, visit.config, entry)
    return _saved()


@blueprint.post("/proposals")
@shown_again_on_error(page)
def screen() -> ResponseReturnValue:
    if "accept" in request.form:
        proposals.accept(visit.store, visit.topic_name, visit.config, request.form.getlist("accept"))
    elif "reject" in request.form:
        proposals.reject(visit.store, visit.topic_name, request.form.getlist("reject"))
    else:
        found = proposals.expand(visit.store, visit.topic_name, visit.config)
        return done(_("Found {n} term.|Found {n} terms.", n=len(found)), ".page")
    return done(_("Saved."), ".page", _anchor="proposals")


@blueprint.post("/follow")
def follow() -> ResponseReturnValue:
    enable(visit.store, visit.topic_name, visit.config, request.form["enabled"] == "yes")
    return done(_("Saved."), ".page")


@blueprint.get("/new")
@needs(Role.EDITOR)
def new() -> ResponseReturnValue:
    return render_template("new_topic.html", most_megabytes=MOST_UPLOAD_BYTES // MEGABYTE)


@blueprint.post("/new")
@shown_again_on_error(new)
def create() -> ResponseReturnValue:
    name, title = request.form["name"].strip(), request.form.get("title", "").strip()
    with _uploaded_terms() as files:
        topic_edits.create_topic(visit.store, name, visit.config, request.form["keywords"], title, **files)
    return done(_("The topic is made. Now give it a source."), "sources.page", topic=name)


@contextmanager
def _uploaded_terms() -> Iterator[dict[str, Path]]:
    """The upload, if any, as a file. Errors name it as its owner knows it."""
    if not (upload := request.files.get("terms")):
        yield {}
        return
    suffix = Path(secure_filename(f"terms {upload.filename}")).suffix.lower()[:6]
    with TemporaryDirectory() as folder:
        upload.save(saved := Path(folder, f"terms{suffix}"))
        try:
            yield {"owl" if suffix in ONTOLOGY_SUFFIXES else "table": saved}
        except OpinionError as error:
            raise OpinionError(str(error).replace(str(saved), str(upload.filename))) from error


def _saved() -> ResponseReturnValue:
    return done(_("Saved. It applies to new documents; `opinion rescore` applies it to stored ones."), ".page")
