"""From one fetched page: its links as a batch, and its document as an item."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from opinion.crawling.run import Run
from opinion.extraction.article import Article, read_article
from opinion.extraction.attachments import attachment_links, is_attachment
from opinion.extraction.links import read_links
from opinion.extraction.lists import Listing, read_list
from opinion.extraction.page import Page
from opinion.extraction.paging import next_page
from opinion.extraction.rules import Rule
from opinion.ingest import to_document
from opinion.model import Document, Reason, Record, wall_clock
from opinion.scoring.leads import HUBS, Lead, LinkBatch, Role
from opinion.scoring.page import reason_to_filter, score_document


@dataclass
class PageItem:
    """A page on its way to the extraction pipeline, with what the spider has already read of it."""

    page: Page = field(repr=False)
    lead: Lead
    article: Article = field(repr=False)


@dataclass
class RejectedItem:
    """A page that no further part or attachment could make worth keeping.

    It leaves the tree behind: a dropped item lingers in its exception's frames until the next collection.
    """

    reason: Reason
    document: Document | None = field(default=None, repr=False)


@dataclass
class FileItem:
    """A reply that is no page. A list may link straight to a notice that is a PDF or a workbook."""

    data: bytes = field(repr=False)
    lead: Lead


Output = LinkBatch | PageItem | RejectedItem


def document_of(run: Run, article: Article, lead: Lead) -> Document:
    document = to_document(article, lead.url, run.topic.name, wall_clock())
    document.source, document.trusted = lead.source, lead.trusted
    document.title = document.title or lead.anchor
    document.published = document.published or lead.date
    return document


def read_page(run: Run, page: Page, lead: Lead, records: Sequence[Record] = ()) -> Iterator[Output]:
    """`records` are the page's main list, if a poll has found it."""
    listing = read_list(page, rule=Rule(**lead.rule)) if lead.rule else None
    is_list = bool(records or (listing and listing.by_rule))
    if not is_list:
        article = read_article(page)
        if article.problem:
            yield RejectedItem(article.problem)  # An error page's relative links would breed URLs.
            return
        if article.kind in ("article", "thread"):
            yield from _read_document(run, page, lead, article)
            return
        is_list = article.kind == "index"
    run.aim.learn(lead, useful=lead.role in HUBS and is_list)
    # The main list is worked out only where it matters: for a source, and to decide on the next page.
    if not listing and (lead.source or next_page(page)):
        listing = read_list(page)
    yield _index_links(page, lead, records, listing or Listing([]))


def _read_document(run: Run, page: Page, lead: Lead, article: Article) -> Iterator[Output]:
    """The page is scored here, since its score is a part of its links' scores."""
    document = document_of(run, article, lead)
    judgment = score_document(document, run.topic, run.clock())
    run.aim.learn_document(lead, document, run.clock())
    on_topic = judgment.relevant or lead.trusted
    # An off-topic article is a dead end: what it links to is in the site's lists too.
    if on_topic or lead.role not in (Role.HEADLINE, Role.BARE):
        links = read_links(page, run.aim.met)
        others = [link for link in links if link.url != article.next_part and not is_attachment(link.url)]
        yield LinkBatch(lead, others, document.score, on_topic)
    reason = reason_to_filter(document, judgment, run.topic)
    # A notice may say no more than "see the attachment".
    promised = reason is Reason.OFF_TOPIC and (lead.source or lead.anchor_relevance > 0.5) and attachment_links(page)
    if reason is None or reason is Reason.LOW_SCORE or promised:
        yield PageItem(page, lead, article)
    else:
        yield RejectedItem(reason, document)


def _index_links(page: Page, lead: Lead, records: Sequence[Record], listing: Listing) -> LinkBatch:
    rule = vars(listing.rule) if listing.rule else None
    return LinkBatch(lead, read_links(page), records=records or listing.records, next_page=listing.next_page, rule=rule)
