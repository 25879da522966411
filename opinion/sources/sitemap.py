"""Sitemaps, news sitemaps and sitemap indexes."""

import zlib
from collections.abc import Sequence

from lxml import etree

from opinion.model import Record
from opinion.sources.protocol import Fetch, Fetched, Found, SourceFailed, Steps, Trouble
from opinion.sources.replies import check_status
from opinion.sources.snapshot import Snapshot
from opinion.sources.visit import Visit

LARGEST = 50 * 2**20  # The format's own limit, unpacked.
FILES_A_POLL = 20
DEEPEST = 2
BATCH = 1000
GZIP = b"\x1f\x8b"


def read_sitemap(visit: Visit, snapshot: Snapshot, reply: Fetched, depth: int = 0) -> Steps[None]:
    root = _parse(reply)
    records = [record for entry in root if (record := _record(visit, entry, reply.url)) and not visit.is_stale(record)]
    if str(root.tag).endswith("sitemapindex"):
        snapshot.validators = {}  # An index may stay the same while its files change.
        if depth < DEEPEST:
            yield from _read_files(visit, records, depth + 1)
        visit.advance(snapshot)
        return
    visit.count(len(records))
    same_topic = snapshot.topic_version == str(visit.topic.version)
    offered = [record for record in records if not (same_topic and snapshot.knows(record))]
    for start in range(0, len(offered), BATCH):
        yield Found(offered[start : start + BATCH])
    visit.advance(snapshot, records)


def _read_files(visit: Visit, files: Sequence[Record], depth: int) -> Steps[None]:
    """Those that may have changed: the newest first, and undated ones in turn."""
    due = []
    for file in files:
        snapshot, changed = visit.snapshot(file.url), file.published.timestamp() if file.published else None
        # A date without a time of day can hide a later change on the same day.
        if changed is None or (snapshot.time or 0) < changed + 86_400:
            due.append((-(changed or 0), snapshot.time or 0, file.url))
        else:
            visit.advance(snapshot)
    for *_, url in sorted(due)[: 1 if visit.trial else FILES_A_POLL]:
        snapshot = visit.snapshot(url)
        if reply := (yield from visit.send_if_changed(snapshot, Fetch(url))):
            with visit.part(url):
                check_status(reply, visit.clock())
                yield from read_sitemap(visit, snapshot, reply, depth)


def _parse(reply: Fetched) -> etree._Element:
    body = reply.body
    try:
        if body.startswith(GZIP):
            body = zlib.decompressobj(wbits=31).decompress(body, LARGEST + 1)
        if len(body) > LARGEST:
            raise SourceFailed(Trouble.ERROR, "the sitemap is larger than the 50 MB that the format allows")
        parser = etree.XMLParser(recover=True, resolve_entities=False, remove_comments=True)
        root = etree.fromstring(body.lstrip(), parser)
    except (zlib.error, etree.XMLSyntaxError):
        root = None
    if root is None or not str(root.tag).endswith(("urlset", "sitemapindex")):
        raise SourceFailed(Trouble.NO_LIST, "the reply is not a sitemap")
    return root


def _record(visit: Visit, entry: etree._Element, base: str) -> Record | None:
    date = entry.findtext("{*}news/{*}publication_date") or entry.findtext("{*}lastmod")
    return visit.record(base, entry.findtext("{*}loc"), entry.findtext("{*}news/{*}title"), date)
