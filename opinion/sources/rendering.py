"""Running a page's scripts for a preview. Chromium has no network of its own: each request goes through the client."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from opinion.addresses import USER_AGENT
from opinion.config import Config
from opinion.model import Reason
from opinion.sources.protocol import Fetch, Fetched, FetchFailed

if TYPE_CHECKING:
    from playwright.sync_api import Route

NEEDED = ("document", "script", "xhr", "fetch")
MOST_REQUESTS = 100
PATIENCE_MS = 15_000
OFFLINE = ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"]


def find_chromium(config: Config) -> str | None:
    """None leaves it to Playwright's own copy."""
    installed = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    return config.get("OPINION_CHROMIUM") or next(filter(None, installed), None)


def render(send: Callable[[Fetch], Fetched], request: Fetch, config: Config) -> Fetched:
    try:
        from playwright import sync_api as playwright
    except ImportError:
        raise FetchFailed(Reason.NEEDS_SCRIPTS, 'rendering needs an extra: pip install "opinion[render]"') from None
    first = send(request)
    if first.status != 200:
        return first
    turns = iter(range(MOST_REQUESTS))

    def answer(route: "Route") -> None:
        asked, turn = route.request, next(turns, None)
        if turn is None or asked.resource_type not in NEEDED:
            route.abort()
            return
        part = Fetch(asked.url, asked.method, asked.headers, asked.post_data_buffer or b"")
        try:
            reply = send(replace(part, ignore_robots=request.ignore_robots)) if turn else first
        except FetchFailed:
            route.abort()
            return
        headers = {name: value for name, value in reply.headers.items() if name.startswith(("content-type", "access-"))}
        route.fulfill(status=reply.status, headers=headers, body=reply.body)

    try:
        with playwright.sync_playwright() as driver:
            browser = driver.chromium.launch(executable_path=find_chromium(config), args=OFFLINE)
            page = browser.new_page(user_agent=USER_AGENT, service_workers="block")
            page.route("**/*", answer)
            with suppress(playwright.TimeoutError):  # Some pages never fall silent.
                page.goto(first.url, wait_until="networkidle", timeout=PATIENCE_MS)
            return Fetched(page.url, 200, {"content-type": "text/html; charset=utf-8"}, page.content().encode())
    except playwright.Error as error:
        cause = error.message.splitlines()[0]
        raise FetchFailed(
            Reason.NEEDS_SCRIPTS, f"Chromium failed ({cause}). Set OPINION_CHROMIUM to its path"
        ) from None
