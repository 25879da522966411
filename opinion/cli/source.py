"""`opinion source`: add, import, check and switch a topic's sources."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from time import sleep
from typing import Annotated, get_args

import typer

from opinion.cli.options import TopicName
from opinion.cli.terminal import printable
from opinion.config import Config, load_config
from opinion.model import CHINA, OpinionError, wall_clock
from opinion.sources.health import source_health
from opinion.sources.kinds import addresses_of
from opinion.sources.lists import declare, read_sources
from opinion.sources.preview import Preview, try_source, work_out
from opinion.sources.state import forget_source, retire_unused
from opinion.store import open_store
from opinion.store.base import Store
from opinion.store.topic_edits import add_sources, remove_source
from opinion.store.topics import current_topic
from opinion.topics.source import SERVICES, Engine, Kind, Source
from opinion.topics.topic import Topic
from opinion.urls import canonical, host_of

RECORDS_SHOWN = 10
HOSTS_AT_ONCE = 8

app = typer.Typer(help="Add, import and check sources.", no_args_is_help=True)


@dataclass(frozen=True)
class _Opened:
    topic: Topic
    store: Store
    config: Config

    def save(self, sources: Sequence[Source]) -> None:
        add_sources(self.store, self.topic.name, self.config, sources)
        retire_unused(self.store, current_topic(self.store, self.topic.name, self.config))

    def source(self, name: str) -> Source:
        for source in self.topic.sources:
            if name in (source.name, source.url):
                return source
        raise OpinionError(f"{self.topic.name} has no source {name!r}. `opinion source list` shows their names.")


@contextmanager
def _open(topic: str) -> Iterator[_Opened]:
    config = load_config()
    with open_store(config) as store:
        yield _Opened(current_topic(store, topic, config), store, config)


@app.command()
def add(
    url: Annotated[str, typer.Argument(help=f"An address, or one of: {', '.join((*get_args(Engine), *SERVICES))}.")],
    topic: TopicName,
    name: str = "",
    kind: Annotated[str, typer.Option(help=f"One of: {', '.join(get_args(Kind))}.")] = "auto",
    engine: Annotated[str | None, typer.Option(help="The search service at this address, such as searxng.")] = None,
    urgent: Annotated[bool, typer.Option("--urgent", help="Poll it at least every two minutes.")] = False,
    on_topic: Annotated[bool, typer.Option("--on-topic", help="Keep everything that it lists.")] = False,
    render: Annotated[bool, typer.Option("--render", help="Run its scripts in Chromium.")] = False,
    ignore_robots: Annotated[bool, typer.Option("--ignore-robots", help="You have the site's permission.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the preview and save nothing.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Save it even if it cannot be read now.")] = False,
) -> None:
    """Work out the kind of a source, show its records and save it."""
    given = {"kind": kind, "engine": engine}
    given["kind" if url in SERVICES else "engine" if url in get_args(Engine) else "url"] = url
    source = declare(name=name, urgent=urgent, on_topic=on_topic, render=render, ignore_robots=ignore_robots, **given)
    with _open(topic) as opened:
        found = work_out(
            source, opened.topic, opened.store, opened.config, wall_clock, addresses_of(source, opened.config)
        )
        _show(found)
        if found.error and not force:
            raise OpinionError(f"Not added: {printable(found.error)}.")
        if not dry_run:
            opened.save([found.source])
            _say(f"Saved {found.source.name} in {opened.topic.name}.")


@app.command("import")
def import_sources(file: Path, topic: TopicName) -> None:
    """Add the sources listed in an OPML, CSV or xlsx file. Those that the topic has already are left as they are."""
    listed = read_sources(file)
    with _open(topic) as opened:
        known = {canonical(source.url) or source.kind for source in opened.topic.sources}
        names = {source.name for source in opened.topic.sources}
        new = [
            source.model_copy(update={"name": f"{source.name} {source.url}"}) if source.name in names else source
            for source in listed
            if (canonical(source.url) or source.kind) not in known
        ]
        opened.save(new)
    for source in new:
        _say(f"{source.name}\t{source.url}")
    _say(f"Added {len(new)}; {len(listed) - len(new)} known already. Try them with `opinion source check`.")


@app.command()
def check(topic: TopicName, names: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    """Read each enabled source now, or those named: status, record count and newest date. Exits with 1 if any fails."""
    with _open(topic) as opened, ThreadPoolExecutor(HOSTS_AT_ONCE) as pool:
        by_host = defaultdict(list)
        for source in map(opened.source, names) if names else _enabled(opened.topic):
            by_host[host_of(addresses_of(source, opened.config)[0])].append(source)
        _say(f"{'status':7}{'records':>8}  {'newest':17} source")
        failed = 0
        for previews in pool.map(lambda sources: _check_host(opened, sources), by_host.values()):
            for found in previews:
                status = "failed" if found.error else "stale" if found.warning else "ok"
                cause = f": {found.error or found.warning}" if status != "ok" else ""
                _say(f"{status:7}{len(found.records):8}  {_time(found.newest):17} {found.source.name}{cause}")
                failed += status != "ok"
    raise typer.Exit(min(failed, 1))


@app.command("list")
def list_sources(topic: TopicName) -> None:
    """List the sources, with their health and next check."""
    with _open(topic) as opened:
        healths = source_health(opened.store, opened.topic, wall_clock())
    _say(f"{'state':8}{'kind':10}{'next check':17} source")
    for health in healths:
        words = dict.fromkeys(filter(None, (health.name, health.source.url, health.detail)))
        _say(f"{health.state:8}{health.source.kind:10}{_time(health.next_check):17} {'  '.join(words)}")


@app.command()
def enable(
    name: str,
    topic: TopicName,
    ignore_robots: Annotated[bool, typer.Option("--ignore-robots", help="You have the site's permission.")] = False,
) -> None:
    """Turn a source on."""
    _change(topic, name, {"enabled": True} | ({"ignore_robots": True} if ignore_robots else {}))
    _say(f"{name} is on.")


@app.command()
def disable(name: str, topic: TopicName) -> None:
    """Turn a source off, and keep its place."""
    _change(topic, name, {"enabled": False})
    _say(f"{name} is off.")


@app.command()
def remove(name: str, topic: TopicName) -> None:
    """Remove a source. Its documents stay."""
    with _open(topic) as opened:
        source = opened.source(name)
        remove_source(opened.store, opened.topic.name, opened.config, source.name)
        forget_source(opened.store, opened.topic.name, source.name)
    _say(f"Removed {source.name}.")


def _change(topic: str, name: str, changes: dict[str, bool]) -> None:
    with _open(topic) as opened:
        opened.save([opened.source(name).model_copy(update=changes)])


def _enabled(topic: Topic) -> list[Source]:
    if not (sources := [source for source in topic.sources if source.enabled]):
        raise OpinionError(f"{topic.name} has no enabled source. Add one with `opinion source add URL`.")
    return sources


def _check_host(opened: _Opened, sources: list[Source]) -> list[Preview]:
    previews: list[Preview] = []
    for source in sources:
        if previews:
            sleep(1 if source.delay is None else source.delay)
        allow = addresses_of(source, opened.config)
        previews.append(try_source(source, opened.topic, opened.store, opened.config, wall_clock, allow))
    return previews


def _show(found: Preview) -> None:
    if found.records or not found.error:
        _say(f"{found.source.kind}: {found.source.url or found.source.name}, {len(found.records)} records")
    for record in found.records[:RECORDS_SHOWN]:
        _say(f"  {_time(record.published):17} {record.title}  {record.url}")
    if found.warning:
        _say(f"Warning: {found.warning}.")
    if found.feeds and found.source.url not in found.feeds:
        _say(f"The page also advertises a feed with other records: {found.feeds[0]}")


def _time(moment: datetime | None) -> str:
    return f"{moment.astimezone(CHINA):%Y-%m-%d %H:%M}" if moment else "-"


def _say(line: str) -> None:
    print(printable(line), flush=True)
