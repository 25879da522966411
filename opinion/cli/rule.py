"""`opinion rule`."""

import re
import unicodedata
from dataclasses import asdict
from typing import Annotated

import typer

from opinion.cli.pages import PageName, SavedFrom, load_page, print_records
from opinion.cli.terminal import printable
from opinion.config import load_config
from opinion.extraction.deriving import rule_from_ticks
from opinion.extraction.lists import Listing, read_candidates, read_list
from opinion.extraction.page import Page
from opinion.extraction.reuse import read_with
from opinion.extraction.rules import Rule
from opinion.extraction.saved import NOWHERE
from opinion.model import OpinionError, Record
from opinion.store import open_store
from opinion.store.rules import correct_rule, find_rule, forget_rule, list_rules
from opinion.urls import host_of

app = typer.Typer(no_args_is_help=True, help="Show and correct the list rules of sites.")

WholeSite = Annotated[bool, typer.Option("--site", help="Use the rule for every list of the host, not only this one.")]
XPath = Annotated[str, typer.Option(metavar="XPATH", help="Relative to a record. Left out, it is found automatically.")]


@app.command("list")
def list_all() -> None:
    """List the stored rules."""
    with open_store(load_config()) as store:
        rules = list_rules(store)
    for stored in rules:
        state = f", not matching since {stored.failing_since:%Y-%m-%d}" if stored.failing_since else ""
        origin = "yours" if stored.by_user else "derived"
        print(printable(f"{stored.scope}  ({origin}, version {stored.version}{state})\n    {stored.rule.records}"))
    if not rules:
        print("No rules yet. One is derived when a source's list is first read; try opinion rule show URL.")


@app.command()
def show(name: PageName, url: SavedFrom = None) -> None:
    """Show a page's rule, and number the links that could be its records."""
    page = _page(name, url)
    with open_store(load_config()) as store:
        listing, _ = read_with(stored := find_rule(store, page.url), page)
    if stored and not listing.by_rule:
        print("The stored rule does not match this page, so the page was analysed.")
    _print_rule(listing.rule)
    chosen = {record.url for record in listing.records}
    candidates = _candidates(page, listing)
    print_records(candidates, ["[x] " if record.url in chosen else "[ ] " for record in candidates])
    print("\nTo choose others: opinion rule tick FILE_OR_URL 1-3 7")


@app.command()
def tick(
    name: PageName,
    records: Annotated[list[str], typer.Argument(help="Numbers from `rule show` (1-3 7), or the records' addresses.")],
    url: SavedFrom = None,
    site: WholeSite = False,
) -> None:
    """Make the rule from the right records. Two or three are enough to mean their whole list."""
    page = _page(name, url)
    with open_store(load_config()) as store:
        candidates = _candidates(page, read_with(find_rule(store, page.url), page)[0])
    _save(page, rule_from_ticks([page], _ticked(records, candidates)), site)


@app.command()
def learn(
    names: Annotated[list[str], typer.Argument(metavar="FILE_OR_URL...", help="List pages of one site.")],
    url: SavedFrom = None,
    site: WholeSite = False,
) -> None:
    """Derive one rule that fits the main list of all of these pages, and keep it for the first."""
    pages = [_page(name, url) for name in names]
    if len({host_of(page.url) for page in pages}) > 1:
        raise OpinionError("These pages are from different hosts. Give pages of one site.")
    urls = [record.url for page in pages for record in read_list(page).records]
    if not urls:
        raise OpinionError("No list was found. Write its XPath with opinion rule set.")
    _save(pages[0], rule_from_ticks(pages, urls), site)


@app.command("set")
def set_rule(
    name: PageName,
    records: Annotated[str, typer.Option(metavar="XPATH", help="Selects one element for each record.")],
    link: XPath = "",
    title: XPath = "",
    date: XPath = "",
    summary: XPath = "",
    next_page: Annotated[str, typer.Option(metavar="XPATH", help="Selects the link to the next page.")] = "",
    url: SavedFrom = None,
    site: WholeSite = False,
) -> None:
    """Write the rule yourself. It is tried on the page before it is saved."""
    _save(_page(name, url), Rule(records, link, title, date, summary, next_page), site)


@app.command()
def forget(scope: Annotated[str, typer.Argument(help="A list's address, or a scope from `rule list`.")]) -> None:
    """Remove a rule. The list is analysed again when it is next read."""
    with open_store(load_config()) as store:
        if not forget_rule(store, scope):
            raise OpinionError(f"There is no rule for {scope}. See opinion rule list.")
    print("Forgotten.")


def _page(name: str, url: str | None) -> Page:
    page = load_page(name, url, load_config())
    if isinstance(page, bytes):
        raise OpinionError(f"{name} is no web page. Give a list page.")
    if page.url.startswith(NOWHERE):
        raise OpinionError(f"{name} does not say where it came from. Add --url with the list's address.")
    return page


def _candidates(page: Page, listing: Listing) -> list[Record]:
    """Numbered alike whatever the stored rule is, with the records that only it finds at the end."""
    candidates = {record.url: record for record in (*read_candidates(page), *listing.records)}
    return list(candidates.values())


def _ticked(choices: list[str], candidates: list[Record]) -> list[str]:
    urls = [choice for choice in choices if "://" in choice]
    typed = unicodedata.normalize("NFKC", " ".join(choice for choice in choices if "://" not in choice))
    for choice in re.findall(r"[^\s,;、]+", typed):
        span = re.fullmatch(r"([0-9]{1,5})(?:[-~–]([0-9]{1,5}))?", choice)
        if not span or not 1 <= int(span[1]) <= int(span[2] or span[1]) <= len(candidates):
            raise OpinionError(
                f'"{choice}" names no record. Use numbers from 1 to {len(candidates)}, as rule show prints them.'
            )
        urls += [record.url for record in candidates[int(span[1]) - 1 : int(span[2] or span[1])]]
    return urls


def _save(page: Page, rule: Rule, site: bool) -> None:
    with open_store(load_config()) as store:
        listing = correct_rule(store, page, rule, whole_site=site)
    _print_rule(rule)
    print_records(listing.records)
    print(f"\nSaved. Records on this page: {len(listing.records)}. Next page: {listing.next_page or 'none'}.")


def _print_rule(rule: Rule | None) -> None:
    for part, path in asdict(rule).items() if rule else ():
        if path:
            print(printable(f"{part + ':':11}{path}"))
    print()
