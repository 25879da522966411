"""Pages that a user saved to disk, which come with no header and no address."""

import re
from dataclasses import replace
from datetime import datetime
from pathlib import PurePosixPath
from urllib.parse import quote

from charset_normalizer import from_bytes

from opinion.extraction.page import Page, parse_page
from opinion.urls import web_url

NOWHERE = "http://saved.invalid/"  # Relative links need a base, even where the true one is unknown.
LARGEST_PAGE = 20 * 2**20

_SAVED_FROM = re.compile(r"<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(\S+)")
_HOST = re.compile(r"(?:www\.[a-z0-9.-]+|[a-z0-9.-]+\.(?:com|cn|org|net|gov|edu|int|info|tw|hk|mo|sg|uk))(?::\d+)?")
_OWN_ADDRESS = "//link[@rel='canonical']/@href | //meta[@property='og:url']/@content"


def saved_page(data: bytes, name: str, saved: datetime, url: str | None = None) -> Page:
    """`name` is the file's path within its folder. Its meta tag may be stale, so the bytes decide the encoding."""
    guess = from_bytes(data, cp_isolation=["utf_8", "gb18030", "cp950", "utf_16"]).best()
    unknown = NOWHERE + quote(PurePosixPath(name).name)
    page = parse_page(str(guess).encode(), unknown, "utf-8", saved) if guess else parse_page(data, unknown, None, saved)
    encoding = guess.encoding if guess else page.encoding
    return replace(page, url=url or _address_of(page, name) or unknown, encoding=encoding)


def _address_of(page: Page, name: str) -> str | None:
    """From the note that a browser leaves, the folders of a mirror (`host/path`), or the page's own claim."""
    if noted := _SAVED_FROM.search(page.text, 0, 2000):
        return web_url(noted[1])
    claims = filter(None, map(web_url, page.root.xpath(_OWN_ADDRESS)))
    # Some sites name their front page on every page.
    return address_in_mirror(name) or next((url for url in claims if url.count("/") > 3 or url[-1] != "/"), None)


def address_in_mirror(name: str) -> str | None:
    parts = PurePosixPath(name.removesuffix(".gz")).parts
    hosts = (place for place, folder in enumerate(parts[:-1]) if _HOST.fullmatch(folder))
    return next((web_url("http://" + "/".join(parts[place:])) for place in hosts), None)
