"""`opinion demo`: the whole product on a synthetic web, with no network."""

import signal
import sys
from contextlib import closing
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from opinion.analysis.ranks import story_rank
from opinion.config import Config
from opinion.demo import run
from opinion.demo.web import DemoWeb
from opinion.model import wall_clock
from opinion.store import open_store
from opinion.store.base import Store
from opinion.store.search import Filters, search
from opinion.web.server import make_server

SHOWN = 10


def demo(
    serve: Annotated[bool | None, typer.Option(help="End in the website. Default: only from a terminal.")] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="Default: any free one.")] = 0,
) -> None:
    """Crawl a bundled synthetic web, offline, and show the results. Your own data and settings are left alone."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the temporary home is removed.
    with TemporaryDirectory(prefix="opinion-demo-", ignore_cleanup_errors=True) as home, DemoWeb(wall_clock()) as web:
        config = run.demo_config(Path(home), web)
        print(f"Running `scrapy crawl {run.TOPIC}` on {len(web.sites)} synthetic sites on this machine.")
        print("One site and one page are broken on purpose.", flush=True)
        run.crawl(config, web)
        with open_store(config) as store:
            run.analyse_crawl(store, config, wall_clock())
            _print_stories(store, wall_clock())
            if sys.stdout.isatty() if serve is None else serve:
                run.furnish(store, config, wall_clock())
                _serve(config, web, port)
            else:
                print("To see all this on the website: opinion demo --serve")


def _print_stories(store: Store, now: datetime) -> None:
    print("\nThe top stories (all invented):\n\nrank  copies  section / headline")
    for row in search(store, run.TOPIC, "", Filters(order="rank"), limit=SHOWN).rows:
        section = f"{row['section']} / " if row.get("section") else ""
        print(f"{story_rank(row, now).total:4.2f}  {row['copies']:6}  {section}{row['title']}")
    print(flush=True)


def _serve(config: Config, web: DemoWeb, port: int) -> None:
    with closing(make_server(config, "127.0.0.1", port)) as website:
        missed = next(article for article in web.articles if article.channel == "unlisted")
        print(f"A source to try adding: {web.url('evening', '/health/')}")
        print(f"An article to paste into a report: {web.url(missed.site, missed.path)}")
        print(f"The website is at {website.url} (Ctrl-C stops it, and removes the demo's data)", flush=True)
        website.run()
