"""Pages that a user saved to disk, which come with no header and no address."""

import gzip
import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from email import message_from_bytes
from pathlib import PurePosixPath
from typing import BinaryIO, cast
from urllib.parse import quote

from charset_normalizer import from_bytes

from opinion.extraction.page import LARGEST_PAGE, Page, parse_page
from opinion.urls import web_url

NOWHERE = "http://saved.invalid/"  # Relative links need a base, even where the true one is unknown.

_SAVED_FROM = re.compile(r"<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(\S+)")
_SINGLE_FILE = re.compile(rb"(?:From|MIME-Version):[^\0]{0,4000}?multipart/related")
_WIDE_CHARACTERS = re.compile(rb"[\x80-\xff]{4}")  # A lone Western accent or apostrophe would pass for Chinese too.
_HOST = re.compile(r"(?:www\.[a-z0-9.-]+|[a-z0-9.-]+\.(?:com|cn|org|net|gov|edu|int|info|tw|hk|mo|sg|uk))(?::\d+)?")
_OWN_ADDRESS = "//link[@rel='canonical']/@href | //meta[@property='og:url']/@content"


def read_saved(file: BinaryIO, name: str) -> bytes:
    """A file that is past the limit for a page is cut just beyond it."""
    return (gzip.GzipFile(fileobj=file) if name.lower().endswith(".gz") else file).read(LARGEST_PAGE + 1)


def saved_page(data: bytes, name: str, saved: datetime, url: str | None = None) -> Page:
    """`name` is the file's path within its folder. Its meta tag may be stale, so the bytes decide the encoding."""
    if len(data) > LARGEST_PAGE:
        return parse_page(data, url or NOWHERE, None, saved)
    if _SINGLE_FILE.match(data):
        data, noted = _unpacked(data)
        url = url or noted
    chinese = ["gb18030", "cp950"] if _WIDE_CHARACTERS.search(data) else []
    guess = from_bytes(data, cp_isolation=["utf_8", *chinese, "utf_16"]).best()
    unknown = NOWHERE + quote(PurePosixPath(name).name)
    page = parse_page(str(guess).encode(), unknown, "utf-8", saved) if guess else parse_page(data, unknown, None, saved)
    encoding = guess.encoding if guess else page.encoding
    return replace(page, url=url or _address_of(page, name) or unknown, encoding=encoding)


def _unpacked(mhtml: bytes) -> tuple[bytes, str | None]:
    """The page that a browser packed into one file with its pictures, and its address."""
    with suppress(RecursionError):
        for part in message_from_bytes(mhtml).walk():
            if part.get_content_type() == "text/html":
                return cast(bytes, part.get_payload(decode=True)), web_url(str(part.get("Content-Location", "")))
    return b"", None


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
