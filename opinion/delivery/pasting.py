"""Adding an article that the crawl missed to a report."""

from datetime import datetime

from opinion.config import Config
from opinion.delivery.drafts import Draft, Pick, save_draft
from opinion.extraction.article import read_article
from opinion.ingest import ingest, to_document
from opinion.model import OpinionError
from opinion.sources.client import fetch
from opinion.sources.kinds import topic_addresses
from opinion.store.base import Store
from opinion.store.rows import document_key, url_key
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.topics import current_topic
from opinion.urls import web_url


def add_article(store: Store, config: Config, draft: Draft, url: str, now: datetime) -> Draft:
    """It is stored whatever its score, since a person has chosen it."""
    if not (address := web_url(url)):
        raise OpinionError("This is not a web address. Paste the article's whole URL, from https:// on.")
    key = url_key(draft.topic, address)
    if not store.count(DOCUMENTS, {"key": key}):
        key = _collect(store, config, draft.topic, address, now)
    if all(pick.key != key or pick.kind != "document" for pick in draft.picks):
        draft.picks.append(Pick("document", key))
    save_draft(store, draft, now)
    return draft


def _collect(store: Store, config: Config, topic_name: str, url: str, now: datetime) -> str:
    topic = current_topic(store, topic_name, config)
    fetched = fetch(url, config, allow=topic_addresses(topic, config))
    article = read_article(fetched.page(now))
    if not article.body:
        cause = f" ({article.problem.replace('_', ' ')})" if article.problem else ""
        raise OpinionError(f"No article was found at this address{cause}. Paste the URL of the article's own page.")
    document = to_document(article, fetched.url, topic.name, now)
    ingest(store, topic, [document], now, keep_all=True)
    return document_key(document)
