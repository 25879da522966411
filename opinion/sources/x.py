"""X's recent search, within a daily budget."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from html import unescape
from typing import Any
from urllib.parse import quote, urlencode

from opinion.config import Config
from opinion.sources.budget import Budget
from opinion.sources.plan import DAY
from opinion.sources.posts import Post, admit, credential, due_for_refresh, mark_refreshed
from opinion.sources.protocol import Fetch, Fetched, Steps
from opinion.sources.replies import check_status, dig, excerpt, objects_at, parse_json
from opinion.sources.snapshot import Snapshot
from opinion.sources.trouble import SourceFailed, Trouble
from opinion.sources.visit import Visit

DAILY_POSTS = 200
LONGEST_QUERY = 512
SMALLEST_PAGE, LARGEST_PAGE = 10, 100
PAGES_A_QUERY = 20
REFRESHED_A_POLL = 10
REACH = 7 * DAY - 600
ID_EPOCH = 1_288_834_974.657  # An id holds the milliseconds since then, above its lowest 22 bits.
FIELDS = {
    "tweet": {"tweet.fields": "created_at,public_metrics,note_tweet"},
    "post": {"post.fields": "created_at,public_metrics,note_post"},
}


def x_address(config: Config) -> str:
    return (config.get("OPINION_X_URL") or "https://api.x.com").rstrip("/")


def read_x(visit: Visit) -> Steps[None]:
    yield from visit.search(pack_queries(visit.queries), partial(_search, visit))
    if ids := due_for_refresh(visit, REFRESHED_A_POLL):
        data = yield from _buy(visit, "/2/tweets", {"ids": ",".join(ids)}, len(ids), len(ids))
        yield from admit(visit, _posts(visit, data))
        mark_refreshed(visit, ids)


def pack_queries(keywords: Sequence[str]) -> list[str]:
    """As few queries as fit. Retweets are left out: each would be paid for, and the original carries their count."""
    groups: list[list[str]] = []
    for phrase in (f'"{keyword.replace(chr(34), " ")[:400]}"' for keyword in sorted(keywords)):
        if groups and len(_query([*groups[-1], phrase])) <= LONGEST_QUERY:
            groups[-1].append(phrase)
        else:
            groups.append([phrase])
    return list(map(_query, groups))


def _query(phrases: Sequence[str]) -> str:
    return f"({' OR '.join(phrases)}) -is:retweet"


def _search(visit: Visit, query: str) -> Steps[None]:
    """The newest posts come first; what a spent budget left unread is kept as gaps, to be filled while X has them."""
    snapshot = visit.snapshot(query)
    gaps: list[dict[str, str]] = snapshot.cursor.setdefault("gaps", [])
    newest = snapshot.cursor.get("newest")
    if lost := [gap for gap in gaps if not _in_reach(visit, gap["until_id"])]:
        visit.notes.append("some posts passed X's seven days before the budget reached them")
        gaps[:] = [gap for gap in gaps if gap not in lost]
    for window in [{"since_id": newest} if newest else {}, *gaps]:
        yield from _read_window(visit, snapshot, query, window, backfill=newest is not None)


def _read_window(visit: Visit, snapshot: Snapshot, query: str, window: dict[str, str], backfill: bool) -> Steps[None]:
    gaps, asked = snapshot.cursor["gaps"], {"query": query, "sort_order": "recency", **window}
    if "since_id" in asked and not _in_reach(visit, asked["since_id"]):
        del asked["since_id"]
    for _ in range(PAGES_A_QUERY):
        most = SMALLEST_PAGE if visit.trial else LARGEST_PAGE
        data = yield from _buy(visit, "/2/tweets/search/recent", asked, SMALLEST_PAGE, most)
        posts, token = _posts(visit, data), dig(data, "meta.next_token")
        yield from admit(visit, posts)
        visit.count(len(posts))
        gaps[:] = [gap for gap in gaps if gap is not window]
        if ids := [int(post.id) for post in posts]:
            snapshot.cursor["newest"] = str(max(*ids, int(snapshot.cursor.get("newest", 0))))
            window["until_id"] = str(min(ids))
        if token and backfill and "until_id" in window:
            gaps.insert(0, window)
        visit.advance(snapshot, [post.record for post in posts])
        if not (token and backfill):
            return
        asked["next_token"] = token


def _in_reach(visit: Visit, post_id: str) -> bool:
    return visit.clock().timestamp() - (ID_EPOCH + (int(post_id) >> 22) / 1000) < REACH


def _buy(visit: Visit, path: str, parameters: dict[str, str], least: int, most: int) -> Steps[Any]:
    token = credential(visit, "OPINION_X_TOKEN", "bearer ")
    if not token:
        raise SourceFailed(Trouble.LOGIN, "X needs a bearer token of your own. Set OPINION_X_TOKEN")
    budget = _budget(visit)
    if not (granted := budget.reserve(least, most)):
        spent = f"the budget of {budget.limit} posts a day is spent. OPINION_X_DAILY_POSTS sets it"
        raise SourceFailed(Trouble.BUDGET, spent, budget.renewed)
    size = {"max_results": str(granted)} if "query" in parameters else {}
    fields = FIELDS["post" if visit.config.get("OPINION_X_FIELDS") == "post" else "tweet"]
    url = f"{x_address(visit.config)}{path}?{urlencode(parameters | size | fields, quote_via=quote)}"
    try:
        reply = yield from visit.send(Fetch(url, headers={"Authorization": f"Bearer {token}"}, follow_redirects=False))
    except SourceFailed as failure:
        if failure.trouble is Trouble.ROBOTS:  # Any other lost request may have been billed.
            budget.give_back(granted)
        raise
    data = parse_json(reply.text())
    if data is not None or reply.status != 200:
        budget.give_back(granted - len(objects_at(data, "data")))
    if reply.status == 400 and "since_id" in parameters and "since_id" in str(dig(data, "errors")):
        del parameters["since_id"]
        return (yield from _buy(visit, path, parameters, least, most))
    _check(reply, data, token, visit.clock(), expects_meta=bool(size))
    return data


def _budget(visit: Visit) -> Budget:
    limit = visit.config.get("OPINION_X_DAILY_POSTS") or str(DAILY_POSTS)
    if not limit.isdecimal():
        raise SourceFailed(Trouble.BUDGET, f"OPINION_X_DAILY_POSTS is {limit!r}. Use a whole number, such as 200")
    return Budget(visit.store, "x", int(limit), visit.clock())


def _check(reply: Fetched, data: Any, token: str, now: datetime, expects_meta: bool) -> None:
    said = dig(data, "errors.0.message") or dig(data, "errors.0.detail") or dig(data, "detail") or "no reason given"
    said = excerpt(str(said).replace(token, "…"))
    if reply.status in (401, 403):
        raise SourceFailed(Trouble.LOGIN, f"X refused OPINION_X_TOKEN (HTTP {reply.status}): {said}")
    if reply.status == 402 or str(dig(data, "type")).endswith("usage-capped"):
        raise SourceFailed(Trouble.BUDGET, "the X account's credits or monthly cap are used up")
    if reply.status == 400 or (reply.status == 200 and (data is None or (expects_meta and not dig(data, "meta")))):
        raise SourceFailed(Trouble.ERROR, f"X reports an error: {said}")
    check_status(reply, now)


def _posts(visit: Visit, data: Any) -> list[Post]:
    return [
        Post(
            item["id"],
            f"https://x.com/i/status/{item['id']}",
            unescape(dig(item, "note_tweet.text") or dig(item, "note_post.text") or item.get("text", "")),
            visit.date(item.get("created_at")),
            reposts=_metrics(item, "retweet_count", "repost_count", "quote_count"),
            comments=_metrics(item, "reply_count"),
            likes=_metrics(item, "like_count"),
        )
        for item in objects_at(data, "data")
    ]


def _metrics(item: dict[str, Any], *names: str) -> int:
    return sum(dig(item, f"public_metrics.{name}") or 0 for name in names)
