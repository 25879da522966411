"""The website's HTTP server."""

import logging
import socket
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cache
from threading import Event, Lock
from typing import Any

from waitress import wasyncore
from waitress.server import create_server

from opinion.config import Config
from opinion.frontier import open_frontier
from opinion.model import OpinionError, wall_clock
from opinion.store import open_store
from opinion.web.accounts import any_account
from opinion.web.app import create_app
from opinion.web.exposure import Exposure, read_exposure
from opinion.web.limits import MOST_UPLOAD_BYTES

THREADS = 8


class Website:
    """Bound as soon as it is made, so that a taken port is reported before anything else starts."""

    def __init__(self, config: Config, exposure: Exposure, port: int) -> None:
        self._stopping, self._running = Event(), Lock()
        self._connections: dict[int, Any] = {}
        with ExitStack() as opened:
            store = opened.enter_context(open_store(config))
            if not (exposure.on_loopback or exposure.public_only or any_account(store)):
                raise OpinionError(
                    f"On {exposure.address} other machines could reach the website, so it needs a login. "
                    "Add one with `opinion user add NAME`, or leave out --host."
                )
            listener = opened.enter_context(_listen(exposure.address, port))
            self.url = _url(*listener.getsockname()[:2])
            if exposure.on_loopback and not config.get("OPINION_PUBLIC_URL"):
                config = replace(config, values={**config.values, "OPINION_PUBLIC_URL": self.url})
            frontier = cache(lambda: self._opened.enter_context(open_frontier(config)))
            server = create_server(
                create_app(config, store, frontier, exposure, wall_clock),
                self._connections,
                sockets=[listener],
                threads=THREADS,
                ident="opinion",
                max_request_body_size=2 * MOST_UPLOAD_BYTES,  # Up to here the application words the refusal.
                clear_untrusted_proxy_headers=False,  # They grant nothing, but they give a proxy away.
            )
            opened.callback(wasyncore.close_all, self._connections)
            opened.callback(server.task_dispatcher.shutdown)
            self._opened = opened.pop_all()
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)

    def run(self) -> None:
        """Answer requests until Ctrl-C, or until another thread calls `close`."""
        with self._running, suppress(KeyboardInterrupt):
            while not self._stopping.is_set():
                wasyncore.loop(timeout=0.5, map=self._connections, count=1)

    def close(self) -> None:
        self._stopping.set()
        with self._running:
            self._opened.close()


def make_server(config: Config, host: str, port: int, public_only: bool = False) -> Website:
    return Website(config, read_exposure(config, host, public_only), port)


def _listen(address: str, port: int) -> socket.socket:
    try:
        return socket.create_server((address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET)
    except OSError as error:
        raise OpinionError(
            f"The website cannot listen on {address}, port {port} ({error.strerror}). Choose another --port or --host."
        ) from error


def _url(address: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
