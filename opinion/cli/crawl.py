"""`opinion crawl`: `scrapy crawl` from any folder."""

import os
from typing import Annotated

import typer

Arguments = Annotated[
    list[str] | None, typer.Option("-a", metavar="NAME=VALUE", help="seeds=FILE, sites=FILE or follow=1.")
]
Settings = Annotated[
    list[str] | None, typer.Option("-s", metavar="NAME=VALUE", help="A Scrapy setting, such as DOWNLOAD_DELAY=2.")
]


def scrapy_options(arguments: list[str] | None, settings: list[str] | None) -> list[str]:
    pairs = [*(("-a", value) for value in arguments or ()), *(("-s", value) for value in settings or ())]
    return [word for pair in pairs for word in pair]


def crawl(
    topic: Annotated[str, typer.Argument(help="A topic's name, or the path of its TOML file.")],
    arguments: Arguments = None,
    settings: Settings = None,
    output: Annotated[
        str | None, typer.Option("-O", metavar="FILE", help="Also write the stored documents to this file.")
    ] = None,
    log_level: Annotated[str | None, typer.Option("-L", metavar="LEVEL", help="Such as DEBUG or INFO.")] = None,
) -> None:
    """Crawl one topic until nothing is waiting. A second run resumes."""
    from scrapy.cmdline import execute

    os.environ["SCRAPY_SETTINGS_MODULE"] = "opinion.settings"
    options = scrapy_options([f"topic={topic}", *(arguments or ())], settings)
    options += ["-O", output] if output else []
    options += ["-L", log_level] if log_level else []
    execute(["opinion", "crawl", "topic", *options])
