"""URL scoring, access rules and pacing on the way to the downloader; links and leases on the way back."""

from collections.abc import AsyncIterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware
from scrapy.exceptions import CloseSpider, NotConfigured
from scrapy.http import Response

from opinion.addresses import ROBOTS_NAME, AddressRule
from opinion.crawling.admission import admit, by_key
from opinion.crawling.channels import note_channel
from opinion.crawling.failures import OVERLOADED, Refused, diagnose, retry_after
from opinion.crawling.fetching import fetched_from
from opinion.crawling.hosts import Hosts
from opinion.crawling.meta import SEED, UNCHECKED, VISIT
from opinion.crawling.requests import pack_request, request_key
from opinion.crawling.resolving import resolve
from opinion.crawling.robots import Robots
from opinion.crawling.run import Run, logger, run_of
from opinion.crawling.visits import Visit, Visits, crashed, visit_of
from opinion.http_rules import is_transient
from opinion.model import Link, OpinionError, Outage, Reason
from opinion.scoring.leads import Lead, LinkBatch, frontier_key
from opinion.scoring.page import is_stale
from opinion.urls import host_of, web_url


class Middleware:
    def __init__(self, run: Run) -> None:
        self.run = run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(run_of(crawler))

    @classmethod
    def of(cls, run: Run) -> Self:
        found = run.crawler.get_downloader_middleware(cls) or run.crawler.get_spider_middleware(cls)
        assert found, f"{cls.__name__} is missing from the settings"
        return found


class UrlScoringMiddleware(Middleware):
    """The one place where a URL is scored, and queued or discarded."""

    async def admit(self, batch: LinkBatch) -> None:
        leads = self.run.aim.leads(batch, self.run.clock())
        await admit(self.run, by_key(leads), ahead=batch.fresh)
        if batch.score is None:
            await note_channel(self.run, batch.parent, leads)

    async def admit_request(self, request: Request, parent: Lead | None) -> None:
        """A request of a user's spider. It is judged by its anchor if `meta` has one, and else taken as wanted."""
        lead = self.run.aim.request(Link(request.url, request.meta.get("anchor") or ""), parent, request.priority)
        assert self.run.crawler.spider
        lead.request = pack_request(request, self.run.crawler.spider)
        await admit(self.run, {request_key(request): lead})

    async def admit_redirect(self, request: Request, visit: Visit) -> None:
        """The target takes over the score, and is not fetched if it is already done."""
        old, url = visit.lead, web_url(request.url) or request.url
        lead = replace(old, url=url, redirects=[*old.redirects, old.url], request=None)
        if old.request:
            assert self.run.crawler.spider
            # Headers that middlewares added may be credentials, and will be added again.
            own = {name: values for name, values in request.headers.items() if name.decode() in old.request["headers"]}
            request = request.replace(errback=visit.own_errback, headers=own)
            lead.request = pack_request(request, self.run.crawler.spider)
        key = request_key(request) if old.request else frontier_key(url)
        if old.request and old.request["method"] != request.method:  # A form that leads back to its own page.
            lead.redirects = []
        if url in lead.redirects or len(lead.redirects) > self.run.crawler.settings.getint("REDIRECT_MAX_TIMES"):
            visit.fail(Reason.REDIRECT_LOOP, url)
        elif key == visit.lease.key:  # Another spelling of the same address, such as https.
            visit.lease = visit.lease._replace(payload=lead.packed())
            visit.put_back()
        else:
            visit.reason, visit.detail = Reason.REDIRECTED, url
            await admit(self.run, {key: self.run.aim.redirected(lead, self.run.clock())})

    def process_request(self, request: Request) -> None:
        """A URL may have grown too old while it waited."""
        if (visit := request.meta.get(VISIT)) and is_stale(visit.lead.date, self.run.clock(), self.run.topic):
            raise Refused(Reason.STALE)


