"""The page that a WARC record holds, as the server meant it."""

from dataclasses import dataclass
from datetime import UTC, datetime
from io import BytesIO
from typing import Any

from w3lib.encoding import http_content_type_encoding
from warcio.bufferedreaders import ChunkedDataReader

from opinion.extraction.page import LARGEST_PAGE
from opinion.model import CHINA
from opinion.urls import web_url

_MEDIA = ("image/", "video/", "audio/", "font/", "css", "javascript", "json")


@dataclass(frozen=True)
class Response:
    name: str  # Of the file that holds it.
    url: str | None  # None for a saved page.
    encoding: str | None
    fetched: datetime
    body: bytes


@dataclass(frozen=True)
class Unread:
    message: str


def response_in(record: Any, name: str) -> Response | None:
    """None for a request, an error, a picture and the like. A body past the limit is cut just beyond it."""
    url = web_url((record.rec_headers.get_header("WARC-Target-URI") or "").strip("<>"))
    head = record.http_headers
    if not url or record.rec_type not in ("response", "resource") or (head and head.get_statuscode() != "200"):
        return None
    content_type = (head.get_header("Content-Type") if head else record.content_type) or ""
    if any(kind in content_type.lower() for kind in _MEDIA) or url.endswith("/robots.txt"):
        return None
    fetched = datetime.fromisoformat(record.rec_headers.get_header("WARC-Date"))
    fetched = fetched.replace(tzinfo=fetched.tzinfo or UTC).astimezone(CHINA)
    body = record.raw_stream.read(LARGEST_PAGE + 1)
    if head and len(body) <= LARGEST_PAGE:
        if "chunked" in head.get_header("Transfer-Encoding", "").lower():
            body = ChunkedDataReader(BytesIO(body)).read()
        if packing := head.get_header("Content-Encoding"):
            body = _unpacked(body, packing)
    return Response(name, url, http_content_type_encoding(content_type), fetched, body)


def _unpacked(body: bytes, packing: str) -> bytes:
    """warcio's own decoding knows neither Brotli nor Zstandard, and has no bound on what a chunk unpacks to."""
    from urllib3 import HTTPResponse
    from urllib3.exceptions import DecodeError

    try:
        return HTTPResponse(BytesIO(body), {"Content-Encoding": packing}, preload_content=False).read(LARGEST_PAGE + 1)
    except DecodeError:
        return body  # Some crawlers store the page unpacked, and keep the header.
