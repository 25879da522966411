"""Proposed terms, waiting for the user to accept or reject them."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

from opinion.config import Config
from opinion.files.output import replacing
from opinion.store.base import In, Row, Store, Where
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.schema.topics import MARKS, PROPOSALS
from opinion.store.topics import change_topic, current_topic, save_text, stored_texts
from opinion.text.normalise import normalise
from opinion.topics.errors import TopicError
from opinion.topics.files import TopicText, find_files, own_folder, write_files
from opinion.topics.learning import MOST_PROPOSALS, Proposal, Text, propose_terms
from opinion.topics.ontology import Term
from opinion.topics.tempering import tempered

_EXPANDED_FROM = 1000  # The latest stories.


def _key(name: str, term: str) -> str:
    return f"{name}/{normalise(term).strip()}"


def propose(store: Store, name: str, config: Config, proposals: Iterable[Proposal]) -> list[Proposal]:
    """Offer those that are neither in the topic nor screened before, and return them."""
    topic = current_topic(store, name, config)
    offered = {_key(topic.name, each.term): each for each in proposals if not topic.lexicon.knows(normalise(each.term))}
    for key, row in store.get_many(PROPOSALS, list(offered), ["state"]).items():
        if row["state"] != "open":
            del offered[key]
    shared = {"topic": topic.name, "state": "open"}
    rows = [asdict(each) | shared | {"key": key, "examples": list(each.examples)} for key, each in offered.items()]
    store.put(PROPOSALS, rows)
    return list(offered.values())


def open_proposals(store: Store, name: str) -> list[Proposal]:
    rows = store.find(PROPOSALS, {"topic": name, "state": "open"})
    return sorted(map(_proposal, rows), key=lambda each: (-each.weight, each.term))


def _proposal(row: Row) -> Proposal:
    return Proposal(row["term"], row["weight"], row["evidence"], tuple(row["examples"]))


def learn(
    store: Store,
    name: str,
    config: Config,
    examples: Sequence[Text],
    counter_examples: Iterable[Text] = (),
    most: int = MOST_PROPOSALS,
) -> list[Proposal]:
    """Propose terms from example documents."""
    topic = current_topic(store, name, config)
    rejected = {row["term"] for row in store.find(PROPOSALS, {"topic": topic.name, "state": "rejected"})}
    found = propose_terms(examples, lambda word: word in rejected or topic.lexicon.knows(word), counter_examples, most)
    return propose(store, name, config, tempered(found, topic, examples))


def expand(store: Store, name: str, config: Config, most: int = 30) -> list[Proposal]:
    """Propose terms from the latest stored stories, against those that users marked as not relevant."""
    key, fields = current_topic(store, name, config).name, ["title", "body", "relevance"]
    where: Where = {"topic": key, "hidden": False, "lead": True}
    stories = store.find(DOCUMENTS, where, order=["-time"], limit=_EXPANDED_FROM, fields=fields)
    examples = [(row["title"], row["body"]) for row in stories if row["relevance"] >= 0.5]
    marks = store.find(MARKS, {"topic": key}, order=["-order"], limit=_EXPANDED_FROM)
    return learn(store, name, config, examples, [(x["title"], x["body"]) for x in marks if not x["relevant"]], most)


def _chosen(store: Store, name: str, terms: Iterable[str]) -> list[Row]:
    wanted = {_key(name, term): term for term in terms}
    rows = {row["key"]: row for row in store.find(PROPOSALS, {"key": In(list(wanted))})}
    if unknown := [term for key, term in wanted.items() if key not in rows]:
        raise TopicError(f"Not proposed: {', '.join(unknown)}. `opinion topic proposals {name}` lists those that are.")
    return [rows[key] for key in wanted]


def reject(store: Store, name: str, terms: Iterable[str]) -> None:
    """They are not proposed again."""
    store.update(PROPOSALS, {row["key"]: {"state": "rejected"} for row in _chosen(store, name, terms)})


def accept(store: Store, name: str, config: Config, terms: Iterable[str], parent: str | None = None) -> Path:
    """Add the terms to the topic's OWL file, under the class `parent`, and return its path.

    For a shipped topic that is the user's own copy in the home folder, made now if need be.
    """
    from opinion.topics.owl import empty_owl, with_terms

    topic = current_topic(store, name, config)
    if parent and getattr(topic.ontology.terms.get(parent), "kind", None) != "class":
        raise TopicError(f'"{parent}" is not a class of {topic.name}. `opinion topic show --terms` lists them.')
    rows = _chosen(store, topic.name, terms)
    added = [Term(row["term"], (row["term"],), row["weight"], parent=parent) for row in rows]
    added = [term for term in added if not topic.lexicon.knows(normalise(term.name))]
    found = find_files(name, config)
    folder = next((Path(str(file.path)).parent for file in found.values() if file.own), own_folder(config))

    def extend(row: Row) -> Row:
        owl = stored_texts(store, row).get("ontology", TopicText(topic.name, empty_owl(topic.name)))
        extended = TopicText(str(folder / f"{topic.name}.owl"), with_terms(owl.text, owl.place, added))
        files = row["files"] | {"ontology": save_text(store, extended)}
        return {"files": files, "own": sorted({*row["own"], "ontology"})}

    owl = stored_texts(store, change_topic(store, topic.name, extend))["ontology"]
    store.update(PROPOSALS, {row["key"]: {"state": "accepted"} for row in rows})
    if "ontology" in found and found["ontology"].own:  # Saving drops comments, and what RDF/XML cannot hold.
        with replacing(folder / f"{topic.name}.owl.bak") as backup:
            backup.write(found["ontology"].path.read_bytes())
    return write_files(folder, topic.name, {"ontology": owl.text})[0]
