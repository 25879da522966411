"""Make a whole document of an item: join an article's pages and read its attachments."""

import asyncio
from typing import Any

from opinion.crawling.fetching import fetch
from opinion.crawling.items import document_from_item
from opinion.crawling.reading import FileItem, PageItem, RejectedItem, document_of
from opinion.crawling.run import Run
from opinion.crawling.visits import Filtered
from opinion.extraction import attachments
from opinion.extraction.article import Article, read_article
from opinion.extraction.articles.parts import MOST_PARTS, add_part
from opinion.frontier.base import State
from opinion.http_rules import is_transient
from opinion.model import Document, Reason
from opinion.scoring.leads import Lead, frontier_key
from opinion.sources.protocol import Fetch, Fetched, FetchFailed


async def assemble(run: Run, item: Any) -> Document:
    if isinstance(item, Document):
        return item
    if isinstance(item, RejectedItem):
        raise Filtered(item.reason, item.document)
    if isinstance(item, PageItem):
        return await _from_page(run, item)
    if isinstance(item, FileItem):
        return await _from_file(run, item)
    return document_from_item(run, item)


async def _from_page(run: Run, item: PageItem) -> Document:
    document = document_of(run, item.article, item.lead)
    await _join_parts(run, document, item)
    links = attachments.attachment_links(item.page)
    files = [(link.anchor, await _attachment(run, link.url, item.lead)) for link in links]
    document.body = attachments.with_attachments(document.body, [(name, text) for name, text in files if text])
    return document


async def _join_parts(run: Run, document: Document, item: PageItem) -> None:
    article, seen = item.article, {frontier_key(item.page.url)}
    while article.next_part and frontier_key(article.next_part) not in seen and len(seen) < MOST_PARTS:
        seen.add(frontier_key(article.next_part))
        if not (reply := await _further(run, article.next_part, item.lead)):
            break
        article = read_article(reply.page(run.clock()))
        if not add_part(document, article.body, article.replies):
            break
    if len(seen) > 1:
        await run.in_frontier(run.frontier.mark_done, run.lane, seen)


async def _attachment(run: Run, url: str, lead: Lead) -> str:
    reply = await _further(run, url, lead, attachments.MAX_BYTES)
    try:
        return await asyncio.to_thread(attachments.attachment_text, reply.body, url) if reply else ""
    except attachments.UnreadableAttachment as error:
        _note_missing(run, url, lead, Reason.NOT_A_PAGE, str(error))
        return ""


async def _further(run: Run, url: str, lead: Lead, most_bytes: int | None = None) -> Fetched | None:
    """The rest is worth storing without it. If the fault may pass, the whole page is tried again too."""
    try:
        reply = await fetch(run, Fetch(url), seed=lead.seed, most_bytes=most_bytes)
    except FetchFailed as failure:
        reason, detail = failure.reason, failure.detail
        transient = reason in (Reason.NETWORK_ERROR, Reason.HTTP_ERROR)
    else:
        if reply.status < 300:
            return reply
        reason, detail, transient = Reason.HTTP_ERROR, f"HTTP {reply.status}", is_transient(reply.status)
    if transient:
        lead.missing = f"stored without {url}: {detail}"
    else:
        _note_missing(run, url, lead, reason, detail)
    return None


def _note_missing(run: Run, url: str, lead: Lead, reason: Reason, detail: str) -> None:
    run.record(State.DISCARDED, reason, Lead(url), f"{detail} (part of {lead.url})")


async def _from_file(run: Run, item: FileItem) -> Document:
    try:
        text = await asyncio.to_thread(attachments.attachment_text, item.data, item.lead.url)
    except attachments.UnreadableAttachment as error:
        raise Filtered(Reason.NOT_A_PAGE) from error
    return document_of(run, Article("article", body=text), item.lead)
