"""URLs that the operator pushes to scrapy-redis's start key, `SPIDER:start_urls`."""

from typing import Any

import orjson
from scrapy_redis import defaults

from opinion.crawling.admission import admit, by_key
from opinion.crawling.run import Run, logger
from opinion.scoring.leads import Lead
from opinion.urls import host_of, web_url

_AT_ONCE = 200


async def take_start_urls(run: Run) -> None:
    """They are removed only once admitted, so a crash in between loses none."""
    if not run.config.get("REDIS_URL"):
        return
    name = run.lane.rpartition("/")[2]
    key = run.crawler.settings.get("REDIS_START_URLS_KEY", defaults.START_URLS_KEY) % {"name": name}
    kind, entries = await run.in_frontier(_peek, run.frontier, key)
    if entries:
        urls = filter(None, map(_url_of, entries))
        leads = [Lead(url, site_weight=run.topic.site_weight(host_of(url)), seed=url) for url in urls]
        await admit(run, by_key(leads), again=True)
        await run.in_frontier(_remove, run.frontier, key, kind, entries)
        run.wake()


def _peek(frontier: Any, key: str) -> tuple[bytes, list[bytes]]:
    client = frontier.client
    with frontier.reaching():
        kind = client.type(key)
        if kind == b"set":
            return kind, client.srandmember(key, _AT_ONCE)
        read = {b"list": client.lrange, b"zset": client.zrevrange}.get(kind)
        return kind, read(key, 0, _AT_ONCE - 1) if read else []


def _remove(frontier: Any, key: str, kind: bytes, entries: list[bytes]) -> None:
    with frontier.reaching(), frontier.client.pipeline() as commands:
        for entry in entries:
            if kind == b"list":
                commands.lrem(key, 1, entry)
            else:
                (commands.srem if kind == b"set" else commands.zrem)(key, entry)
        commands.execute()


def _url_of(entry: bytes) -> str | None:
    """A bare URL, or a JSON object with a "url"."""
    try:
        text = str(orjson.loads(entry)["url"])
    except (ValueError, KeyError, TypeError):
        text = entry.decode(errors="replace")
    if not (url := web_url(text)):
        logger.warning("Left out of the start key, as it is no http(s) address: %.200s", text)
    return url
