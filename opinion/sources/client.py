"""A small blocking client for previews and checks, under the crawl's rules: robots.txt, addresses, size and time."""

import socket
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, Self
from urllib import request as urllib_request

import httpx
from ada_url import URL, join_url
from protego import Protego
from w3lib.html import get_meta_refresh

from opinion.addresses import ROBOTS_NAME, USER_AGENT, AddressRule, endpoint
from opinion.config import Config
from opinion.http_rules import robots_text
from opinion.model import Reason
from opinion.sources.protocol import Fetch, Fetched, FetchFailed, Found, Result, Steps
from opinion.urls import host_of, web_url

LARGEST = 20 * 2**20
SECONDS = 30
REDIRECTS = 10
QUICK_REFRESH = 5
REDIRECTING = (301, 302, 303, 307, 308)


def fetch(url: str, config: Config, allow: Iterable[str] = ()) -> Fetched:
    """One page. `allow` holds the URLs, given by the operator, whose host and port may be private."""
    with Client(config, allow) as client:
        reply = client.send(Fetch(url))
    if reply.status >= 400:
        raise FetchFailed(Reason.HTTP_ERROR, f"{host_of(reply.url)} answered HTTP {reply.status}")
    return reply


class Client:
    """For one thread."""

    def __init__(self, config: Config, allow: Iterable[str] = ()) -> None:
        self._config = config
        self._rule = AddressRule.allowing(allow)
        self._pools: dict[str | None, httpx.HTTPTransport] = {}
        self._robots: dict[str, Protego] = {}
        self._last_sent: dict[str, float] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for pool in self._pools.values():
            pool.close()

    def drive(self, steps: Steps[Result], on_found: Callable[[Found], object]) -> Result:
        try:
            step = next(steps)
            while True:
                if isinstance(step, Found):
                    on_found(step)
                    step = next(steps)
                    continue
                try:
                    reply = self.send(step)
                except FetchFailed as failure:
                    step = steps.throw(failure)
                else:
                    step = steps.send(reply)
        except StopIteration as end:
            result: Result = end.value
            return result

    def send(self, request: Fetch) -> Fetched:
        if request.render:
            from opinion.sources.rendering import render

            return render(self.send, replace(request, render=False), self._config)
        for _ in range(REDIRECTS):
            if not (url := web_url(request.url)):
                raise FetchFailed(Reason.NOT_A_PAGE, f"{request.url[:200]!r} is not a web address")
            request = replace(request, url=url)
            self._check_address(url)
            if not request.ignore_robots and not self._robots_of(url).can_fetch(url, ROBOTS_NAME):
                raise FetchFailed(Reason.ROBOTS, f"robots.txt of {host_of(url)} disallows this page")
            reply = self._exchange(request)
            if not (request.follow_redirects and (location := _location(reply))):
                return reply
            request = _redirected(request, reply, location)
        raise FetchFailed(Reason.REDIRECT_LOOP, f"{host_of(request.url)} redirects without end")

    def _robots_of(self, url: str) -> Protego:
        origin = URL(url).origin
        if origin not in self._robots:
            reply = self.send(Fetch(f"{origin}/robots.txt", ignore_robots=True))
            if (rules := robots_text(reply.status, reply.body)) is None:
                raise FetchFailed(Reason.HTTP_ERROR, f"robots.txt of {host_of(url)} answered HTTP {reply.status}")
            self._robots[origin] = Protego.parse(rules)
        return self._robots[origin]

    def _check_address(self, url: str, address: str | None = None) -> None:
        if not self._rule.permits(url, address):
            raise FetchFailed(
                Reason.PRIVATE_ADDRESS, f"{host_of(url)} is a private address, and is not one of the sources"
            )

    def _exchange(self, request: Fetch) -> Fetched:
        url, host, proxy = request.url, host_of(request.url), self._proxy_for(request.url)

        def check_peer(event: str, details: dict[str, Any]) -> None:
            # The name may resolve differently the second time.
            if event == "connection.connect_tcp.complete" and not proxy:
                self._check_address(url, details["return_value"].get_extra_info("server_addr")[0])

        if host in self._last_sent:
            time.sleep(max(0, self._last_sent[host] + request.delay - time.monotonic()))
        self._last_sent[host] = time.monotonic()
        headers = {"User-Agent": USER_AGENT, "Accept": "*/*", "Accept-Encoding": "gzip", **request.headers}
        options = {"trace": check_peer, "timeout": httpx.Timeout(SECONDS).as_dict()}
        try:
            for *_, address in () if proxy else socket.getaddrinfo(host.strip("[]"), None):
                self._check_address(url, str(address[0]))
            if proxy not in self._pools:
                self._pools[proxy] = httpx.HTTPTransport(proxy=proxy)
            sent = httpx.Request(request.method, url, headers=headers, content=request.body or None, extensions=options)
            response = self._pools[proxy].handle_request(sent)
            return Fetched(url, response.status_code, _headers(response), _read(response, host))
        except (httpx.LocalProtocolError, httpx.InvalidURL, UnicodeError):  # Their messages can quote a credential.
            raise FetchFailed(Reason.NETWORK_ERROR, f"the request to {host} has an invalid address or header") from None
        except (httpx.HTTPError, OSError) as error:
            raise FetchFailed(Reason.NETWORK_ERROR, f"{host} could not be reached ({error})") from None

    def _proxy_for(self, url: str) -> str | None:
        def setting(name: str) -> str | None:
            return self._config.get(name) or self._config.get(name.upper())

        bypass = urllib_request.proxy_bypass_environment  # type: ignore[attr-defined]
        proxy = setting(f"{url.partition(':')[0]}_proxy")
        if not proxy or bypass(URL(url).host, {"no": setting("no_proxy") or ""}):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"


def _headers(response: httpx.Response) -> dict[str, str]:
    return {name: "\n".join(response.headers.get_list(name)) for name in response.headers}


def _read(response: httpx.Response, host: str) -> bytes:
    body, deadline = bytearray(), time.monotonic() + SECONDS
    try:
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > LARGEST:
                raise FetchFailed(Reason.TOO_LARGE, f"the reply of {host} is larger than {LARGEST // 2**20} MB")
            if time.monotonic() > deadline:
                raise FetchFailed(Reason.NETWORK_ERROR, f"the reply of {host} took more than {SECONDS} seconds")
    finally:
        response.close()
    return bytes(body)


def _location(reply: Fetched) -> str | None:
    if reply.status in REDIRECTING:
        return reply.headers.get("location")
    wait, target = get_meta_refresh(replace(reply, body=reply.body[:4096]).text(), reply.url)
    return target if wait is not None and wait < QUICK_REFRESH and target != reply.url else None


def _redirected(request: Fetch, reply: Fetched, location: str) -> Fetch:
    try:
        url = join_url(reply.url, location)
    except ValueError:
        raise FetchFailed(Reason.NOT_A_PAGE, f"{host_of(reply.url)} redirects to an invalid address") from None
    resent = request.method == "GET" or reply.status in (307, 308)
    dropped = [] if endpoint(url) == endpoint(request.url) else ["cookie", "authorization"]
    dropped += [] if resent else ["content-type"]
    headers = {name: value for name, value in request.headers.items() if name.lower() not in dropped}
    request = replace(request, url=url, headers=headers)
    return request if resent else replace(request, method="GET", body=b"")
