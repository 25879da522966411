"""The sites and articles of the synthetic web, dated back from a given moment."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from importlib.resources import files
from typing import Any

from opinion.model import CHINA

REPRINT_DELAY = timedelta(minutes=30)


@dataclass(frozen=True)
class Site:
    title: str
    weight: float
    sources: dict[str, str]  # Path: name.
    gone: bool = False


@dataclass(frozen=True)
class Article:
    site: str
    path: str
    channel: str
    title: str
    paragraphs: list[str]
    published: datetime
    credit: str
    gone: bool


def read_sites() -> dict[str, Site]:
    return {name: Site(**fields) for name, fields in _read("sites").items()}


def read_articles(sites: dict[str, Site], now: datetime) -> list[Article]:
    """Originals and their reprints, newest first."""
    copies = (copy for number, fields in enumerate(_read("articles")) for copy in _copies(number, fields, sites, now))
    return sorted(copies, key=lambda article: article.published, reverse=True)


def _copies(number: int, fields: dict[str, Any], sites: dict[str, Site], now: datetime) -> Iterator[Article]:
    published = now.astimezone(CHINA) - timedelta(hours=fields["hours"], minutes=number * 7 % 25)
    for place, site in enumerate([fields["site"], *fields.get("reprints", [])]):
        retitled = place % 3 == 2  # As real reprints often are.
        yield Article(
            site=site,
            path=f"/news/{4100 + number}.html",
            channel=fields.get("channel", ""),
            title=f"关注｜{fields['title']}" if retitled else fields["title"],
            paragraphs=fields["body"].strip().splitlines(),
            published=published + place * REPRINT_DELAY,
            credit=sites[fields["site"]].title,
            gone=fields.get("gone", False),
        )


def _read(name: str) -> Any:
    return tomllib.loads(files("opinion.demo").joinpath(f"{name}.toml").read_text(encoding="utf-8"))[name]
