"""The website's HTTP server."""

import logging
import socket
from contextlib import ExitStack, closing
from functools import cache

from waitress.server import create_server

from opinion.config import Config
from opinion.frontier import open_frontier
from opinion.model import Clock, OpinionError, wall_clock
from opinion.store import open_store
from opinion.web.accounts import any_account
from opinion.web.app import MOST_BODY_BYTES, create_app
from opinion.web.exposure import Exposure, read_exposure

THREADS = 8


class Website:
    """Bound as soon as it is made, so that a taken port is reported before anything else starts."""

    def __init__(self, config: Config, exposure: Exposure, port: int, clock: Clock) -> None:
        with ExitStack() as opened:
            store = opened.enter_context(closing(open_store(config)))
            if not (exposure.on_loopback or exposure.public_only or any_account(store)):
                raise OpinionError(
                    f"On {exposure.address} other machines could reach the website, so it needs a login. "
                    "Add one with `opinion user add NAME`, or leave out --host."
                )
            frontier = cache(lambda: self._opened.enter_context(closing(open_frontier(config))))
            app = create_app(config, store, frontier, exposure, clock)
            listener = opened.enter_context(_listen(exposure.address, port))
            self._server = create_server(
                app,
                sockets=[listener],
                threads=THREADS,
                ident="opinion",
                max_request_body_size=MOST_BODY_BYTES,
                clear_untrusted_proxy_headers=False,  # They are never believed, but they give a proxy away.
            )
            self._opened = opened.pop_all()
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(exposure.address, exposure.address)
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"

    def run(self) -> None:
        """Answer requests until Ctrl-C or `close`."""
        self._server.run()

    def close(self) -> None:
        self._server.task_dispatcher.shutdown()
        self._server.close()
        self._opened.close()


def make_server(config: Config, host: str, port: int, public_only: bool = False, clock: Clock = wall_clock) -> Website:
    return Website(config, read_exposure(config, host, public_only), port, clock)


def _listen(address: str, port: int) -> socket.socket:
    try:
        return socket.create_server((address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET)
    except OSError as error:
        raise OpinionError(
            f"The website cannot listen on {address}, port {port} ({error.strerror}). Choose another --port or --host."
        ) from error
