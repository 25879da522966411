"""The spider that follows a topic's sources, and the base of users' own spiders."""

from collections.abc import Callable, Iterator
from typing import Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response, TextResponse
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings
from w3lib.encoding import http_content_type_encoding

from opinion.crawling.options import read_options
from opinion.crawling.progress import report_failure
from opinion.crawling.reading import FileItem, read_page
from opinion.crawling.run import Run
from opinion.crawling.visits import visit_of
from opinion.extraction.page import parse_page
from opinion.model import OpinionError
from opinion.scoring.leads import Lead

_HEAVY_COMPONENTS = (
    ("REMOTE_CONTROL_ENABLED", "EXTENSIONS_BASE", "scrapy.extensions.remote_control.RemoteControl"),
    ("COOKIES_ENABLED", "DOWNLOADER_MIDDLEWARES_BASE", "scrapy.downloadermiddlewares.cookies.CookiesMiddleware"),
)


class TopicSpider(Spider):
    """Takes `-a topic=NAME`, `-a seeds=FILE`, `-a sites=FILE` and `-a follow=1`."""

    name = "topic"
    topic: str | None = None
    run: Run | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        settings = crawler.settings
        try:
            if "start_requests" in dir(cls) and cls.start is Spider.start:
                raise OpinionError(
                    f"Scrapy no longer calls start_requests. In {cls.__name__}, write `async def start`."
                )
            spider.run = Run(crawler, read_options(spider, settings, own_start=spider._has_own_start()), spider._lane())
        except OpinionError as error:
            crawler.signals.connect(_refusal(crawler, error), signals.spider_opened, weak=False)
        # The frontier keeps the delay, and AccessMiddleware robots.txt, for all workers together.
        settings.setdict({"DOWNLOAD_DELAY": 0, "ROBOTSTXT_OBEY": False}, "cmdline")
        if spider._lane() and settings.getpriority("COOKIES_ENABLED") == SETTINGS_PRIORITIES["project"]:
            settings.set("COOKIES_ENABLED", True, "spider")  # As the author of a spider expects.
        _leave_out_unused(settings)
        if settings.get("LOG_FILE"):
            settings.set("LOG_LEVEL", "INFO", "spider")
        return spider

    def _has_own_start(self) -> bool:
        return bool(self.start_urls) or type(self).start is not Spider.start

    def _lane(self) -> str | None:
        """Only a spider of the same name can run a user's callbacks, so its URLs are kept apart."""
        shipped = self.name in ("topic", self.topic) and type(self).parse is TopicSpider.parse
        return None if shipped and not self._has_own_start() else self.name

    def parse(self, response: Response, **kwargs: Any) -> Iterator[Any]:
        """Emits the page's links as one batch, and the page itself if it is a document."""
        assert self.run
        visit = visit_of(response)
        lead = visit.lead if visit else Lead(response.url)
        if not isinstance(response, TextResponse) or b"\0\0" in response.body[:1024]:
            yield FileItem(response.body, lead)
            return
        charset = http_content_type_encoding((response.headers.get("Content-Type") or b"").decode("latin-1"))
        yield from read_page(self.run, parse_page(response.body, response.url, charset, self.run.clock()), lead)


def _leave_out_unused(settings: BaseSettings) -> None:
    """Scrapy imports a component before it asks if that is enabled, and these bring large libraries with them."""
    for switch, components, path in _HEAVY_COMPONENTS:
        if not settings.getbool(switch):
            settings[components].pop(path, None)


def _refusal(crawler: Crawler, error: OpinionError) -> Callable[[], None]:
    """Raising from `from_crawler` would bury the message in a traceback."""

    def refuse() -> None:
        report_failure(crawler, str(error))
        raise CloseSpider("failed", error=True)

    return refuse
