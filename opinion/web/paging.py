"""Pages of a long list."""

from collections.abc import Sequence
from typing import TypeVar

from flask import abort, request

from opinion.web.language import _

Item = TypeVar("Item")

PAGE_SIZE = 20
MOST_PAGES = 500


class Pager:
    """Ask the store for `limit` items after `skip`: one more than a page, which tells whether another follows."""

    def __init__(self, size: int = PAGE_SIZE) -> None:
        self.number = whole_number("page", 1, MOST_PAGES)
        self.size, self.skip, self.limit = size, (self.number - 1) * size, size + 1
        self.more = False

    def cut(self, items: Sequence[Item]) -> Sequence[Item]:
        self.more = len(items) > self.size and self.number < MOST_PAGES
        return items[: self.size]


def whole_number(name: str, default: int, most: int) -> int:
    value = request.args.get(name, 0, type=int) if request.args.get(name) else default
    if not 1 <= value <= most:
        abort(400, _("{name} must be a whole number from 1 to {most}.", name=name, most=most))
    return value
