"""Keys joined into groups by pairs."""

from collections.abc import Iterable


class Groups:
    def __init__(self) -> None:
        self._parents: dict[str, str] = {}

    def root(self, key: str) -> str:
        parents = self._parents
        while (parent := parents.get(key, key)) != key:
            parents[key] = key = parents.get(parent, parent)
        return key

    def join(self, one: str, other: str) -> None:
        self._parents[self.root(one)] = self.root(other)

    def split(self, keys: Iterable[str]) -> list[list[str]]:
        groups: dict[str, list[str]] = {}
        for key in keys:
            groups.setdefault(self.root(key), []).append(key)
        return list(groups.values())
