"""The address rule, as a pure function and in the blocking client against loopback servers."""

import gzip
from dataclasses import replace

import pytest

from opinion.addresses import USER_AGENT, AddressRule
from opinion.sources import client
from opinion.sources.client import Client, fetch
from opinion.sources.protocol import Fetch, FetchFailed
from tests.sources.web import Reply

PRIVATE = """localhost LOCALHOST. a.localhost 127.0.0.1 127.1 2130706433 0x7f.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1
    192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 [::1] [::] [fe80::1] [fd00::1] [::ffff:127.0.0.1] [64:ff9b::a00:1]
    [2002:a00:1::] example.org@10.0.0.1"""


@pytest.mark.parametrize("host", PRIVATE.split())
def test_private_hosts_are_refused_in_every_spelling(host):
    assert not AddressRule().permits(f"http://{host}/")


def test_only_the_given_host_and_port_are_excepted():
    rule = AddressRule.allowing(["http://10.0.0.5:8080/list", "https://intranet.example/"])
    assert rule.permits("http://10.0.0.5:8080/other")
    assert rule.permits("https://intranet.example:443/a", "10.0.0.9")
    assert rule.permits("https://example.org/", "93.184.216.34")
    assert not rule.permits("http://10.0.0.5/")
    assert not rule.permits("https://example.org/", "10.0.0.9")
    assert not rule.permits("file:///tmp/a")


def reason_of(*arguments):
    with pytest.raises(FetchFailed) as failure:
        fetch(*arguments)
    return failure.value.reason


def test_a_private_address_is_not_visited_directly_or_by_redirect(site, other_site, config):
    site.pages["/"] = Reply("", 302, {"Location": other_site.url})
    assert reason_of(other_site.url, config) == reason_of(site.url, config, [site.url]) == "private_address"
    assert other_site.requests == []


def test_the_address_connected_to_is_checked(site, config, monkeypatch):
    answers, resolve = iter(["93.184.216.34"]), client.socket.getaddrinfo

    def rebinding(host, port, *options):
        return [(0, 0, 0, "", (next(answers), 0))] if port is None else resolve("127.0.0.1", port, *options)

    monkeypatch.setattr(client.socket, "getaddrinfo", rebinding)
    with Client(config) as browser, pytest.raises(FetchFailed, match="private address"):
        browser.send(Fetch(site.url.replace("127.0.0.1", "news.example"), ignore_robots=True))
    assert site.requests == []


def test_under_a_proxy_nothing_is_resolved(site, config):
    site.pages["http://news.example/a"] = "proxied"
    config = replace(config, values={"http_proxy": site.url})
    assert fetch("http://news.example/a", config).text() == "proxied"
    assert site.requests[-1].headers["User-Agent"] == USER_AGENT
    assert reason_of(site.url, config) == "private_address"


def test_credentials_do_not_cross_a_redirect(site, other_site, config):
    site.pages["/"] = Reply("", 302, {"Location": other_site.url})
    with Client(config, [site.url, other_site.url]) as browser:
        browser.send(Fetch(site.url, "POST", {"Cookie": "a=1", "Authorization": "b"}, b"c"))
    (request,) = other_site.requests
    assert (request.method, request.headers["Cookie"], request.headers["Authorization"]) == ("GET", None, None)


@pytest.mark.parametrize(
    ("pages", "reason"),
    [
        ({"/robots.txt": "User-agent: opinion\nDisallow: /b", "/a": Reply("", 301, {"Location": "/b"})}, "robots"),
        ({"/robots.txt": Reply(status=503), "/a": "page"}, "http_error"),
        ({"/a": Reply("", 302, {"Location": "/a"})}, "redirect_loop"),
        ({"/a": Reply("", 302, {"Location": "file:///tmp/a"})}, "not_a_page"),
        ({"/a": Reply(gzip.compress(bytes(21 * 2**20), 1), headers={"Content-Encoding": "gzip"})}, "too_large"),
        ({}, "http_error"),
    ],
)
def test_refusals(site, config, pages, reason):
    site.pages = pages
    assert reason_of(f"{site.url}/a", config, [site.url]) == reason
