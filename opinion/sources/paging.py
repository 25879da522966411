"""Reading a list page after page, back to the records that are already known."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote

from opinion.extraction.page import Page
from opinion.model import Record
from opinion.sources.protocol import Fetch, Fetched, Found, Steps
from opinion.sources.replies import check_status
from opinion.sources.snapshot import Snapshot, identity
from opinion.sources.trouble import SourceFailed, Trouble
from opinion.sources.visit import Visit

FIRST_PAGES = 5
CATCH_UP_PAGES = 200
SEARCH_PAGES = 20

_PAGE_SLOT = re.compile(r"\{page(?::0(\d))?\}")
_PAGE_NUMBER = re.compile(
    r"""(?:[?&]|"|%22)(?:page|page_?(?:no|num|number|index)|(?:cur|current)(?:_?page)?|p)"""
    r"""(?:=|(?:"|%22)(?::|%3A)\s*"?)(?P<field>\d{1,4})(?!\w)|_(?P<file>\d{1,3})(?=\.(?:jsonp?|js)(?:\?|$))""",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sheet:
    """One page of a list."""

    records: Sequence[Record] = ()
    following: Fetch | None = None
    page: Page | None = None
    may_be_empty: bool = False  # The reply itself says that there is nothing.


Reader = Callable[[Fetch, Fetched, int], Sheet]  # The request, its reply, and the page's number from 1.


def walk(visit: Visit, snapshot: Snapshot, request: Fetch, reply: Fetched, read: Reader) -> Steps[None]:
    """Go on from the first reply. The snapshot moves only at the end, so that a failure half way leaves no gap."""
    met: dict[str, Record] = {}
    limit = page_limit(visit, snapshot)
    for number in range(1, limit + 1):
        if number > 1:
            reply = yield from visit.send(request)
            if reply.status in (404, 410):
                break
        check_status(reply, visit.clock())
        sheet = read(request, reply, number)
        fresh = {key: record for record in sheet.records if (key := identity(record.url)) not in met}
        if fresh or (sheet.page and number == 1):
            yield Found(list(fresh.values()), page=sheet.page)
        if number == 1:
            visit.count(len(fresh))
            if not fresh and not sheet.may_be_empty:
                gone = "its list has vanished; the layout may have changed" if snapshot.known else "it lists no records"
                raise SourceFailed(Trouble.NO_LIST, gone)
        elif not sheet.records and _short_of_known(visit, snapshot, met.values()) and visit.doubts_the_end(snapshot):
            return
        met |= fresh
        if not fresh or not sheet.following or _far_enough(visit, snapshot, list(fresh.values())):
            break
        request = sheet.following
    else:
        if snapshot.time is not None:
            visit.notes.append(f"stopped after {limit} pages before meeting known records; older ones are out of reach")
    visit.advance(snapshot, list(met.values()))


def page_limit(visit: Visit, snapshot: Snapshot) -> int:
    if visit.trial:
        return 1
    if snapshot.time is None:
        return visit.source.pages or FIRST_PAGES
    return max(visit.source.pages or 0, SEARCH_PAGES if visit.source.searches else CATCH_UP_PAGES)


def _short_of_known(visit: Visit, snapshot: Snapshot, records: Iterable[Record]) -> bool:
    return bool(snapshot.known) and not (visit.source.searches and any(map(snapshot.knows, records)))


def _far_enough(visit: Visit, snapshot: Snapshot, records: Sequence[Record]) -> bool:
    if all(map(visit.is_stale, records)):
        return True
    # Search results may come in any order, so only a page with nothing new ends them.
    return all(map(snapshot.knows, records)) if visit.source.searches else snapshot.is_met_in(records)


def fill_in(template: str, number: int, query: str = "", encoding: str = "utf-8") -> str:
    """Put the number in place of {page} (or of {page:02}, for 02), and the keyword in place of {query}."""
    url = _PAGE_SLOT.sub(lambda slot: str(number).zfill(int(slot[1] or 0)), template)
    return url.replace("{query}", quote(query, safe="", encoding=encoding, errors="xmlcharrefreplace"))


def declared_page(visit: Visit, request: Fetch, number: int, query: str = "", encoding: str = "utf-8") -> Fetch | None:
    """The request for a page, if the source says how to ask for one."""
    template = visit.source.more or visit.source.url
    return replace(request, url=fill_in(template, number, query, encoding)) if _PAGE_SLOT.search(template) else None


def counted_on(request: Fetch) -> Fetch | None:
    """The same request with its page number raised by one, if it has such a number."""
    if url := _raise_number(request.url):
        return replace(request, url=url)
    body = _raise_number(request.body.decode())
    return replace(request, body=body.encode()) if body else None


def _raise_number(text: str) -> str | None:
    if not (found := _PAGE_NUMBER.search(text)):
        return None
    start, end = found.span("field" if found["field"] else "file")
    return f"{text[:start]}{int(text[start:end]) + 1:0{end - start}}{text[end:]}"
