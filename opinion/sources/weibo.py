"""Sina Weibo: search by keyword, and the hot search list."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial
from urllib.parse import quote

from parsel import Selector

from opinion.model import CHINA, Document, Record
from opinion.sources.paging import FIRST_PAGES
from opinion.sources.posts import Post, admit, due_for_refresh, mark_refreshed
from opinion.sources.protocol import Found, Steps
from opinion.sources.replies import dig, excerpt, objects_at
from opinion.sources.snapshot import Snapshot
from opinion.sources.trouble import SourceFailed, Trouble
from opinion.sources.visit import Visit
from opinion.sources.weibo_posts import (
    Status,
    clean_text,
    count,
    is_cut_short,
    own_text,
    post_from_status,
    posts_in_page,
    short_id,
    statuses_in,
)
from opinion.sources.weibo_session import SEARCH, Session
from opinion.store.base import moment

PAGE_CAP = 50
WINDOWS_A_QUERY = 4
REFRESHED_A_POLL = 10
HOUR = timedelta(hours=1)


def read_weibo(visit: Visit) -> Steps[None]:
    session = Session.logged_in(visit)
    yield from visit.search(visit.queries, partial(_search, session))
    if not visit.listed and visit.state.records and not visit.fault:
        raise SourceFailed(Trouble.THROTTLED, "every search came back empty, which is how Weibo throttles silently")
    for post_id in due_for_refresh(visit, REFRESHED_A_POLL):
        yield from _refresh(session, post_id)
        mark_refreshed(visit, [post_id])


def _refresh(session: Session, post_id: str) -> Steps[None]:
    data = yield from session.json_if_any("/statuses/show" if session.mobile else "/ajax/statuses/show", id=post_id)
    status = dig(data, "data") if session.mobile else data
    if dig(status, "created_at") and (post := (yield from _whole_post(session, status, insist=True))):
        yield from admit(session.visit, [post])


def _search(session: Session, query: str) -> Steps[None]:
    visit = session.visit
    snapshot = visit.snapshot(query)
    first_time = snapshot.newest is None
    met: dict[str, Record] = {}
    caught_up = first_time
    pages = min(visit.source.pages or FIRST_PAGES, PAGE_CAP) if first_time else PAGE_CAP
    for page in range(1, 1 + (1 if visit.trial else pages)):
        statuses = yield from _statuses(session, query, page)
        records = [post_from_status(visit, status, [own_text(status)]).record for status in statuses]
        if page == 1:
            visit.count(len(records))
        if met and not records and session.mobile and not first_time and visit.doubts_the_end(snapshot):
            return
        if all(record.url in met for record in records):
            break
        posts = []
        for status, record in zip(statuses, records, strict=True):
            if record.url not in met and not snapshot.knows(record):
                posts.append((yield from _whole_post(session, status)))
        yield from admit(visit, filter(None, posts))
        met |= {record.url: record for record in records}
        oldest = records[-1].published
        if snapshot.is_met_in(records) or (oldest and oldest.timestamp() < (snapshot.newest or 0)):
            caught_up = True
            break
    if met and not caught_up and (reached := list(met.values())[-1].published):
        yield from _fill_gap(session, snapshot, query, reached)
    if met:
        visit.advance(snapshot, list(met.values()))


def _statuses(session: Session, query: str, page: int) -> Steps[list[Status]]:
    if session.mobile:
        container = f"100103type=61&q={query}"
        data = yield from session.json(
            "/api/container/getIndex", containerid=container, page_type="searchall", page=page
        )
    else:
        data = yield from session.json("/ajax/statuses/search", q=query, page=page)
    if data.get("ok") != 1 and "没有内容" not in str(data.get("msg")):
        raise SourceFailed(Trouble.ERROR, f"Weibo reports an error: {excerpt(data.get('msg') or data.get('message'))}")
    return statuses_in(data)


def _whole_post(session: Session, status: Status, insist: bool = False) -> Steps[Post | None]:
    """With `insist`, None if a long text cannot be had: a stored post must not be cut short again."""
    texts = []
    for part in filter(None, (status, status.get("retweeted_status"))):
        text = (yield from _long_text(session, part)) if is_cut_short(part) else own_text(part)
        if insist and text is None:
            return None
        texts.append(text or own_text(part))
    return post_from_status(session.visit, status, texts)


def _long_text(session: Session, status: Status) -> Steps[str | None]:
    if session.visit.trial:
        return None
    if session.mobile:
        data = yield from session.json_if_any("/statuses/extend", id=status.get("mid") or status.get("id"))
    else:
        data = yield from session.json_if_any("/ajax/statuses/longtext", id=short_id(status))
    text = dig(data, "data.longTextContent") or ""
    return (clean_text(text) if session.mobile else own_text({"text_raw": text})) or None


def _fill_gap(session: Session, snapshot: Snapshot, query: str, reached: datetime) -> Steps[None]:
    """Search stopped short of the known posts. Only the desktop search page can be asked for a span of hours."""
    start = moment(snapshot.newest or 0)
    end = _hour_after(reached)
    for _ in range(0 if session.mobile else WINDOWS_A_QUERY):
        oldest = yield from _read_window(session, snapshot, query, start, end)
        if oldest is None:
            return
        if _hour_after(oldest) >= end:
            session.visit.notes.append(f"{query}: some posts of the hour before {end:%Y-%m-%d %H:%M} are out of reach")
        end = reached = min(_hour_after(oldest), end - HOUR)
        if end <= start:
            return
    span = f"from {start:%Y-%m-%d %H:%M} to {reached.astimezone(CHINA):%Y-%m-%d %H:%M}"
    session.visit.notes.append(f"{query}: any posts {span} are out of reach")


def _read_window(
    session: Session, snapshot: Snapshot, query: str, start: datetime, end: datetime
) -> Steps[datetime | None]:
    """None if the window was read to its end; otherwise the time at which the pages ran out."""
    scope = f"custom:{start:%Y-%m-%d}-{start.hour}:{end:%Y-%m-%d}-{end.hour}"
    posts: Sequence[Post] = ()
    for number in range(1, PAGE_CAP + 1):
        reply = yield from session.get(SEARCH, "/weibo", q=query, typeall=1, suball=1, timescope=scope, page=number)
        page = Selector(text=reply.text(), type="html")
        if page.css("div.card-no-result"):
            return None
        if not (posts := list(posts_in_page(session.visit, page))):
            raise session.unexpected(reply)
        yield from admit(session.visit, [post for post in posts if not snapshot.knows(post.record)])
        if number < PAGE_CAP and not page.css("a.next"):
            return None
    return posts[-1].published


def _hour_after(time: datetime) -> datetime:
    return time.astimezone(CHINA).replace(minute=0, second=0, microsecond=0) + HOUR


def read_hot_searches(visit: Visit) -> Steps[None]:
    data = yield from Session(visit).json("/ajax/side/hotSearch")
    entries = [entry for entry in objects_at(data, "data.realtime") if entry.get("word") and not entry.get("is_ad")]
    if not entries:
        raise SourceFailed(Trouble.NO_LIST, "Weibo's hot search list came back empty")
    records = [
        Record(f"{SEARCH}/weibo?q={quote(str(entry['word']), safe='')}", str(entry["word"])) for entry in entries
    ]
    documents = [
        Document(
            visit.topic.name,
            record.title,
            visit.clock(),
            title=record.title,
            url=record.url,
            kind="post",
            source=visit.source.name,
            trusted=True,  # A few words could not pass the thresholds that are set for articles.
            extra={"hot_rank": rank, "heat": count(entry.get("num"))},
        )
        for rank, (record, entry) in enumerate(zip(records, entries, strict=True), 1)
        if visit.topic.has_keyword(record.title) or visit.topic.judge_anchor(record.title).relevant
    ]
    if documents:
        yield Found(documents=documents)
    visit.count(len(records))
    visit.advance(visit.snapshot(), records)
