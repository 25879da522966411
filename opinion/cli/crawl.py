"""`opinion crawl`: `scrapy crawl` from any folder."""

import os
from typing import Annotated

import typer


def crawl(
    topic: Annotated[str, typer.Argument(help="A topic's name, or the path of its TOML file.")],
    arguments: Annotated[
        list[str] | None, typer.Option("-a", metavar="NAME=VALUE", help="seeds=FILE, sites=FILE or follow=1.")
    ] = None,
    settings: Annotated[
        list[str] | None, typer.Option("-s", metavar="NAME=VALUE", help="A Scrapy setting, such as DOWNLOAD_DELAY=2.")
    ] = None,
    output: Annotated[
        str | None, typer.Option("-O", metavar="FILE", help="Also write the stored documents to this file.")
    ] = None,
    log_level: Annotated[str | None, typer.Option("-L", metavar="LEVEL", help="Such as DEBUG or INFO.")] = None,
) -> None:
    """Crawl one topic until nothing is waiting. A second run resumes."""
    from scrapy.cmdline import execute

    os.environ["SCRAPY_SETTINGS_MODULE"] = "opinion.settings"
    given = {"-a": [f"topic={topic}", *(arguments or ())], "-s": settings or [], "-O": [output], "-L": [log_level]}
    options = [word for flag, values in given.items() for value in values if value for word in (flag, value)]
    execute(["opinion", "crawl", "topic", *options])
