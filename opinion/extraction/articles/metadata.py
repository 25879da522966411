"""What a page says about itself in its head: title, meta tags and JSON-LD."""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from opinion.extraction.markup import Element

_LINKED_FIELDS = ("@type", "headline", "datePublished", "author")


class Metadata:
    """The first value of each name, in lower case. JSON-LD fields are named `ld:headline` and so on."""

    def __init__(self, root: Element) -> None:
        self.values: dict[str, str] = {}
        self._scripts: list[Element] = []
        for element in root.iter("title", "meta", "script"):
            tag = element.tag
            if tag == "script":
                self._scripts.append(element)
                if element.get("type") == "application/ld+json":
                    self._add_linked_data(element.text or "")
            elif tag == "title":
                self._add("<title>", element.text or " ")
            elif name := element.get("property") or element.get("name") or element.get("itemprop"):
                self._add(name, element.get("content"))

    @cached_property
    def scripts(self) -> list[str]:
        return [text for script in self._scripts if (text := script.text)]

    def all(self, *names: str) -> list[str]:
        return [value for name in names if (value := self.values.get(name))]

    def first(self, *names: str) -> str:
        return next(iter(self.all(*names)), "")

    def _add(self, name: str | None, value: object) -> None:
        if name and value and isinstance(value, str):
            self.values.setdefault(name.lower(), " ".join(value[:1000].split()))

    def _add_linked_data(self, text: str) -> None:
        try:
            things = list(_things(json.loads(text, strict=False)))
        except (ValueError, RecursionError):
            return
        for thing in sorted(things, key=lambda thing: "headline" not in thing):
            for name in _LINKED_FIELDS:
                value = thing.get(name)
                value = value[0] if isinstance(value, list) and value else value
                self._add(f"ld:{name}", value.get("name") if isinstance(value, dict) else value)


def _things(data: object) -> Iterator[dict[str, Any]]:
    if isinstance(data, list):
        for entry in data:
            yield from _things(entry)
    elif isinstance(data, dict):
        yield data
        yield from _things(data.get("@graph"))
