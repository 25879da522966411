"""Which module reads each kind of source, and which addresses that involves. Each is imported when first needed."""

from collections.abc import Callable

from opinion.config import Config
from opinion.sources.listed import read_listed
from opinion.sources.protocol import Steps
from opinion.sources.visit import Visit
from opinion.topics.source import Kind, Source
from opinion.topics.topic import Topic


def reader_of(kind: Kind) -> Callable[[Visit], Steps[None]]:
    if kind == "form":
        from opinion.sources.site_search import read_form

        return read_form
    if kind == "search":
        from opinion.sources.search import read_search

        return read_search
    if kind in ("weibo", "weibo_hot"):
        from opinion.sources.weibo import read_hot_searches, read_weibo

        return read_weibo if kind == "weibo" else read_hot_searches
    if kind == "x":
        from opinion.sources.x import read_x

        return read_x
    return read_listed


def addresses_of(source: Source, config: Config) -> list[str]:
    """The URLs that the operator gave for a source. Its polls begin at the first one's host."""
    if source.kind == "x":
        from opinion.sources.x import x_address

        return [x_address(config)]
    if source.kind in ("weibo", "weibo_hot"):
        from opinion.sources.weibo_session import DESKTOP, MOBILE, SEARCH, weibo_address

        return [weibo_address(config, site) for site in (DESKTOP, MOBILE, SEARCH)]
    if source.engine and not source.url:
        from opinion.sources.engines import ENGINES

        return [url for url in (ENGINES[source.engine].url, source.more) if url]
    return [url for url in (source.url, source.more) if url]


def topic_addresses(topic: Topic, config: Config) -> list[str]:
    return [url for source in topic.sources for url in addresses_of(source, config)]
