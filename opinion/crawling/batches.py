"""Send work to a server in batches, since a batch costs it little more than one item does."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence, Sized
from contextlib import suppress
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batches(Generic[Item, Result]):
    """A batch gathers for `linger` seconds, and for as long as the one before it is under way.

    A waiting item keeps its visit open, and open visits are limited. So a batch does not linger once it holds up
    half of `visits`.
    """

    def __init__(self, send: Callable[[list[Item]], Awaitable[Sequence[Result]]], linger: float, visits: Sized) -> None:
        self._send, self._linger, self._visits = send, linger, visits
        self._gathered: list[Item] = []
        self._full = asyncio.Event()
        self._turn = asyncio.Lock()

    async def submit(self, item: Item) -> Result:
        """The item's result, or its batch's exception."""
        place = len(self._gathered)
        self._gathered.append(item)
        if place == 0:
            self._results = asyncio.create_task(self._send_when_due())
        if 2 * len(self._gathered) >= len(self._visits):
            self._full.set()
        return (await asyncio.shield(self._results))[place]

    async def _send_when_due(self) -> Sequence[Result]:
        with suppress(TimeoutError):
            async with asyncio.timeout(self._linger):
                await self._full.wait()
        async with self._turn:
            batch, self._gathered = self._gathered, []
            self._full.clear()
            return await self._send(batch)
