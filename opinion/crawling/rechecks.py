"""Look at a new article again for a few days, to notice a change or a withdrawal."""

from datetime import timedelta

from opinion.crawling.assembling import assemble
from opinion.crawling.fetching import fetch
from opinion.crawling.reading import PageItem
from opinion.crawling.run import Run
from opinion.extraction.article import read_article
from opinion.ingest import fingerprint, prepare, screen
from opinion.model import Document, Reason
from opinion.scoring.leads import Lead
from opinion.sources.protocol import Fetch, FetchFailed
from opinion.store.documents import mark_withdrawn, save_documents
from opinion.store.rows import url_key
from opinion.store.schema.documents import DOCUMENTS
from opinion.urls import canonical

_PAUSES = (1, 5, 18, 48)  # In units of OPINION_RECHECK_SECONDS: by default, hours.
_YOUNG = timedelta(days=7)


def queue_of_rechecks(run: Run) -> str:
    return f"rechecks:{run.lane}"


async def plan_recheck(run: Run, document: Document) -> None:
    young = document.published is None or run.clock() - document.published < _YOUNG
    if run.options.follow and run.lane == run.topic.name and document.url and document.kind != "post" and young:
        await _plan(run, document.url, 0)


async def _plan(run: Run, url: str, number: int) -> None:
    if number < len(_PAUSES):
        after = _PAUSES[number] * run.crawler.settings.getfloat("OPINION_RECHECK_SECONDS")
        await run.in_frontier(run.frontier.schedule, queue_of_rechecks(run), {f"{number} {url}": after})


async def recheck(run: Run, job: str) -> None:
    number, url = job.split(" ", 1)
    row = await run.in_store(run.store.get, DOCUMENTS, url_key(run.topic.name, url))
    if row:
        await _compare(run, Lead(url, anchor=row["title"], source=row.get("source"), trusted=row.get("trusted", False)))
        await _plan(run, url, int(number) + 1)


async def _compare(run: Run, lead: Lead) -> None:
    source = run.sources.get(lead.source or "")
    try:
        reply = await fetch(run, Fetch(lead.url, render=bool(source and source.render)))
    except FetchFailed:
        return
    page = reply.page(run.clock())
    article = read_article(page)
    # Many sites withdraw an article by redirecting to their home page or to a notice.
    replaced = canonical(reply.url) != canonical(lead.url) and not article.problem and article.title != lead.anchor
    if reply.status in (404, 410, 451) or (reply.status == 200 and (replaced or article.problem is Reason.NOT_FOUND)):
        await run.in_store(mark_withdrawn, run.store, run.topic.name, lead.url, run.clock())
    elif reply.status == 200 and article.body:
        document = await assemble(run, PageItem(page, lead, article))
        if lead.missing:
            return
        prepare(document)
        fingerprint(document)
        screen(document, run.topic, run.clock())  # Only for its scores: a rewrite that leaves the topic is news too.
        await run.in_store(save_documents, run.store, [document])
