"""Keep a number of crawl processes running for each topic."""

import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass

logger = logging.getLogger("opinion")
_LONGEST_PAUSE = 300
_TO_STOP = 60
if sys.platform == "win32":
    _STOP = signal.CTRL_BREAK_EVENT
else:
    _STOP = signal.SIGTERM


@dataclass
class _Worker:
    process: subprocess.Popen[bytes] | None = None
    started: float = 0
    pause: float = 1  # Before the next start. It doubles while the worker keeps failing early.
    due: float = 0


class Workers:
    def __init__(self, count: int, options: Sequence[str]) -> None:
        self.count = count
        self.options = options
        self._workers: dict[tuple[str, int], _Worker] = {}
        self._leaving: list[subprocess.Popen[bytes]] = []

    def tend(self, topics: Collection[str]) -> None:
        """Start what is missing or has died, and stop what is no longer wanted."""
        wanted = {(topic, number) for topic in topics for number in range(self.count)}
        for key in self._workers.keys() - wanted:
            if process := self._workers.pop(key).process:
                process.send_signal(_STOP)
                self._leaving.append(process)
        self._leaving = [process for process in self._leaving if process.poll() is None]
        now = time.monotonic()
        for key in sorted(wanted):
            worker = self._workers.setdefault(key, _Worker())
            if worker.process and (status := worker.process.poll()) is not None:
                worker.pause = 1 if now - worker.started > _LONGEST_PAUSE else min(2 * worker.pause, _LONGEST_PAUSE)
                worker.process, worker.due = None, now + worker.pause
                logger.warning("A worker of %s ended (%s), and starts again in %.0f s.", key[0], status, worker.pause)
            if not worker.process and now >= worker.due:
                worker.process, worker.started = self._start(key[0]), now

    def _start(self, topic: str) -> subprocess.Popen[bytes]:
        """In a group of its own: a second signal, from the terminal's Ctrl-C, would cut its clean stop short."""
        command = [sys.executable, "-m", "opinion", "crawl", topic, "-a", "follow=1", *self.options]
        command += ["-s", "OPINION_SUMMARY=0", "-s", "OPINION_LIVE=0"]
        if sys.platform == "win32":
            return subprocess.Popen(command, creationflags=subprocess.CREATE_NEW_PROCESS_GROUP)
        return subprocess.Popen([*command, "-s", f"OPINION_PARENT={os.getpid()}"], start_new_session=True)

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
