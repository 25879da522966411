"""A page named on the command line: a saved file or an address."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from opinion.cli.terminal import printable
from opinion.config import Config
from opinion.extraction import office
from opinion.extraction.page import TOO_LARGE, Page
from opinion.extraction.saved import read_saved, saved_page
from opinion.files.text import reading
from opinion.model import CHINA, OpinionError, Record, wall_clock
from opinion.urls import web_url

PageName = Annotated[str, typer.Argument(metavar="FILE_OR_URL", help="A saved page, or an address to fetch.")]
SavedFrom = Annotated[str | None, typer.Option("--url", help="The address that a saved page came from.")]


def load_page(name: str, url: str | None, config: Config, fetched: datetime | None = None) -> Page | bytes:
    """Bytes, if it is a workbook, a Word file or a PDF."""
    if url and not web_url(url):
        raise OpinionError(f'--url "{url}" is no web address. Write it in full, like https://example.org/news/.')
    if "://" in name and (address := web_url(name)):
        from opinion.sources.client import fetch

        reply = fetch(address, config, allow=[address])
        page = reply.body if office.is_known(reply.body) else reply.page(fetched or wall_clock())
    else:
        page = _from_disk(Path(name), url and web_url(url), fetched)
    if isinstance(page, Page) and page.too_large:
        raise OpinionError(f"{name} {TOO_LARGE}. For an archive, use opinion batch.")
    return page


def _from_disk(path: Path, url: str | None, fetched: datetime | None) -> Page | bytes:
    if not path.exists():
        raise OpinionError(
            f"{path} cannot be read (No such file). Give a saved page, or an address starting with http."
        )
    with reading(path), path.open("rb") as file:
        data = read_saved(file, path.name)
    if not data:
        raise OpinionError(f"{path} is empty. Save the page again.")
    if data.startswith(b"WARC/"):
        raise OpinionError(f"{path} is an archive of many pages. Use opinion batch.")
    if office.is_known(data):
        return data
    saved = fetched or datetime.fromtimestamp(path.stat().st_mtime, CHINA)
    return saved_page(data, path.name if path.is_absolute() else path.as_posix(), saved, url)


def print_records(records: Sequence[Record], marks: Sequence[str] = ()) -> None:
    for number, record in enumerate(records, 1):
        day = f"{record.published:%Y-%m-%d}" if record.published else " " * 10
        print(printable(f"{number:3} {marks[number - 1] if marks else ''}{day}  {record.title}"))
        print(printable(f"{' ' * (20 if marks else 16)}{record.url}"))
