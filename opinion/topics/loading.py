"""From a topic's files to a `Topic`."""

import os
from collections.abc import Mapping
from typing import Any

from opinion.config import Config, load_config
from opinion.topics.compiled import load_ontology
from opinion.topics.definition import Definition, read_definition
from opinion.topics.entries import Entries, edited
from opinion.topics.errors import TopicError
from opinion.topics.files import TopicText, find_files, names_on_disk, no_such_topic, topic_name
from opinion.topics.ontology import Ontology
from opinion.topics.topic import Topic


def load_topic(name: str | os.PathLike[str], config: Config | None = None) -> Topic:
    """The topic as its files have it: the user's own, else the shipped ones. `name` may be a file's path."""
    name, config = os.fspath(name), config or load_config()
    if not (found := find_files(name, config)):
        raise no_such_topic(name, names_on_disk(config))
    return build_topic(topic_name(name), {part: file.read() for part, file in found.items()}, config)


def build_topic(
    name: str,
    texts: Mapping[str, TopicText],
    config: Config,
    edits: Entries | None = None,
    marks: Mapping[str, Any] | None = None,
    version: int = 0,
) -> Topic:
    """The faults of both files are reported together."""
    faults = []
    definition, ontology = Definition(), Ontology(())
    try:
        definition = edited(read_definition(texts.get("definition", TopicText(name, ""))), edits or {}, name)
    except TopicError as error:
        faults.append(str(error))
    try:
        if "ontology" in texts:
            ontology = load_ontology(name, texts["ontology"], config.home / "cache")
    except TopicError as error:
        faults.append(str(error))
    if faults:
        raise TopicError("\n".join(faults))
    return Topic(name, definition, ontology, texts.get("model"), marks, version)
