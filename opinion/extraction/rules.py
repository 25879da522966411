"""A list's rule: XPath for its records, their fields and its next page."""

import copy
import re
from dataclasses import asdict, dataclass, replace
from datetime import datetime

from lxml import etree
from parsel import Selector

from opinion.extraction.anchors import anchor_text, shown_text
from opinion.extraction.markup import MOST_LINKS, Element
from opinion.extraction.page import Page, once_per_page
from opinion.extraction.records.blocks import attach_loose_text
from opinion.extraction.records.candidates import Candidate, candidates_in
from opinion.extraction.records.entries import Entry, read_entries
from opinion.extraction.resolving import Resolver, resolver_of
from opinion.extraction.script_lists import shown_tree
from opinion.model import OpinionError, Record
from opinion.text.dates import parse_date

_STAIRS = etree.XPath("//div[@class = ../@class][@class = ../../@class][@class = ../../../@class][../a or ../*/a]")
_LONGEST_XPATH = 2000


@dataclass(frozen=True)
class Rule:
    """`records` and `next_page` start from the page, the others from a record. An empty one is found automatically."""

    records: str
    link: str = ""
    title: str = ""
    date: str = ""
    summary: str = ""
    next_page: str = ""


@dataclass(frozen=True)
class View:
    """A page as a browser shows it, with the lists that its scripts carry."""

    root: Element
    resolver: Resolver
    now: datetime


@once_per_page
def view_of(page: Page) -> View:
    return View(_unnested(shown_tree(page)), resolver_of(page), page.fetched)


def _unnested(root: Element) -> Element:
    """A row whose end tag is missing holds all later rows. They are put side by side, as their author meant."""
    if not _STAIRS(root):
        return root
    root = copy.deepcopy(root)
    kinds = {step.get("class") for step in _STAIRS(root)}
    for row in list(root.iter("div")):
        outer = row.getparent()
        if (
            outer is not None
            and outer.tag == "div"
            and row.get("class") == outer.get("class")
            and row.get("class") in kinds
        ):
            outer.addnext(row)
    return root


def check_rule(rule: Rule) -> None:
    if not rule.records.strip():
        raise OpinionError("A rule needs XPath for its records, such as //ul[@class='news']/li.")
    sample = etree.fromstring("<html><body><a/></body></html>")
    for name, path in asdict(rule).items():
        if len(path) > _LONGEST_XPATH:
            raise OpinionError(f"The XPath for {name} is longer than {_LONGEST_XPATH} characters. Shorten it.")
        if path:
            select(sample, path)


def select(element: Element, path: str) -> list[Element | str]:
    try:
        found = Selector(root=element, type="html").xpath(path)
    except (ValueError, TypeError, re.error) as error:  # The last two come from functions such as re:test.
        raise OpinionError(f"{path} is not valid XPath. Write it like //ul[@class='news']/li or .//a/@href.") from error
    return [match.root if isinstance(match.root, Element) else str(match.root) for match in found]


def apply_rule(page: Page, rule: Rule) -> list[Record]:
    return apply_to(view_of(page), rule)


def apply_to(view: View, rule: Rule) -> list[Record]:
    return [_record(entry, rule) for entry in entries_by_rule(view, rule)]


def entries_by_rule(view: View, rule: Rule) -> list[Entry]:
    # A browser's "copy XPath" names the <tbody> that the browser adds; and a rule may go straight to the addresses.
    path = rule.records.strip().removesuffix("/@href")
    found = select(view.root, path) or (select(view.root, path.replace("/tbody/", "/")) if "/tbody/" in path else [])
    rows = [row for row in found if not isinstance(row, str)][:MOST_LINKS]
    entries = read_entries([(row, links) for row in rows if (links := _links(row, rule.link, view.resolver))], view.now)
    attach_loose_text(entries)
    unique: dict[str, Entry] = {}
    for entry in entries:
        unique.setdefault(entry.link.url, entry)
    return list(unique.values())


def next_by_rule(view: View, rule: Rule) -> str | None:
    return next((link.url for link in _links(view.root, rule.next_page, view.resolver)), None)


def _links(row: Element, path: str, resolver: Resolver) -> list[Candidate]:
    if not path:
        return candidates_in(row, resolver)
    links = []
    for match in select(row, _within(path) if row.getparent() is not None else path):
        if not isinstance(match, str):
            url = resolver.target(match)
            links += [Candidate(match, url, anchor_text(match))] if url else candidates_in(match, resolver)
        elif url := resolver.resolve(match):
            anchor = next((anchor for anchor in row.iter("a") if anchor.get("href") == match), row)
            links.append(Candidate(anchor, url, anchor_text(anchor)))
    return [link for link in links if link.url != resolver.here]


def _within(path: str) -> str:
    """`//a` for a field means the record's own link, not the first of the page."""
    return f".{path}" if path.startswith("//") else path


def _record(entry: Entry, rule: Rule) -> Record:
    def text(path: str) -> str:
        matches = select(entry.element, _within(path))
        return " ".join(" ".join(match if isinstance(match, str) else shown_text(match) for match in matches).split())

    record = entry.record()
    if rule.title:
        record = replace(record, title=text(rule.title))
    if rule.date:
        record = replace(record, published=parse_date(text(rule.date), entry.now))
    return replace(record, summary=text(rule.summary)) if rule.summary else record
