"""The Deep Web: a site's own search form, asked for each keyword."""

import re
from dataclasses import replace
from functools import partial

from opinion.extraction.page import Page
from opinion.sources.forms import SearchForm, find_search_form
from opinion.sources.index import check_page
from opinion.sources.paging import Sheet, declared_page, walk
from opinion.sources.protocol import Fetch, Fetched, Steps
from opinion.sources.replies import check_status
from opinion.sources.results import read_results
from opinion.sources.trouble import SourceFailed, Trouble
from opinion.sources.visit import Visit, plain

_PAGE_FIELD = re.compile(r"(?:cur(?:rent)?_?)?page(?:_?(?:no|num|number|index))?|p|pn", re.IGNORECASE)


def read_form(visit: Visit) -> Steps[None]:
    reply = yield from visit.send(Fetch(visit.source.url, render=visit.source.render))
    check_status(reply, visit.clock())
    page = reply.page(visit.clock())
    visit.title = plain(page.root.findtext(".//title"))
    if not (form := find_search_form(page)):
        check_page(page)
        raise SourceFailed(
            Trouble.NO_LIST, "the page has no search form. Login, comment and order forms are never sent"
        )
    yield from visit.search(visit.queries, partial(_ask, visit, form, reply))


def _ask(visit: Visit, form: SearchForm, form_reply: Fetched, query: str) -> Steps[None]:
    import httpx  # Slow to import, and most crawls have no form.

    session = httpx.Cookies()

    def prepared(request: Fetch, after: Fetched) -> Fetch:
        """Forms tie their tokens and result pages to a session, so its cookie goes back to the site that set it."""
        given = [("set-cookie", line) for line in after.headers.get("set-cookie", "").splitlines()]
        session.extract_cookies(httpx.Response(200, headers=given, request=httpx.Request("GET", after.url)))
        cookie = httpx.Request("GET", request.url, cookies=session).headers.get("cookie")
        headers = {**request.headers, "Referer": form_reply.url, **({"Cookie": cookie} if cookie else {})}
        return replace(request, headers=headers, render=visit.source.render and request.method == "GET")

    def read(request: Fetch, reply: Fetched, number: int) -> Sheet:
        page = reply.page(visit.clock())
        sheet = read_results(page, query, number)
        following = declared_page(visit, Fetch(""), number + 1, query, form.encoding) or sheet.following
        following = following or _resubmitted(form, page, query, number + 1)
        return replace(sheet, following=prepared(following, reply) if following else None)

    request = prepared(form.submit(query), form_reply)
    yield from walk(visit, visit.snapshot(query), request, (yield from visit.send(request)), read)


def _resubmitted(form: SearchForm, page: Page, query: str, number: int) -> Fetch | None:
    """For pagers whose script sets a hidden field and sends the form again."""
    names = [*(name for name, _ in form.fields), *(box.get("name", "") for box in page.root.iter("input"))]
    field = next(filter(_PAGE_FIELD.fullmatch, names), None)
    counts_from_zero = (field, "0") in form.fields
    return form.submit(query, **{field: str(number - counts_from_zero)}) if field else None
