"""The records of a list page: news lists, notice tables, search results and forum boards."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TYPE_CHECKING

from opinion.extraction.deriving import derive_rule
from opinion.extraction.page import TOO_LARGE, Page, given_page
from opinion.extraction.paging import Pager, find_pager, pager_of
from opinion.extraction.records.blocks import Block, find_blocks
from opinion.extraction.records.candidates import candidates_in
from opinion.extraction.records.entries import Entry
from opinion.extraction.records.places import Places
from opinion.extraction.records.ranking import ranked_lists
from opinion.extraction.rules import Rule, View, apply_to, next_by_rule, view_of
from opinion.model import OpinionError, Record

if TYPE_CHECKING:
    from opinion.topics.topic import Topic


@dataclass(frozen=True)
class Listing:
    records: list[Record]
    next_page: str | None = None
    rule: Rule | None = None  # A rule that yields these records, if one was found.
    by_rule: bool = False  # The given rule matched, so the page was not analysed.
    off_topic: list[Record] = field(default_factory=list)


def extract_list(
    html: bytes | str,
    url: str,
    encoding: str | None = None,
    fetched: datetime | None = None,
    topic: "Topic | None" = None,
) -> Listing:
    """The main list of a page, from its bytes, the charset of its HTTP header and the time of the fetch."""
    page = given_page(html, url, encoding, fetched)
    if page.too_large:
        raise OpinionError(f"{url} {TOO_LARGE}.")
    return read_list(page, topic)


def read_list(page: Page, topic: "Topic | None" = None, rule: Rule | None = None, keep_all: bool = False) -> Listing:
    """A topic helps to choose the block and, unless `keep_all`, sets its off-topic records aside."""
    view = view_of(page)
    pager = _shown_pager(page)
    if rule and (records := apply_to(view, rule)):
        following = next_by_rule(view, rule) if rule.next_page else pager.next_page
        by_rule = True
    else:
        ranked = _ranked_blocks(view, pager, topic)
        entries = _in_page_order(view, ranked[0]) if ranked else []
        records = [entry.record() for entry in entries]
        rule, following, by_rule = derive_rule([(view, entries)]), pager.next_page, False
    listing = Listing(records, following, rule, by_rule)
    return on_topic(listing, topic) if topic and not keep_all else listing


def on_topic(listing: Listing, topic: "Topic") -> Listing:
    wanted = [record for record in listing.records if _is_wanted(record, topic)]
    urls = {record.url for record in wanted}
    return replace(listing, records=wanted, off_topic=[record for record in listing.records if record.url not in urls])


def read_candidates(page: Page) -> list[Record]:
    """The records of every block that may be the list, the likeliest first: what a user chooses from."""
    view = view_of(page)
    records: dict[str, Record] = {}
    for block in _ranked_blocks(view, _shown_pager(page), None):
        for entry in _in_page_order(view, block):
            records.setdefault(entry.link.url, entry.record())
    return list(records.values())


def _shown_pager(page: Page) -> Pager:
    view = view_of(page)
    return pager_of(page) if view.root is page.root else find_pager(view.root, view.resolver)


def _is_wanted(record: Record, topic: "Topic") -> bool:
    judgments = [
        topic.judge_anchor(record.title),
        *([topic.judge(record.title, record.summary)] if record.summary else []),
    ]
    return any(judgment.relevant or judgment.watched for judgment in judgments)


def _ranked_blocks(view: View, pager: Pager, topic: "Topic | None") -> list[Block]:
    blocks = find_blocks(candidates_in(view.root, view.resolver), view.now)
    relevance = (lambda title: topic.judge_anchor(title).relevance) if topic else None
    return ranked_lists(blocks, Places(view.root, blocks, pager.element), view.resolver.here, relevance)


def _in_page_order(view: View, block: Block) -> list[Entry]:
    by_link = {entry.link.element: entry for entry in block.entries}
    entries: dict[str, Entry] = {}
    for element in view.root.iter(*{str(element.tag) for element in by_link}):
        if entry := by_link.get(element):
            entries.setdefault(entry.link.url, entry)
    return list(entries.values())
