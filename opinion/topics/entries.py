"""A definition as separate entries, so that users' edits can lie over a file that changes beneath them."""

from collections.abc import Mapping
from typing import Any

from opinion.topics.definition import Definition, check_definition

Entries = dict[str, Any]  # By "setting" or "group/name". Among edits, None removes an entry.
_SETTINGS = ("title", "title_en", "alpha", "beta", "gamma")


def to_entries(definition: Definition) -> Entries:
    keywords = definition.keywords
    return {
        **{name: getattr(definition, name) for name in _SETTINGS},
        **{f"alternative/{word}": weight for word, weight in keywords.alternative.items()},
        **{f"required/{word}": True for word in keywords.required},
        **{f"excluded/{word}": True for word in keywords.excluded},
        **{f"sites/{host}": weight for host, weight in definition.sites.items()},
        **{f"watchlist/{x.name}": x.model_dump(mode="json", exclude_defaults=True) for x in definition.watchlist},
        **{f"sources/{x.name}": x.model_dump(mode="json", exclude_defaults=True) for x in definition.sources},
    }


def to_tables(entries: Entries) -> dict[str, Any]:
    """The entries in the shape of a TOML file."""

    def group(name: str) -> dict[str, Any]:
        found = ((key.partition("/"), value) for key, value in entries.items() if value is not None)
        return {member: value for (head, _, member), value in found if head == name}

    weights = group("alternative")
    return {
        **{name: entries[name] for name in _SETTINGS if entries.get(name) not in (None, "")},
        "keywords": {
            "alternative": list(weights) if set(weights.values()) <= {1.0} else weights,
            "required": list(group("required")),
            "excluded": list(group("excluded")),
        },
        **({"sites": group("sites")} if group("sites") else {}),
        **{name: list(group(name).values()) for name in ("watchlist", "sources") if group(name)},
    }


def edited(definition: Definition, edits: Entries, place: str) -> Definition:
    return check_definition(to_tables(to_entries(definition) | edits), place) if edits else definition


def differences(before: Mapping[str, Any], after: Mapping[str, Any]) -> Entries:
    return {key: after.get(key) for key in {**before, **after} if before.get(key) != after.get(key)}