class AccessMiddleware(Middleware):
    """Refuses private addresses and what robots.txt disallows."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.robots = Robots(run)

    async def process_request(self, request: Request) -> None:
        seed = request.meta.get(SEED, "")
        await self.check_address(request.url, seed, proxied=bool(request.meta.get("proxy")))
        if request.meta.get(UNCHECKED) in ("*", host_of(request.url)):
            return
        if (rules := self.robots.at_hand(request.url)) is None:
            await PacingMiddleware.of(self.run).hosts.end_turn(request)  # robots.txt needs the turn first.
            rules = await self.robots.load(request.url, seed)
        if not rules.can_fetch(request.url, ROBOTS_NAME):
            raise Refused(Reason.ROBOTS, f"robots.txt disallows {request.url}")

    async def check_address(self, url: str, seed: str, *, proxied: bool) -> None:
        def permitted(address: str | None = None) -> bool:
            return self.run.addresses.permits(url, address) or AddressRule.allowing([seed]).permits(url, address)

        host, timeout = host_of(url), self.run.crawler.settings.getfloat("DNS_TIMEOUT")
        if not permitted() or not (proxied or host.startswith("[") or permitted(await resolve(host, timeout))):
            raise Refused(Reason.PRIVATE_ADDRESS, f"{host} is a private address that is no source or seed")


class PacingMiddleware(Middleware):
    """Keeps the delay, Crawl-delay and Retry-After across all workers, and backs off from a failing host."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.hosts = Hosts(run)

    async def process_request(self, request: Request) -> None:
        await self.hosts.take_turn(request)

    async def process_response(self, request: Request, response: Response) -> Response:
        pause = retry_after(response) if response.status >= 400 else 0
        # One page may be broken on a healthy host, but without its robots.txt no page can be fetched.
        failed = is_transient(response.status) if request.meta.get(UNCHECKED) == "*" else response.status in OVERLOADED
        await self.hosts.end_turn(request, failed=failed, pause=pause)
        return response

    async def process_exception(self, request: Request, exception: Exception) -> None:
        await self.hosts.end_turn(request, failed=None if isinstance(exception, Refused) else diagnose(exception)[2])


class QuickMetaRefreshMiddleware(MetaRefreshMiddleware):
    """The stock middleware decodes every page to look for the tag."""

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        return super().process_response(request, response) if b"refresh" in response.body[:4096].lower() else response


class ArchiveMiddleware(Middleware):
    """Writes each page to the WARC file that OPINION_WARC names."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        if not (path := run.crawler.settings.get("OPINION_WARC")):
            raise NotConfigured
        from opinion.extraction.warc import Archive

        self.archive = Archive(Path(path))

    def process_response(self, request: Request, response: Response) -> Response:
        # Requests with credentials never follow redirects, and their replies are no public pages.
        if response.status == 200 and not request.meta.get("dont_redirect") and request.meta.get(UNCHECKED) != "*":
            reply = fetched_from(response)
            self.archive.write(reply.url, reply.status, reply.headers, reply.body, self.run.clock())
        return response


class VisitMiddleware(Middleware):
    """A spider middleware. It admits a callback's links and requests before the page's lease may end."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.visits = Visits(run)

    async def process_spider_output(self, response: Response | None, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        visit, scoring = self._relay(visit_of(response)), UrlScoringMiddleware.of(self.run)
        try:
            async for output in result:
                if isinstance(output, Visit):  # An errback says whose output follows.
                    visit = visit or self._relay(output)
                elif isinstance(output, LinkBatch):
                    await scoring.admit(output)
                    if visit and output.score is None:
                        visit.conclude(Reason.INDEX)
                elif isinstance(output, Request):
                    await self._admit(output, visit)
                elif output is not None:
                    if visit:
                        visit.pending += 1
                    yield output
        except Exception as error:
            if visit and not isinstance(error, CloseSpider):
                crashed(visit, error)
            raise
        finally:
            if visit:
                self.visits.count_down(visit)

    async def _admit(self, request: Request, visit: Visit | None) -> None:
        """A request that cannot be shared costs only itself, and leaves its page in the error queue."""
        try:
            await UrlScoringMiddleware.of(self.run).admit_request(request, visit.lead if visit else None)
        except Outage:
            raise
        except OpinionError as error:
            logger.error(error)
            if visit:
                crashed(visit, error)

    def _relay(self, visit: Visit | None) -> Visit | None:
        if visit:
            visit.relaying, visit.pending = True, visit.pending + 1
        return visit
