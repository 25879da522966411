"""What the microblogs share: credentials, the keyword filter, and refreshing the counts of young posts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from opinion.model import Document, Record
from opinion.sources.plan import DAY, HOUR
from opinion.sources.protocol import Found, Steps
from opinion.sources.snapshot import Snapshot
from opinion.sources.trouble import SourceFailed, Trouble
from opinion.sources.visit import Visit
from opinion.text.normalise import normalise

REFRESH_AGES = (HOUR, 6 * HOUR, DAY)
OLDEST_REFRESHED = 3 * DAY
MOST_YOUNG = 2000


@dataclass(frozen=True)
class Post:
    id: str
    url: str
    text: str
    published: datetime | None
    author: str = ""  # The name shown on the post, and nothing else about its owner.
    reposts: int = 0
    comments: int = 0
    likes: int = 0

    @property
    def record(self) -> Record:
        return Record(self.url, " ".join(self.text[:200].split())[:80], self.published)


def credential(visit: Visit, name: str, prefix: str) -> str | None:
    """As pasted from a browser or console, perhaps with the header's name in front."""
    value = re.sub(rf"(?i)^{prefix}\s*", "", visit.config.get(name) or "")
    if not (value.isascii() and value.isprintable()):
        raise SourceFailed(Trouble.LOGIN, f"{name} holds a line break or other stray character. Copy it again")
    return value or None


def has_keyword(visit: Visit, text: str) -> bool:
    """Services also return posts that hold only a part of the keyword."""
    normal = normalise(text)
    asked = any(all(word in normal for word in normalise(query).split()) for query in visit.source.queries)
    return asked or visit.topic.has_keyword(text)


def admit(visit: Visit, posts: Iterable[Post]) -> Steps[None]:
    """Hand over the posts that hold a keyword, and note the young ones for a later look at their counts."""
    kept = [post for post in posts if has_keyword(visit, post.text)]
    if not kept:
        return
    yield Found(documents=[_document(visit, post) for post in kept])
    now, young = visit.clock().timestamp(), _young(visit)
    for post in kept:
        if post.published and now - post.published.timestamp() < REFRESH_AGES[-1]:
            young.cursor[post.id] = [post.published.timestamp(), now, post.reposts + post.comments + post.likes]
        else:
            young.cursor.pop(post.id, None)
    young.cursor = dict(list(young.cursor.items())[-MOST_YOUNG:])
    visit.advance(young)


def due_for_refresh(visit: Visit, most: int) -> list[str]:
    """Ids of posts that have passed one of the ages since they were last read; those that spread most come first."""
    now = visit.clock().timestamp()
    due = [
        (spread, post_id)
        for post_id, (published, read, spread) in _young(visit).cursor.items()
        if now - published < OLDEST_REFRESHED and any(read < published + age <= now for age in REFRESH_AGES)
    ]
    return [post_id for _, post_id in sorted(due, reverse=True)[:most]]


def mark_refreshed(visit: Visit, ids: Sequence[str]) -> None:
    """Also those that have been deleted, so that they are not asked for at every poll."""
    now, young = visit.clock().timestamp(), _young(visit)
    young.cursor = {
        post_id: [published, now if post_id in ids else read, spread]
        for post_id, (published, read, spread) in young.cursor.items()
        if now - published < OLDEST_REFRESHED
    }
    visit.advance(young)


def _young(visit: Visit) -> Snapshot:
    return visit.snapshot("\0young")


def _document(visit: Visit, post: Post) -> Document:
    return Document(
        visit.topic.name,
        post.text,
        visit.clock(),
        url=post.url,
        kind="post",
        published=post.published,
        byline=post.author,
        source=visit.source.name,
        trusted=visit.source.on_topic,
        reposts=post.reposts,
        comments=post.comments,
        likes=post.likes,
    )
