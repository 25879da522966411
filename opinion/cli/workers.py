"""Keep a number of crawl processes running for each topic.

A worker runs for as long as we hold a file's lock for it. That stops it cleanly on Windows too, which has no signal
for this, and the system lets go of the lock if we are killed.
"""

import logging
import subprocess
import sys
import time
import uuid
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import BaseFileLock, FileLock

logger = logging.getLogger("opinion")
_LONGEST_PAUSE = 300
_TO_STOP = 60


@dataclass
class _Worker:
    lock: BaseFileLock
    process: subprocess.Popen[bytes] | None = None
    started: float = 0
    pause: float = 1  # Before the next start. It doubles while the worker keeps failing early.
    due: float = 0


class Workers:
    def __init__(self, count: int, options: Sequence[str], home: Path) -> None:
        self.count = count
        self.options = options
        # Not among the system's temporary files, which are cleared while a long run goes on.
        self._locks = TemporaryDirectory(prefix="locks-", dir=home, ignore_cleanup_errors=True)
        self._workers: dict[tuple[str, int], _Worker] = {}
        self._leaving: list[subprocess.Popen[bytes]] = []

    def tend(self, topics: Collection[str]) -> None:
        """Start what is missing or has died, and stop what is no longer wanted."""
        wanted = {(topic, number) for topic in topics for number in range(self.count)}
        for key in self._workers.keys() - wanted:
            worker = self._workers.pop(key)
            worker.lock.release()
            self._leaving += [worker.process] if worker.process else []
        for key in wanted - self._workers.keys():
            self._workers[key] = _Worker(FileLock(Path(self._locks.name, uuid.uuid4().hex)))
            self._workers[key].lock.acquire()
        self._leaving = [process for process in self._leaving if process.poll() is None]
        now = time.monotonic()
        for (topic, _), worker in sorted(self._workers.items()):
            if worker.process and (status := worker.process.poll()) is not None:
                worker.pause = 1 if now - worker.started > _LONGEST_PAUSE else min(2 * worker.pause, _LONGEST_PAUSE)
                worker.process, worker.due = None, now + worker.pause
                logger.warning("A worker of %s ended (%s), and starts again in %.0f s.", topic, status, worker.pause)
            if not worker.process and now >= worker.due:
                worker.process, worker.started = self._start(topic, worker.lock), now

    def _start(self, topic: str, lock: BaseFileLock) -> subprocess.Popen[bytes]:
        """In a group of its own: closing the terminal would otherwise cut its clean stop short."""
        command = [sys.executable, "-m", "opinion", "crawl", topic, "-a", "follow=1", *self.options]
        command += ["-s", "OPINION_SUMMARY=0", "-s", "OPINION_LIVE=0", "-s", f"OPINION_WHILE_LOCKED={lock.lock_file}"]
        if sys.platform == "win32":
            return subprocess.Popen(command, creationflags=subprocess.CREATE_NEW_PROCESS_GROUP)
        return subprocess.Popen(command, start_new_session=True)

    def close(self) -> None:
        self.tend(())
        deadline = time.monotonic() + _TO_STOP
        try:
            while self._leaving and time.monotonic() < deadline:
                time.sleep(0.1)
                self.tend(())
        finally:
            for process in self._leaving:
                process.kill()
            self._locks.cleanup()
