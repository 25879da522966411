"""Sitemaps, news sitemaps and sitemap indexes."""

import zlib
from collections.abc import Sequence

from lxml import etree

from opinion.model import Record
from opinion.sources.plan import DAY
from opinion.sources.protocol import Fetch, Fetched, Found, Steps
from opinion.sources.replies import check_status, mended_xml
from opinion.sources.snapshot import Snapshot
from opinion.sources.trouble import SourceFailed, Trouble
from opinion.sources.visit import Visit

LARGEST = 50 * 2**20  # The format's own limit, unpacked.
FILES_A_POLL = 20  # Of each index.
TRIES = 5  # For each of them: broken files stay due, and must not keep the others waiting.
DEEPEST = 2
BATCH = 1000
GZIP = b"\x1f\x8b"


def read_sitemap(visit: Visit, snapshot: Snapshot, reply: Fetched, depth: int = 0) -> Steps[None]:
    root = _parse(reply)
    records = [record for entry in root if (record := _record(visit, entry, reply.url)) and not visit.is_stale(record)]
    root.clear()
    if str(root.tag).endswith("sitemapindex"):
        snapshot.validators = {}  # An index may stay the same while its files change.
        if depth < DEEPEST:
            yield from _read_files(visit, records, depth + 1)
        visit.advance(snapshot)
        return
    visit.count(len(records))
    is_current = visit.is_current(snapshot)
    offered = [record for record in records if not (is_current and snapshot.knows(record))]
    for start in range(0, len(offered), BATCH):
        yield Found(offered[start : start + BATCH])
    visit.advance(snapshot, records)


def _read_files(visit: Visit, files: Sequence[Record], depth: int) -> Steps[None]:
    """Those known to have changed come first, the newest before the others; then the rest in turn."""
    due, last_read = [], visit.last_read([file.url for file in files])
    for file in files:
        read, changed = last_read[file.url], file.published.timestamp() if file.published else None
        if changed is not None and changed > read:
            due.append((-changed, file.url))
        elif changed is None or changed + DAY > read:  # A bare date can hide a later change on the same day.
            due.append((read, file.url))
    left = 1 if visit.trial else FILES_A_POLL
    for _, url in sorted(due)[: left * TRIES]:
        snapshot = visit.snapshot(url)
        with visit.part(url):
            if reply := (yield from visit.send_if_changed(snapshot, Fetch(url))):
                check_status(reply, visit.clock())
                yield from read_sitemap(visit, snapshot, reply, depth)
            left -= 1
        if not left:
            return


def _parse(reply: Fetched) -> etree._Element:
    body = reply.body
    try:
        if body.startswith(GZIP):
            body = zlib.decompressobj(wbits=31).decompress(body, LARGEST + 1)
        if len(body) > LARGEST:
            raise SourceFailed(Trouble.ERROR, "the sitemap is larger than the 50 MB that the format allows")
        parser = etree.XMLParser(recover=True, resolve_entities=False, remove_comments=True)
        root = etree.fromstring(mended_xml(body.lstrip()), parser)
    except (zlib.error, etree.XMLSyntaxError):
        root = None
    if root is None or not str(root.tag).endswith(("urlset", "sitemapindex")):
        raise SourceFailed(Trouble.NO_LIST, "the reply is not a sitemap")
    return root


def _record(visit: Visit, entry: etree._Element, base: str) -> Record | None:
    date = entry.findtext("{*}news/{*}publication_date") or entry.findtext("{*}lastmod")
    return visit.record(base, entry.findtext("{*}loc"), entry.findtext("{*}news/{*}title"), date)
