"""Make a whole document of an item: join an article's pages, read its attachments, or take a spider's own fields."""

import asyncio
from dataclasses import replace
from datetime import datetime
from typing import Any

from itemadapter import ItemAdapter

from opinion.crawling.fetching import fetch
from opinion.crawling.reading import FileItem, PageItem, document_of
from opinion.crawling.run import Run
from opinion.crawling.visits import Filtered
from opinion.extraction import attachments
from opinion.extraction.article import Article, read_article
from opinion.extraction.page import parse_page
from opinion.frontier.base import State
from opinion.model import CHINA, Document, Reason, wall_clock
from opinion.scoring.leads import Lead, url_key
from opinion.sources.protocol import Fetch, Fetched, FetchFailed
from opinion.text.dates import parse_date

MOST_PARTS = 30
_TEXTS = ("url", "id", "title", "body", "byline", "credit", "kind")
_COUNTS = ("reposts", "comments", "likes")


async def assemble(run: Run, item: Any) -> Document:
    if isinstance(item, Document):
        return item
    if isinstance(item, PageItem):
        return await _from_page(run, item)
    if isinstance(item, FileItem):
        return await _from_file(run, item)
    return _from_fields(run, ItemAdapter(item).asdict())


async def _from_page(run: Run, item: PageItem) -> Document:
    if item.reason:
        raise Filtered(item.reason, item.scored)
    document = document_of(run, item.article, item.lead)
    await _join_parts(run, document, item)
    links = attachments.attachment_links(item.page)
    files = [(link.anchor, await _attachment(run, link.url, item.lead)) for link in links]
    document.body = attachments.with_attachments(document.body, [(name, text) for name, text in files if text])
    return document


async def _join_parts(run: Run, document: Document, item: PageItem) -> None:
    article, seen = item.article, {url_key(item.page.url)}
    while article.next_part and url_key(article.next_part) not in seen and len(seen) < MOST_PARTS:
        seen.add(url_key(article.next_part))
        if not (reply := await _further(run, article.next_part, item.lead)):
            break
        article = read_article(reply.page(run.clock()))
        if article.body in document.body:
            break
        document.body = f"{document.body}\n{article.body}"
        document.replies += [comment for comment in article.replies if comment not in document.replies]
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
    """What cannot be had after the usual attempts is left out, with its reason; the rest is still worth storing."""
    try:
        reply = await fetch(run, Fetch(url), seed=lead.seed, most_bytes=most_bytes)
    except FetchFailed as failure:
        _note_missing(run, url, lead, failure.reason, failure.detail)
        return None
    if reply.status >= 300:
        _note_missing(run, url, lead, Reason.HTTP_ERROR, f"HTTP {reply.status}")
        return None
    return reply


def _note_missing(run: Run, url: str, lead: Lead, reason: Reason, detail: str) -> None:
    run.record(State.ERROR, reason, Lead(url), f"{detail} (part of {lead.url})")


async def _from_file(run: Run, item: FileItem) -> Document:
    try:
        text = await asyncio.to_thread(attachments.attachment_text, item.data, item.lead.url)
    except attachments.UnreadableAttachment as error:
        raise Filtered(Reason.NOT_A_PAGE) from error
    return document_of(run, Article("article", body=text), item.lead)


def _from_fields(run: Run, fields: dict[str, Any]) -> Document:
    """With `html`, what the item leaves out is extracted from that."""
    now, url = run.clock(), fields.get("url")
    if html := fields.pop("html", None):
        data, encoding = (html.encode(), "utf-8") if isinstance(html, str) else (html, None)
        document = document_of(run, read_article(parse_page(data, url or "", encoding, now)), Lead(url or ""))
    else:
        document = Document(run.topic.name, "", wall_clock())
    given: dict[str, Any] = {name: str(value) for name in _TEXTS if (value := fields.pop(name, None)) is not None}
    given |= {name: int(value) for name in _COUNTS if (value := fields.pop(name, None))}
    if published := fields.pop("published", None):
        moment = published if isinstance(published, datetime) else parse_date(str(published), now)
        given["published"] = moment.replace(tzinfo=moment.tzinfo or CHINA) if moment else None
    return replace(document, **given, extra=fields)
