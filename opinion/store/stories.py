"""Stories in the store: documents joined by confirmed pairs, and led by their earliest copy."""

from collections.abc import Collection, Mapping

from opinion.store.base import In, Row, Store, Where
from opinion.store.schema.documents import DOCUMENTS, PAIRS
from opinion.stories.groups import Groups

_COPY_FIELDS = ("title", "url", "site", "source", "kind", "time", "published", "first_seen", "credit", "lead", "story")


def resolve_story(store: Store, id: str) -> str:
    """The story's present id. An id is the key of one of its documents, so a former one leads here too."""
    row = store.get_many(DOCUMENTS, [id], ["story"]).get(id)
    return str(row["story"]) if row else id


def count_stored(store: Store, topic: str) -> tuple[int, int]:
    """How many documents a topic shows, and how many stories. It reads only one narrow index."""
    leads, reprints = (
        store.count(DOCUMENTS, {"topic": topic, "hidden": False, "lead": lead}) for lead in (True, False)
    )
    return leads + reprints, leads


def story_copies(store: Store, id: str, limit: int = 200) -> list[Row]:
    """Earliest first, without their text."""
    where: Where = {"story": resolve_story(store, id), "hidden": False}
    return list(store.find(DOCUMENTS, where, order=["time", "key"], limit=limit, fields=_COPY_FIELDS))


def set_hidden(store: Store, hidden: Mapping[str, bool]) -> None:
    store.update(DOCUMENTS, {key: {"hidden": value, "pending": True} for key, value in hidden.items()})
    settle(store, hidden)


def settle(store: Store, keys: Collection[str]) -> dict[str, str]:
    """Make `story`, `lead` and `copies` agree with the pairs, for all that these documents are joined to.

    Whoever writes looks again afterwards, so workers that settle one story at once end with the same answer.
    Return the story of each document.
    """
    while True:
        groups, members = _joined(store, keys)
        rows = store.get_many(DOCUMENTS, members, ["time", "hidden", "story", "lead", "copies"])
        wanted = {key: place for group in groups.split(rows) for key, place in _places(group, rows).items()}
        changes = {key: place | {"pending": True} for key, place in wanted.items() if place.items() - rows[key].items()}
        if not changes:
            return {key: place["story"] for key, place in wanted.items()}
        store.update(DOCUMENTS, changes)


def _joined(store: Store, keys: Collection[str]) -> tuple[Groups, set[str]]:
    groups, members, fresh = Groups(), set(keys), set(keys)
    while fresh:
        pairs = [row["ends"] for row in store.find(PAIRS, {"ends": In(fresh)})]
        for one, other in pairs:
            groups.join(one, other)
        fresh = {key for pair in pairs for key in pair} - members
        members |= fresh
    return groups, members


def _places(group: list[str], rows: Mapping[str, Row]) -> dict[str, Row]:
    group.sort(key=lambda key: (rows[key]["time"], key))
    shown = [key for key in group if not rows[key]["hidden"]] or group
    return {
        key: {"story": group[0], "lead": key == shown[0], "copies": len(shown) if key == shown[0] else 1}
        for key in group
    }
