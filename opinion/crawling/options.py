"""What the user asked of one crawl, with `-a` and `-s`."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from scrapy import Spider
from scrapy.settings import BaseSettings

from opinion.config import Config, load_config
from opinion.model import CHINA, Clock, OpinionError, wall_clock
from opinion.sources.lists import read_sources
from opinion.topics.sites import read_site_weights
from opinion.topics.source import Source

_YES, _NO = ("1", "true", "yes", "on"), ("0", "false", "no", "off", "none", "")


@dataclass(frozen=True)
class Options:
    config: Config
    topic: str
    clock: Clock
    overrides: dict[str, Any]  # Thresholds and site weights, over the topic's own.
    seeds: tuple[Source, ...] | None
    follow: bool
    learning: bool
    delay: float
    lease_seconds: float


def read_options(spider: Spider, settings: BaseSettings, *, own_start: bool) -> Options:
    """A spider with start requests of its own polls none of the topic's sources."""
    if not (topic := getattr(spider, "topic", None)):
        raise OpinionError("No topic was named. Add -a topic=NAME; `opinion topic list` shows the names.")
    overrides: dict[str, Any] = {
        name: _number(settings, setting, most=1)
        for name in ("alpha", "beta", "gamma")
        if settings.get(setting := f"OPINION_{name.upper()}") is not None
    }
    if sites := getattr(spider, "sites", None):
        overrides["sites"] = read_site_weights(Path(sites))
    seeds = getattr(spider, "seeds", None)
    given = {name: settings[name] for name in ("OPINION_HOME", "REDIS_URL", "MONGO_URI") if settings[name] is not None}
    return Options(
        config=load_config({name: str(value) for name, value in given.items()}),
        topic=topic,
        clock=_clock(settings.get("OPINION_NOW")),
        overrides=overrides,
        seeds=tuple(read_sources(Path(seeds))) if seeds else () if own_start else None,
        follow=_switch("follow", getattr(spider, "follow", False)),
        learning=_switch("OPINION_LEARNING", settings["OPINION_LEARNING"]),
        delay=_number(settings, "DOWNLOAD_DELAY", most=86400),
        lease_seconds=_number(settings, "OPINION_LEASE_SECONDS", least=1, most=86400),
    )


def _number(settings: BaseSettings, name: str, *, least: float = 0, most: float) -> float:
    fault = OpinionError(f"{name}={settings[name]} cannot be used. Give a number from {least} to {most}.")
    try:
        value = float(settings[name])
    except ValueError:
        raise fault from None
    if not least <= value <= most:
        raise fault
    return value


def _switch(name: str, value: object) -> bool:
    if (word := str(value).lower()) not in _YES + _NO:
        raise OpinionError(f"{name}={value} cannot be used. Give 1 or 0.")
    return word in _YES


def _clock(text: str | None) -> Clock:
    if not text:
        return wall_clock
    try:
        moment = datetime.fromisoformat(str(text))
    except ValueError:
        raise OpinionError(f"OPINION_NOW={text} is not a time. Write it like 2026-06-01T12:00:00+08:00.") from None
    return lambda: moment if moment.tzinfo else moment.replace(tzinfo=CHINA)
