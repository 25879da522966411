"""The work on each page of an archive. It runs in a worker, and depends on no other page."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime

from opinion.batch.archives import Piece, read_slice
from opinion.batch.job import Job
from opinion.batch.responses import Response, Unread
from opinion.extraction import office
from opinion.extraction.article import Article, read_article
from opinion.extraction.attachments import UnreadableAttachment, attachment_links, attachment_text
from opinion.extraction.lists import Listing
from opinion.extraction.page import LARGEST_PAGE, Page, parse_page
from opinion.extraction.reuse import Known, read_with
from opinion.extraction.saved import NOWHERE, address_in_mirror, saved_page
from opinion.ingest import to_document
from opinion.model import Document, Link, Reason

_LIKE_A_LATER_PAGE = re.compile(r"(?:[_/=-]|[_-]p)\d\d?(?:\.\w+|/|&.*)?$")


@dataclass
class Text:
    """A document that is kept, or that may turn out to be a later page or an attachment of one."""

    document: Document
    reason: Reason | None
    next_part: str | None = None
    files: list[Link] = field(default_factory=list)
    is_file: bool = False  # A workbook, Word file or PDF.


@dataclass
class Index:
    url: str
    fetched: datetime
    listing: Listing
    learned: Known | None


@dataclass
class Findings:
    size: int
    texts: list[Text] = field(default_factory=list)
    indexes: list[Index] = field(default_factory=list)
    passed_over: Counter[Reason] = field(default_factory=Counter)
    unread: list[str] = field(default_factory=list)


def read_piece(job: Job, piece: Piece) -> Findings:
    findings = Findings(sum(part.end - part.start for part in piece))
    for response in (response for part in piece for response in read_slice(part)):
        found = response if isinstance(response, Unread) else _try_to_read(job, response)
        match found:
            case Text():
                findings.texts.append(found)
            case Index():
                findings.indexes.append(found)
            case Unread():
                findings.unread.append(found.message)
            case _:
                findings.passed_over[found] += 1
    return findings


def _try_to_read(job: Job, response: Response) -> Text | Index | Reason | Unread:
    try:
        return _read(job, response)
    except UnreadableAttachment:
        return Reason.NOT_A_PAGE
    except Exception as error:  # One strange page must not end hours of work.
        return Unread(f"{response.url or response.name} could not be analysed ({error!r}).")


def _read(job: Job, response: Response) -> Text | Index | Reason:
    body, url = response.body, response.url
    if len(body) > LARGEST_PAGE:
        return Reason.TOO_LARGE
    if office.is_known(body):
        url = url or address_in_mirror(response.name)
        article = Article("article", body=attachment_text(body, url or response.name))
        return replace(_text(job, article, url, response.fetched), is_file=True) if article.body else Reason.NO_TEXT
    page = (
        parse_page(body, url, response.encoding, response.fetched)
        if url
        else saved_page(body, response.name, response.fetched)
    )
    article = read_article(page)
    if article.kind == "index" or article.problem is Reason.NEEDS_SCRIPTS:
        listing, learned = read_with(job.rule_for(page.url), page)
        return Index(page.url, page.fetched, listing, learned) if listing.records else article.problem or Reason.NO_TEXT
    if article.problem or article.kind == "other":
        return article.problem or Reason.NO_TEXT
    return _from_page(job, article, page)


def _from_page(job: Job, article: Article, page: Page) -> Text | Reason:
    text = _text(job, article, None if page.url.startswith(NOWHERE) else page.url, page.fetched)
    if text.reason is None:
        text.files = attachment_links(page)
        return text if article.body or text.files else Reason.NO_TEXT
    return text if _LIKE_A_LATER_PAGE.search(page.url) else text.reason


def _text(job: Job, article: Article, url: str | None, fetched: datetime) -> Text:
    document = to_document(article, url or "", job.name, fetched)
    document.url = url
    return Text(document, job.judge(document), article.next_part)
