"""The changes that users make to topics, from the command line and the website alike."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import tomlkit

from opinion.config import Config
from opinion.store.base import Row, Store
from opinion.store.schema.topics import TOPICS
from opinion.store.topics import change_topic, current_topic, enable, stored_texts, topic_from_row, topic_names
from opinion.topics.definition import Watch, check_definition, split_words
from opinion.topics.entries import Entries, differences, edited, to_entries, to_tables
from opinion.topics.errors import TopicError
from opinion.topics.files import TopicText, own_folder, read_own, topic_name, write_files
from opinion.topics.loading import build_topic
from opinion.topics.source import Source

Typed = str | Sequence[str] | None  # A list, or words between commas or on lines. None leaves things as they are.


def _edit(store: Store, name: str, config: Config, changes: Callable[[Entries], Entries]) -> None:
    """Record the entries that `changes` returns, given the present ones. None removes an entry."""

    def change(row: Row) -> Row:
        definition = topic_from_row(store, row, config).definition
        before = to_entries(definition)
        after = to_entries(edited(definition, changes(before), row["key"]))
        made = differences(before, after)
        return {"edits": json.dumps(json.loads(row["edits"]) | made)} if made else {}

    change_topic(store, current_topic(store, name, config).name, change)


def set_keywords(
    store: Store, name: str, config: Config, alternative: Typed = None, required: Typed = None, excluded: Typed = None
) -> None:
    """Replace each list that is given. A keyword that stays keeps its weight."""

    def changes(entries: Entries) -> Entries:
        made: Entries = {}
        for group, words in {"alternative": alternative, "required": required, "excluded": excluded}.items():
            if words is not None:
                made |= {key: None for key in entries if key.startswith(f"{group}/")}
                made |= {(key := f"{group}/{word}"): entries.get(key, 1.0) for word in split_words(words)}
        return made

    _edit(store, name, config, changes)


def _named(group: str, members: Iterable[Watch | Source]) -> Entries:
    return {f"{group}/{member.name}": member.model_dump(mode="json") for member in members}


def _without(group: str, member: str) -> Callable[[Entries], Entries]:
    def changes(entries: Entries) -> Entries:
        if f"{group}/{member}" not in entries:
            names = [key.partition("/")[2] for key in entries if key.startswith(f"{group}/")]
            held = ", ".join(names)[:500] or "nothing"
            raise TopicError(f'"{member}" is not in the topic\'s {group}. It holds: {held}.')
        return {f"{group}/{member}": None}

    return changes


def watch(store: Store, name: str, config: Config, entry: Watch) -> None:
    """Add an entry to the watchlist, or replace the one of that name."""
    _edit(store, name, config, lambda _: _named("watchlist", [entry]))


def unwatch(store: Store, name: str, config: Config, entry_name: str) -> None:
    _edit(store, name, config, _without("watchlist", entry_name))


def add_sources(store: Store, name: str, config: Config, sources: Iterable[Source]) -> None:
    """A source replaces the one of the same name."""
    added = _named("sources", sources)
    _edit(store, name, config, lambda _: added)


def remove_source(store: Store, name: str, config: Config, source_name: str) -> None:
    _edit(store, name, config, _without("sources", source_name))


def create_topic(
    store: Store,
    name: str,
    config: Config,
    keywords: str | Sequence[str] = (),
    title: str = "",
    table: Path | None = None,
    owl: Path | None = None,
) -> list[Path]:
    """Write a new topic's two files to the home folder, and enable it."""
    from opinion.topics.owl import empty_owl, with_terms
    from opinion.topics.term_table import read_term_table

    if topic_name(name) != name:
        raise TopicError(f'"{name}" cannot name a topic. Leave out the folder and the suffix.')
    if name.lower() in (known.lower() for known in topic_names(store, config)):
        raise TopicError(f'There is already a topic "{name}". Choose another name.')
    words = split_words(keywords)
    terms = read_term_table(table) if table else []
    ontology = read_own(owl) if owl else TopicText(name, empty_owl(name))
    if terms or not owl:
        ontology = TopicText(ontology.place, with_terms(ontology.text, ontology.place, terms))
    if not (build_topic(name, {"ontology": ontology}, config).lexicon.breadth or words):
        raise TopicError("A topic needs some terms. Give keywords, a term table, or an OWL file with classes in it.")
    definition = check_definition({"title": title or name, "keywords": words}, name)
    texts = {"definition": tomlkit.dumps(to_tables(to_entries(definition))), "ontology": ontology.text}
    written = write_files(own_folder(config), name, texts)
    enable(store, name, config)
    return written


def topic_texts(store: Store, name: str, config: Config) -> Mapping[str, str]:
    """The contents of the topic's files, with every edit in them."""
    topic = current_topic(store, name, config)
    row = store.get(TOPICS, topic.name)
    assert row
    texts = {part: file.text for part, file in stored_texts(store, row).items()}
    if json.loads(row["edits"]) or "definition" not in texts:  # Else the file's own comments are kept.
        texts["definition"] = tomlkit.dumps(to_tables(to_entries(topic.definition)))
    if "ontology" not in texts:
        from opinion.topics.owl import empty_owl, with_terms

        texts["ontology"] = with_terms(empty_owl(topic.name), topic.name, ())
    return texts


def export_topic(store: Store, name: str, config: Config, folder: Path) -> list[Path]:
    """Write the topic out as its two files, and its fitted model if it has one."""
    return write_files(folder, topic_name(name), topic_texts(store, name, config))
