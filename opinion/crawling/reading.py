"""From one fetched page: its links as a batch, and its document as an item."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from opinion.crawling.run import Run
from opinion.extraction.article import Article, read_article
from opinion.extraction.links import read_links
from opinion.extraction.lists import read_list
from opinion.extraction.page import Page
from opinion.extraction.paging import next_page
from opinion.ingest import to_document
from opinion.model import Document, Record, wall_clock
from opinion.scoring.leads import HUBS, Lead, LinkBatch
from opinion.scoring.page import score_document


@dataclass
class PageItem:
    """A page on its way to the extraction pipeline, with what the spider has already read of it."""

    page: Page = field(repr=False)
    lead: Lead
    article: Article = field(repr=False)
    on_topic: bool = False


@dataclass
class FileItem:
    """A reply that is no page. A list may link straight to a notice that is a PDF or a workbook."""

    data: bytes = field(repr=False)
    lead: Lead


def document_of(run: Run, article: Article, lead: Lead) -> Document:
    document = to_document(article, lead.url, run.topic.name, wall_clock())
    document.source, document.trusted = lead.source, lead.trusted
    document.title = document.title or lead.anchor
    document.published = document.published or lead.date
    return document


def read_page(run: Run, page: Page, lead: Lead, records: Sequence[Record] = ()) -> Iterator[LinkBatch | PageItem]:
    """`records` are the page's main list, if a poll has found it."""
    article = read_article(page)
    if article.problem and not records:
        yield PageItem(page, lead, article)  # An error page's relative links would breed endless URLs.
    elif article.kind in ("article", "thread") and not records:
        document = document_of(run, article, lead)
        on_topic = score_document(document, run.topic, run.clock()).relevant or lead.trusted
        run.aim.learn(lead, useful=lead.role not in HUBS)
        yield LinkBatch(lead, read_links(page, run.aim.sidebars()), document.score, on_topic)
        yield PageItem(page, lead, article, on_topic)
    else:
        following = next_page(page)
        if not records and (following or lead.source):
            records = read_list(page).records
        run.aim.learn(lead, useful=lead.role in HUBS and article.kind == "index")
        yield LinkBatch(lead, read_links(page), records=records, next_page=following)
