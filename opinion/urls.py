"""A URL's identity, host and domain."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote_to_bytes

from ada_url import URL

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

_TRACKING = re.compile(
    r"(?:utm_\w+|spm|spm_id_from|scm|fbclid|gclid|msclkid|mc_[ce]id|share_(?:token|source|from)|isappinstalled|wfr"
    r"|jsessionid|phpsessid)(?:=|$)"
    r"|from=[a-z_-]*$",  # A word names a referrer; a number or a date is part of the query.
    re.IGNORECASE,
)
_PLAIN = re.compile(r"https?://([a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]+(?:/[\w-][\w.-]*)*/?)", re.ASCII)
_AUTHORITY = re.compile(r"[a-z]+://(?:[^/?#@]*@)?(\[[^\]]*\]|[^/?#:]*)", re.IGNORECASE)
_DEFAULT_PAGE = re.compile(r"(?<=/)index\.s?html?$")
_SESSION = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)


def web_url(text: str) -> str | None:
    """The text as a browser would request it, or None if it is no http(s) address."""
    try:
        url = URL(text.strip())
    except ValueError:
        return None
    return url.href if url.protocol in ("http:", "https:") else None


def canonical(url: str) -> str:
    """What all spellings of one page's address share. It is an identity only: fetch the link as written."""
    if plain := _PLAIN.fullmatch(url):
        address = plain[1] if "/" in plain[1] else plain[1] + "/"
        return _DEFAULT_PAGE.sub("", address)
    try:
        parts = URL(url.strip())
    except ValueError:
        return url
    path = _DEFAULT_PAGE.sub("", _SESSION.sub("", _respell(parts.pathname)))
    query = sorted(_respell(pair) for pair in parts.search[1:].split("&") if pair and not _TRACKING.match(pair))
    route = parts.hash if parts.hash.startswith(("#/", "#!")) else ""  # Single-page sites route by fragment.
    return f"{parts.host}{path}{'?' if query else ''}{'&'.join(query)}{route}"


def _respell(text: str) -> str:
    return quote(unquote_to_bytes(text), safe="/=;+:,@") if "%" in text else text


def host_of(url: str) -> str:
    """The host name without a port; empty if there is none."""
    found = _AUTHORITY.match(url)
    return found[1].lower() if found else ""


@lru_cache(maxsize=50_000)
def domain_of(host: str) -> str:
    """The registered domain: sina.com.cn for news.sina.com.cn."""
    is_address = host.startswith("[") or host.rpartition(".")[2].isdigit()
    return host if is_address else _suffixes().privatesuffix(host) or host


@cache
def _suffixes() -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()
