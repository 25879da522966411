"""Rules that last: derived from a list's first page, reused on later ones, and derived again when a site changes."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from opinion.extraction.lists import Listing
from opinion.extraction.page import Page
from opinion.extraction.reuse import Known, read_with, scope_of, scopes_of, site_scope
from opinion.extraction.rules import Rule, apply_rule, check_rule
from opinion.model import OpinionError
from opinion.store.base import Row, Store, moment
from opinion.store.schema.rules import RULES

if TYPE_CHECKING:
    from opinion.topics.topic import Topic

_VERSIONS_KEPT = 5


@dataclass(frozen=True)
class StoredRule(Known):
    scope: str
    version: int
    changed: datetime
    example: str  # The page that it was made from.
    failing_since: datetime | None = None


def find_rule(store: Store, url: str) -> StoredRule | None:
    """A user's rule for this list, else theirs for the site, else the derived one."""
    scopes = scopes_of(url)
    rows = store.get_many(RULES, scopes)
    found = [_from_row(rows[scope]) for scope in scopes if scope in rows]
    return min(found, key=lambda stored: not stored.by_user, default=None)


def list_rules(store: Store) -> list[StoredRule]:
    return [_from_row(row) for row in store.find(RULES, order=["key"])]


def read_list_by_rule(store: Store, page: Page, topic: "Topic | None" = None, keep_all: bool = False) -> Listing:
    """A rule that stops matching never costs records: the page is analysed as if there were none."""
    stored = find_rule(store, page.url)
    listing, learned = read_with(stored, page, topic, keep_all)
    if learned:
        _save(store, scope_of(page.url), learned, page.url, page.fetched)
    elif stored and stored.scope == scope_of(page.url) and listing.by_rule == bool(stored.failing_since):
        since = None if listing.by_rule else page.fetched.timestamp()
        store.update(RULES, {stored.scope: {"failing_since": since}}, expect={"version": stored.version})
    return listing


def correct_rule(store: Store, page: Page, rule: Rule, whole_site: bool = False) -> Listing:
    """Store a user's rule, which analysis never replaces, and return what it finds on the page."""
    check_rule(rule)
    if not (records := apply_rule(page, rule)):
        raise OpinionError(
            f"The rule finds no linked record on {page.url}, so it was not saved. Check its XPath for records and link."
        )
    known = Known.of(rule, records, by_user=True)
    _save(store, site_scope(page.url) if whole_site else scope_of(page.url), known, page.url, page.fetched)
    if whole_site:
        store.delete(RULES, {"key": scope_of(page.url)})
    return read_with(known, page)[0]


def offer_rule(store: Store, known: Known, url: str, fetched: datetime) -> None:
    """Keep a rule from an archive, unless the list has one from a later page."""
    stored = find_rule(store, url)
    if stored is None or (stored.changed < fetched and stored.rule != known.rule):
        _save(store, scope_of(url), known, url, fetched)


def forget_rule(store: Store, url_or_scope: str) -> bool:
    stored = find_rule(store, url_or_scope) if "://" in url_or_scope else None
    return store.delete(RULES, {"key": stored.scope if stored else url_or_scope}) > 0


def _save(store: Store, scope: str, known: Known, example: str, now: datetime) -> None:
    fields = {**asdict(known), "changed": now.timestamp(), "example": example, "failing_since": None}
    while not store.add(RULES, [{"key": scope, **fields, "version": 1, "earlier": []}]):
        if (old := store.get(RULES, scope)) is None:
            continue
        if old["by_user"] and not known.by_user:
            return
        earlier = [*old["earlier"], old["rule"]][-_VERSIONS_KEPT:]
        change = {**fields, "version": old["version"] + 1, "earlier": earlier}
        if store.update(RULES, {scope: change}, expect={"version": old["version"]}):
            return


def _from_row(row: Row) -> StoredRule:
    since = row["failing_since"]
    return StoredRule(
        rule=Rule(**row["rule"]),
        records=row["records"],
        dated=row["dated"],
        by_user=row["by_user"],
        scope=row["key"],
        version=row["version"],
        changed=moment(row["changed"]),
        example=row["example"],
        failing_since=None if since is None else moment(since),
    )
