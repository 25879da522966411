"""Where the work runs. An engine only maps plain functions over tasks, so every engine gives the same results."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

from opinion.batch.archives import Piece
from opinion.files.output import writing
from opinion.model import OpinionError

Task = TypeVar("Task")
Result = TypeVar("Result")


def is_remote(path: str) -> bool:
    return "://" in path


class Engine:
    """This process alone."""

    def map(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        return map(work, tasks)

    def read(self, work: Callable[[Piece], Result], pieces: list[Piece], remote: Sequence[str]) -> Iterator[Result]:
        """Work through local pieces, and through paths that only a cluster can open."""
        return self.map(work, pieces)

    @contextmanager
    def folder(self, path: str) -> Iterator[Path]:
        """Where to write files that are to end up at `path`."""
        folder = Path(path).expanduser()
        with writing(path):
            folder.mkdir(parents=True, exist_ok=True)
        yield folder

    def close(self) -> None:
        pass


class Processes(Engine):
    def __init__(self, count: int) -> None:
        self._ahead = 4 * count
        # A fork would share the store's connections.
        self._pool = ProcessPoolExecutor(count, mp_context=get_context("spawn"))

    def map(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        running: deque[Future[Result]] = deque()
        try:
            for task in tasks:
                running.append(self._pool.submit(work, task))
                if len(running) == self._ahead:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        except BrokenProcessPool as error:
            raise OpinionError("A worker was killed, perhaps for want of memory. Try fewer --workers.") from error

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
