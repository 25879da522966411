"""The addresses of the website's pages, as readers reach them."""

from urllib.parse import quote

from opinion.config import Config
from opinion.model import OpinionError
from opinion.urls import web_url


def page_url(config: Config, *path: str, topic: str | None = None) -> str:
    base = web_url(config.get("OPINION_PUBLIC_URL") or "http://127.0.0.1:8000")
    if base is None:
        raise OpinionError("OPINION_PUBLIC_URL is not a web address. Write it as https://opinion.example.org.")
    query = f"?topic={quote(topic, safe='')}" if topic else ""
    return f"{base.rstrip('/')}/{'/'.join(quote(step, safe='') for step in path)}{query}"


def source_url(config: Config, url: str | None, document_key: str) -> str:
    """A document's original address, or its saved copy if it has none that a browser would open."""
    return web_url(url or "") or page_url(config, "documents", document_key)
