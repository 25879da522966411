"""`opinion serve`: the website."""

import signal
from contextlib import closing
from typing import Annotated

import typer

from opinion.config import load_config
from opinion.web.server import make_server


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    host: Annotated[
        str, typer.Option(help="Any address but loopback needs a login (`opinion user add`).")
    ] = "127.0.0.1",
    public_only: Annotated[
        bool,
        typer.Option("--public-only", help="Serve only the WeChat callback and the confirm and unsubscribe pages."),
    ] = False,
) -> None:
    """Serve the website. `opinion run` does too, and keeps its contents up to date."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Stop as cleanly as on Ctrl-C.
    with closing(make_server(load_config(), host, port, public_only)) as website:
        print(f"The website is at {website.url} (Ctrl-C stops it)", flush=True)
        website.run()
