"""Users' marks of documents as relevant or not, and the new version of the topic that each one makes."""

import json
from collections.abc import Iterable

from opinion.config import Config
from opinion.model import OpinionError
from opinion.store.base import In, Range, Row, Store
from opinion.store.rescoring import rescore_rows
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.schema.topics import LEARNED, MARKS
from opinion.store.topics import change_topic, current_topic
from opinion.text.normalise import normalise
from opinion.topics.learning import Text
from opinion.topics.marks import Example, learn_cues, text_digest
from opinion.topics.topic import Topic

LEARNED_FROM = 500  # The latest marks. Older ones still decide their own texts.


def _key(name: str, title: str, body: str) -> str:
    return f"{name}/{text_digest(normalise(title), normalise(body))}"


def marked(store: Store, name: str, title: str, body: str) -> bool | None:
    """How this text is marked, if it is."""
    found = store.get_many(MARKS, [_key(name, title, body)], ["relevant"])
    return next((row["relevant"] for row in found.values()), None)


def _mark_copies(store: Store, name: str, config: Config, texts: Iterable[Text], relevant: bool | None) -> None:
    """From now on these texts are judged as marked, and texts like them lean that way. None takes the mark back."""
    topic = current_topic(store, name, config)
    rows = {_key(topic.name, title, body): {"title": title, "body": body} for title, body in texts}
    if relevant is None:
        store.delete(MARKS, {"key": In(list(rows))})
    else:
        marks = [row | {"key": key, "topic": topic.name, "relevant": relevant} for key, row in rows.items()]
        store.put(MARKS, [marks[0] | {"order": topic.version}, *marks[1:]])  # One copy is enough to learn from.

    def learn(row: Row) -> Row:
        store.put(LEARNED, [{"key": topic.name, "text": json.dumps(_learned(store, topic), ensure_ascii=False)}])
        return {"version": row["version"] + 1}

    change_topic(store, topic.name, learn)


def _learned(store: Store, topic: Topic) -> Row:
    examples = []
    for row in store.find(MARKS, {"topic": topic.name, "order": Range(low=0)}, order=["-order"], limit=LEARNED_FROM):
        log_odds, _, opening = topic.weigh(normalise(row["title"]).strip(), normalise(row["body"]).strip())
        examples.append(Example(opening, log_odds, row["relevant"]))
    rows = store.find(MARKS, {"topic": topic.name}, fields=["relevant"])
    return {
        "cues": learn_cues(examples, topic.lexicon),
        "texts": {row["key"].partition("/")[2]: row["relevant"] for row in rows},
    }


def mark_document(store: Store, config: Config, key: str, relevant: bool | None) -> None:
    """Mark a stored document, and at once hide or show it. A reprint is the same report, so it follows."""
    if not (row := store.get(DOCUMENTS, key)):
        raise OpinionError(f"No document has the key {key}. It may have expired.")
    copies = [row, *(copy for copy in store.find(DOCUMENTS, {"story": row["story"]}) if copy["key"] != key)]
    _mark_copies(store, row["topic"], config, [(copy["title"], copy["body"]) for copy in copies], relevant)
    rescore_rows(store, current_topic(store, row["topic"], config), copies)
