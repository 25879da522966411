"""`opinion run`: workers for every enabled topic, and the website."""

import logging
import signal
import threading
import time
from contextlib import ExitStack, closing, suppress
from typing import Annotated

import typer

from opinion.cli.crawl import Arguments, Settings, scrapy_options
from opinion.cli.workers import Workers
from opinion.config import load_config
from opinion.frontier import open_frontier
from opinion.frontier.binding import check_store
from opinion.model import OpinionError, Outage, wall_clock
from opinion.store import open_store
from opinion.store.topics import current_topic, enabled_topics


def run(
    topics: Annotated[
        list[str] | None, typer.Option("--topic", metavar="NAME", help="Run this topic in place of the enabled ones.")
    ] = None,
    workers: Annotated[int, typer.Option(min=1, max=64, help="Crawl processes for each topic.")] = 1,
    website: Annotated[bool, typer.Option(help="Serve the website too.")] = True,
    host: Annotated[str, typer.Option(help="The address of the website and the metrics.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    metrics_port: Annotated[int | None, typer.Option(min=1, max=65535, help="Serve Prometheus metrics here.")] = None,
    arguments: Arguments = None,
    settings: Settings = None,
) -> None:
    """Keep all enabled topics up to date until stopped: polls, crawl, analysis, delivery and the website."""
    if shared := [word for word in settings or () if word.startswith(("OPINION_HOME=", "REDIS_URL=", "MONGO_URI="))]:
        raise OpinionError(f"Set {shared[0].partition('=')[0]} in the environment, so that the website has it too.")
    config = load_config()
    logging.basicConfig(format="%(asctime)s %(message)s")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as opened, suppress(KeyboardInterrupt):
        store, frontier = opened.enter_context(open_store(config)), opened.enter_context(open_frontier(config))
        check_store(frontier, store)
        names = [current_topic(store, name, config).name for name in topics or enabled_topics(store, config)]
        if website:
            from opinion.web.server import make_server

            server = opened.enter_context(closing(make_server(config, host, port)))
            threading.Thread(target=server.run, daemon=True).start()
            print(f"The website is at {server.url}", flush=True)
        if metrics_port:
            from opinion.delivery.metrics import Metrics

            opened.enter_context(Metrics(store, frontier, wall_clock).served(host, metrics_port))
        waiting = "No topic is enabled yet: `opinion topic enable food_safety` starts one."
        print(f"Following {', '.join(names)}." if names else waiting, "Ctrl-C stops.", flush=True)
        crew = Workers(workers, scrapy_options(arguments, settings), config.writable_home())
        opened.callback(crew.close)
        while True:
            crew.tend(names)
            time.sleep(1)
            with suppress(Outage):  # The workers report it, and wait.
                names = names if topics else enabled_topics(store, config)
