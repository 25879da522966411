"""Pages of search results."""

import re
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

from opinion.extraction.lists import read_list
from opinion.extraction.page import Page
from opinion.model import Record
from opinion.sources.index import check_page
from opinion.sources.paging import Sheet
from opinion.sources.protocol import Fetch
from opinion.sources.trouble import SourceFailed, Trouble
from opinion.urls import domain_of, host_of, web_url

_NOTHING_FOUND = re.compile(
    r"(?:没有?|未能?|无法)(?:找到|搜索?到|检索到|查询?到)|找不到|[暂查]无|(?:没有|无)(?:相关|符合|匹配|搜索结果|结果|记录)"
    r"|(?<![\d,])0\s*[条个篇项]|no (?:\w+ )?(?:results?|match|records?|posts?)|nothing (?:was )?(?:found|match)"
    r"|did not match|(?<![\d,])0 results",
    re.IGNORECASE,
)
_TARGET_PARAMETERS = ("url", "u", "target", "to", "link", "dest", "goto")


def read_results(page: Page, query: str, number: int) -> Sheet:
    """A page with neither results nor words that say so is a failure, not an empty result."""
    listing = read_list(page)
    if not any(
        record.published or record.summary or query.lower() in record.title.lower() for record in listing.records
    ):
        if _says_nothing_found(page):  # What looks like a list is then a menu.
            return Sheet(may_be_empty=True)
        check_page(page, ends_list=number > 1)
    if not listing.records and number == 1:
        raise SourceFailed(Trouble.NO_LIST, "the reply has no results, and does not say that there are none")
    return Sheet(unwrapped(listing.records, page.url), Fetch(listing.next_page) if listing.next_page else None)


def _says_nothing_found(page: Page) -> bool:
    shown = page.root.xpath("//body//text()[not(ancestor::script or ancestor::style or ancestor::a)]")
    return bool(_NOTHING_FOUND.search("".join(shown)))


def unwrapped(records: Sequence[Record], service_url: str) -> list[Record]:
    """Take the article's address out of the service's click counters. The crawl follows those that hide it."""
    counters = (domain_of(host_of(service_url)), "bing.com")
    return [
        replace(record, url=_target(record.url)) if domain_of(host_of(record.url)) in counters else record
        for record in records
    ]


def _target(url: str) -> str:
    targets = (value for name, value in parse_qsl(urlsplit(url).query) if name.lower() in _TARGET_PARAMETERS)
    return next(filter(None, map(web_url, targets)), url)
