"""Running a page's scripts. Chromium has no network of its own, so each request obeys the rules of its driver."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from opinion.addresses import USER_AGENT
from opinion.config import Config
from opinion.model import Reason
from opinion.sources.protocol import Fetch, Fetched, FetchFailed
from opinion.urls import host_of

if TYPE_CHECKING:
    from playwright import async_api, sync_api

NEEDED = ("document", "script", "xhr", "fetch")
MOST_REQUESTS = 100
PATIENCE_MS = 45_000
SHOWN_TYPE = "text/html; charset=utf-8"
CONTEXT: dict[str, Any] = {"user_agent": USER_AGENT, "service_workers": "block", "accept_downloads": False}
NO_EXTRA = "rendering needs an extra: pip install scrapy-playwright"
_OFFLINE = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
]


@dataclass
class Tab:
    """Decides which of one page's requests are made."""

    exempt_host: str | None  # The operator has set its robots.txt aside.
    opened: bool = False
    requests: int = 0

    def is_opening(self) -> bool:
        """True once: the first request is for the page itself, which is already at hand."""
        opening, self.opened = not self.opened, True
        return opening

    def wants(self, asked: "sync_api.Request | async_api.Request") -> Fetch | None:
        if asked.resource_type not in NEEDED or asked.method not in ("GET", "POST") or self.requests >= MOST_REQUESTS:
            return None
        self.requests += 1
        exempt = host_of(asked.url) == self.exempt_host
        return Fetch(asked.url, asked.method, asked.headers, asked.post_data_buffer or b"", ignore_robots=exempt)


def launch_options(config: Config) -> dict[str, Any]:
    """With no Chromium named or on the path, Playwright looks for its own."""
    installed = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    return {"executable_path": config.get("OPINION_CHROMIUM") or next(installed, None), "args": _OFFLINE}


def fulfilment(reply: Fetched) -> dict[str, Any]:
    headers = {name: value for name, value in reply.headers.items() if name.startswith(("content-type", "access-"))}
    return {"status": reply.status, "headers": headers, "body": reply.body}


def explain(message: str) -> str:
    advice = ". Install Chromium, or set OPINION_CHROMIUM to its path" if "launch" in message else ""
    return f"Chromium failed ({message.partition(chr(10))[0]}){advice}"


def render(send: Callable[[Fetch], Fetched], request: Fetch, config: Config) -> Fetched:
    """For the blocking client."""
    try:
        from playwright import sync_api
    except ImportError:
        raise FetchFailed(Reason.NEEDS_SCRIPTS, NO_EXTRA) from None
    first = send(request)
    if first.status != 200:
        return first
    first = Fetched(first.url, 200, {"content-type": SHOWN_TYPE}, first.text().encode())
    tab = Tab(host_of(first.url) if request.ignore_robots else None)

    def answer(route: "sync_api.Route") -> None:
        reply = first if tab.is_opening() else None
        if not reply and (wanted := tab.wants(route.request)):
            with suppress(FetchFailed):
                reply = send(wanted)
        if reply:
            route.fulfill(**fulfilment(reply))
        else:
            route.abort()

    try:
        with sync_api.sync_playwright() as driver:
            page = driver.chromium.launch(**launch_options(config)).new_page(**CONTEXT)
            page.route("**/*", answer)
            with suppress(sync_api.TimeoutError):  # Some pages never fall silent.
                page.goto(first.url, wait_until="networkidle", timeout=PATIENCE_MS)
            return Fetched(first.url, 200, first.headers, page.content().encode())
    except sync_api.Error as error:
        raise FetchFailed(Reason.NEEDS_SCRIPTS, explain(error.message)) from None
