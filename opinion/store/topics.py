"""The store's version of each topic, which every worker follows. Topic files seed it."""

import json
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from xxhash import xxh3_128_hexdigest

from opinion.config import Config
from opinion.model import OpinionError, Outage
from opinion.store.base import Row, Store
from opinion.store.schema.topics import LEARNED, TOPIC_FILES, TOPICS
from opinion.topics.errors import TopicError
from opinion.topics.files import TopicFile, TopicText, find_files, names_on_disk, no_such_topic, topic_name

if TYPE_CHECKING:
    from opinion.topics.topic import Topic

logger = logging.getLogger(__name__)
_built: dict[tuple[str, str], tuple["Topic", list[str]]] = {}  # By store and name, with the files behind it.
_shipped_digests: dict[str, str] = {}


def topic_names(store: Store, config: Config) -> list[str]:
    return sorted(names_on_disk(config) | {row["key"] for row in store.find(TOPICS, fields=())})


def topic_titles(store: Store, config: Config) -> dict[str, tuple[str, str]]:
    """Each topic's title and English title, without loading those that the store already has."""
    titles = {row["key"]: tuple(row["titles"]) for row in store.find(TOPICS, fields=["titles"]) if "titles" in row}
    for name in names_on_disk(config) - titles.keys():
        with suppress(TopicError):  # One broken file must not take the other topics' pages down.
            topic = current_topic(store, name, config)
            titles[name] = topic.title, topic.title_en
    return dict(sorted(titles.items()))


def enabled_topics(store: Store, config: Config) -> list[str]:
    """Those that `opinion run` keeps up to date."""
    return sorted(row["key"] for row in store.find(TOPICS, {"enabled": True}, fields=()))


def enable(store: Store, name: str, config: Config, enabled: bool = True) -> None:
    store.update(TOPICS, {current_topic(store, name, config).name: {"enabled": enabled}})


def current_topic(store: Store, name: str, config: Config) -> "Topic":
    """With users' edits and marks. A call costs one small read, unless the topic or its files have changed."""
    key = topic_name(name)
    files = find_files(name, config)
    row = store.get(TOPICS, key)
    if row is None and not files:
        raise no_such_topic(name, set(topic_names(store, config)))
    topic, known_stamps = _built.get((store.identity, key), (None, []))
    stamps = {part: _stamp(file) for part, file in files.items()}
    if row is None or (list(stamps.values()) != known_stamps and not set(stamps.values()) <= set(row["seen"])):
        try:
            row = change_topic(store, key, lambda row: _seeded(store, row, files, stamps, config))
        except OpinionError as error:
            if topic is None or row is None or isinstance(error, Outage):
                raise
            logger.warning("%s The topic stays as it was.", error)  # A slip in an editor must not end a long run.
    if topic is None or topic.version != row["version"]:
        topic = topic_from_row(store, row, config)
    _built[store.identity, key] = topic, list(stamps.values())
    return topic


def reset_topic(store: Store, name: str, config: Config) -> None:
    """Drop every edit, and take the topic from the files that are here now. Marks and documents stay."""
    if not (files := find_files(name, config)):
        raise no_such_topic(name, names_on_disk(config))
    stamps = {part: _stamp(file) for part, file in files.items()}

    def reset(row: Row) -> Row:
        seen = [stamp for stamp in row["seen"] if stamp not in stamps.values()]
        return _seeded(store, row | {"files": {}, "own": [], "edits": "{}", "seen": seen}, files, stamps, config)

    change_topic(store, topic_name(name), reset)


def change_topic(store: Store, name: str, change: Callable[[Row], Row]) -> Row:
    """Write the fields that `change` returns as the next version, starting again if another writer came first."""
    while True:
        stored = store.get(TOPICS, name)
        row = stored or {"key": name, "version": 0, "enabled": False, "files": {}, "own": [], "seen": [], "edits": "{}"}
        if not (fields := change(row)):
            return row
        fields["version"] = row["version"] + 1
        if stored is None and store.add(TOPICS, [row | fields]):
            return row | fields
        if stored and store.update(TOPICS, {name: fields}, {"version": row["version"]}):
            return row | fields


def save_text(store: Store, file: TopicText) -> str:
    key = xxh3_128_hexdigest(file.text.encode())
    store.add(TOPIC_FILES, [{"key": key, "place": file.place, "text": file.text}])
    return key


def stored_texts(store: Store, row: Row) -> dict[str, TopicText]:
    saved = store.get_many(TOPIC_FILES, list(row["files"].values()))
    return {part: TopicText(saved[key]["place"], saved[key]["text"]) for part, key in row["files"].items()}


def topic_from_row(store: Store, row: Row, config: Config) -> "Topic":
    from opinion.topics.loading import build_topic

    name = row["key"]
    learned = json.loads(saved["text"]) if (saved := store.get(LEARNED, name)) else None
    return build_topic(name, stored_texts(store, row), config, json.loads(row["edits"]), learned, row["version"])


def _stamp(file: TopicFile) -> str:
    """What tells this file from any taken in before. Saving one's own file again, even unchanged, makes it new."""
    if not file.own:
        if (path := str(file.path)) not in _shipped_digests:
            _shipped_digests[path] = xxh3_128_hexdigest(file.path.read_bytes())
        return _shipped_digests[path]
    status = Path(str(file.path)).stat()
    return f"{file.path.name}:{status.st_size}:{status.st_mtime_ns}"


def _seeded(store: Store, row: Row, files: dict[str, TopicFile], stamps: dict[str, str], config: Config) -> Row:
    """Take in each file once, so that workers with different files do not undo each other.

    A shipped file replaces neither a user's file nor an edit. A user's file wins for the entries that changed in it.
    """
    from opinion.topics.definition import read_definition
    from opinion.topics.entries import differences, to_entries
    from opinion.topics.loading import build_topic

    if not (unseen := [part for part in files if stamps[part] not in row["seen"]]):
        return {}
    texts = stored_texts(store, row)
    new = {part: files[part].read() for part in unseen if files[part].own or part not in row["own"]}
    edits = json.loads(row["edits"])
    if edits and "definition" in new and files["definition"].own:
        before = to_entries(read_definition(texts.get("definition", TopicText("", ""))))
        changed = differences(before, to_entries(read_definition(new["definition"])))
        edits = {key: value for key, value in edits.items() if key not in changed}
    topic = build_topic(row["key"], texts | new, config, edits)  # Nothing broken is stored.
    return {
        "files": row["files"] | {part: save_text(store, text) for part, text in new.items()},
        "own": sorted({*row["own"], *(part for part in new if files[part].own)}),
        "seen": row["seen"] + [stamps[part] for part in unseen],
        "edits": json.dumps(edits),
        "titles": [topic.title, topic.title_en],
    }
