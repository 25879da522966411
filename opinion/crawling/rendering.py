"""Pages that need scripts, through scrapy-playwright. Whatever Chromium asks for is fetched by the crawl itself."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from opinion.crawling.failures import Refused
from opinion.crawling.meta import UNCHECKED
from opinion.crawling.run import Run, run_of
from opinion.model import Outage, Reason
from opinion.sources import rendering
from opinion.sources.protocol import Fetch, Fetched, FetchFailed
from opinion.urls import host_of

if TYPE_CHECKING:
    from playwright.async_api import Page, Route

RENDERED = {"render": True}  # A request's meta.
PAGES_AT_ONCE = 3
SCRIPTS_KEPT = 50
SCRIPT_LIFE = 3600


class RenderMiddleware:
    """Replaces a downloaded page by what it shows once its scripts have run. Chromium starts on first use."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._handler: Any = None
        self._starting = asyncio.Lock()
        self._tabs = asyncio.Semaphore(PAGES_AT_ONCE)
        self._scripts: dict[str, Fetched] = {}
        run.crawler.signals.connect(self._close, signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(run_of(crawler))

    async def process_response(self, request: Request, response: Response) -> Response:
        if not (request.meta.get("render") and response.status == 200 and isinstance(response, HtmlResponse)):
            return response
        try:
            from playwright.async_api import Error

            handler = await self._started()
        except ImportError:
            raise Refused(Reason.NEEDS_SCRIPTS, rendering.NO_EXTRA) from None
        try:
            async with self._tabs:
                shown = await handler.download_request(self._showing(request, response))
        except Error as error:
            raise Refused(Reason.NEEDS_SCRIPTS, rendering.explain(error.message)) from None
        headers = {"Content-Type": rendering.SHOWN_TYPE}
        return response.replace(body=shown.text.encode(), headers=headers, encoding="utf-8")

    async def _started(self) -> Any:
        from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

        async with self._starting:
            if self._handler is None:
                self._handler = ScrapyPlaywrightDownloadHandler.from_crawler(self.run.crawler)
                self._handler.config.launch_options = rendering.launch_options(self.run.config)
                await self._handler._maybe_launch_in_thread()  # It waits for a signal that has long been sent.
        return self._handler

    def _showing(self, request: Request, response: HtmlResponse) -> Request:
        from scrapy_playwright.page import PageMethod

        loop, tab = asyncio.get_running_loop(), rendering.Tab(request.meta.get(UNCHECKED) and host_of(response.url))
        first = Fetched(response.url, 200, {"content-type": rendering.SHOWN_TYPE}, response.text.encode())

        async def answer(route: "Route") -> None:
            reply = first if tab.is_opening() else None
            if not reply and (wanted := tab.wants(route.request)):
                # On Windows, Playwright runs on a loop of its own.
                part = self._part(wanted, is_script=route.request.resource_type == "script")
                reply = await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(part, loop))
            await (route.fulfill(**rendering.fulfilment(reply)) if reply else route.abort())

        async def intercept(page: "Page", _: Request) -> None:
            await page.route("**/*", answer)

        meta = {
            "playwright": True,
            "playwright_context_kwargs": rendering.CONTEXT,
            "playwright_page_init_callback": intercept,
            "playwright_page_goto_kwargs": {"wait_until": "commit"},
            "playwright_page_methods": [PageMethod(_settle)],
            "verbatim_url": True,
        }
        return Request(response.url, meta=meta)

    async def _part(self, wanted: Fetch, *, is_script: bool) -> Fetched | None:
        """A site's pages share their scripts, and each request costs the host's delay."""
        from opinion.crawling.fetching import fetch

        if reply := self._scripts.get(wanted.url):
            return reply
        try:
            reply = await fetch(self.run, wanted)
        except (FetchFailed, Refused, Outage):
            return None
        if is_script and reply.status == 200 and "?" not in wanted.url and len(self._scripts) < SCRIPTS_KEPT:
            self._scripts[wanted.url] = reply
            asyncio.get_running_loop().call_later(SCRIPT_LIFE, self._scripts.pop, wanted.url, None)
        return reply

    async def _close(self) -> None:
        if self._handler:
            await self._handler.close()


async def _settle(page: "Page") -> None:
    from playwright.async_api import TimeoutError as Restless

    with suppress(Restless):  # Some pages never fall silent.
        await page.wait_for_load_state("networkidle", timeout=rendering.PATIENCE_MS)
