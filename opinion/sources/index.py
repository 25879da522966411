"""Index pages: HTML lists, and the shells of those that a script fills in."""

import re
from urllib.parse import quote, urlencode

from opinion.extraction.article import Article, read_article
from opinion.extraction.links import read_links
from opinion.extraction.page import Page
from opinion.model import Reason, Record
from opinion.sources.paging import Sheet
from opinion.sources.protocol import Fetch
from opinion.sources.replies import parse_json
from opinion.sources.snapshot import Snapshot
from opinion.sources.trouble import SourceFailed, Trouble
from opinion.sources.visit import Visit, plain
from opinion.store.rules import find_rule, read_list_by_rule
from opinion.urls import domain_of, host_of

SHORTEST_HEADLINE = 8
UNIT_PATH = "/api-gateway/jpaas-publish-server/front/page/build/unit"

_PROBLEMS = {
    Reason.BLOCKED: (Trouble.BLOCKED, "the site shows a captcha or block page"),
    Reason.LOGIN_WALL: (Trouble.LOGIN, "the site asks for a login"),
    Reason.NOT_FOUND: (Trouble.ERROR, "the site says that the page does not exist"),
    Reason.TOO_LARGE: (Trouble.ERROR, "the page is too large to read"),
    Reason.NEEDS_SCRIPTS: (
        Trouble.NO_LIST,
        "the page is empty until its scripts run. Set render = true on this source",
    ),
}


def read_index(visit: Visit, snapshot: Snapshot, page: Page, number: int) -> Sheet:
    visit.title = visit.title or plain(page.root.findtext(".//title"))
    article = check_page(page, ends_list=number > 1)
    if visit.source.kind == "auto" and article.kind in ("article", "thread") and not snapshot.known:
        return Sheet(page=page, may_be_empty=True)
    listing = read_list_by_rule(visit.store, page)
    records = listing.records
    if number == 1 and snapshot.known:
        records = _checked(visit, snapshot, page, records)
    if not records and (snapshot.time is None or snapshot.cursor.get("portal")):
        records = _headlines(page)
        snapshot.cursor["portal"] = True
    # The crawl follows the pager of a list that is new to it, for as long as that pays.
    following = listing.next_page if snapshot.time is not None or visit.source.render else None
    return Sheet(records, Fetch(following, render=visit.source.render) if following else None, page)


def check_page(page: Page, ends_list: bool = False) -> Article:
    """Fail on a block, login or error page. With `ends_list`, a missing page is only the end of the list."""
    article = read_article(page)
    if article.problem is Reason.NEEDS_SCRIPTS and _headlines(page):  # Its records are embedded in a script.
        return article
    if article.problem and not (ends_list and article.problem is Reason.NOT_FOUND):
        raise SourceFailed(*_PROBLEMS[article.problem])
    return article


def _checked(visit: Visit, snapshot: Snapshot, page: Page, records: list[Record]) -> list[Record]:
    """When a list vanishes, a menu is the best block left. It must not take the list's place in the snapshot."""
    stored = find_rule(visit.store, page.url)
    if stored and stored.by_user:
        if stored.failing_since:
            visit.fault = SourceFailed(Trouble.NO_LIST, "its corrected rule no longer matches. Tick the records again")
        return records
    if any(record.published or snapshot.knows(record) for record in records):
        return records
    is_menu = 2 * sum(len(record.title) < SHORTEST_HEADLINE for record in records) > len(records)
    return [] if is_menu else records


def _headlines(page: Page) -> list[Record]:
    """For a page with no main list."""
    domain = domain_of(host_of(page.url))
    return [
        Record(link.url, link.anchor, link.published)
        for link in read_links(page)
        if len(link.anchor) >= SHORTEST_HEADLINE and domain_of(host_of(link.url)) == domain
    ]


def unit_request(visit: Visit, page: Page) -> Fetch | None:
    """The request by which a page of Hanweb's publishing system, used by many ministries, loads its list."""
    for script in page.root.iter("script"):
        query = parse_json(script.get("querydata", "").replace("'", '"'))
        if isinstance(query, dict) and re.search("分页|列表|内容|list", str(query.get("tagId")), re.IGNORECASE):
            query["paramJson"] = '{"pageNo":1,"pageSize":20}'
            if service := visit.record(page.url, script.get("url") or UNIT_PATH, None, None):
                headers = {"X-Requested-With": "XMLHttpRequest", "Referer": page.url}
                return Fetch(f"{service.url}?{urlencode(query, quote_via=quote)}", headers=headers)
    return None
