"""Which module reads each kind of source, and which addresses that involves."""

from collections.abc import Callable

from opinion.config import Config
from opinion.sources.engines import ENGINES
from opinion.sources.listed import read_listed
from opinion.sources.protocol import Steps
from opinion.sources.search import read_search
from opinion.sources.site_search import read_form
from opinion.sources.visit import Visit
from opinion.sources.weibo import read_hot_searches, read_weibo
from opinion.sources.weibo_session import DESKTOP, MOBILE, SEARCH, weibo_address
from opinion.sources.x import read_x, x_address
from opinion.topics.source import Kind, Source
from opinion.topics.topic import Topic

READERS: dict[Kind, Callable[[Visit], Steps[None]]] = {
    "auto": read_listed,
    "page": read_listed,
    "feed": read_listed,
    "sitemap": read_listed,
    "json": read_listed,
    "form": read_form,
    "search": read_search,
    "weibo": read_weibo,
    "weibo_hot": read_hot_searches,
    "x": read_x,
}


def addresses_of(source: Source, config: Config) -> list[str]:
    """The URLs that the operator gave for a source. Its polls begin at the first one's host."""
    if source.kind == "x":
        return [x_address(config)]
    if source.kind in ("weibo", "weibo_hot"):
        return [weibo_address(config, site) for site in (DESKTOP, MOBILE, SEARCH)]
    usual = ENGINES[source.engine].url if source.engine else None
    return [url for url in (source.url or usual, source.more) if url]


def topic_addresses(topic: Topic, config: Config) -> list[str]:
    return [url for source in topic.sources for url in addresses_of(source, config)]
