"""What a route has to hand while it answers one request."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import cast

from flask import abort, g, request, session
from werkzeug.local import LocalProxy
from werkzeug.utils import cached_property  # On Python 3.11 the standard one has one lock for all requests.

from opinion.config import Config
from opinion.frontier.base import Frontier
from opinion.store.base import Store
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.topics import current_topic, enabled_topics, topic_names, topic_titles
from opinion.topics.topic import Topic
from opinion.web.accounts import Account
from opinion.web.exposure import Exposure
from opinion.web.language import _

FIRST_TOPIC = "food_safety"  # For a new installation.


@dataclass
class Visit:
    config: Config
    store: Store
    frontier: Callable[[], Frontier]  # Opened on first use: only the crawl's pages need Redis.
    exposure: Exposure
    now: datetime
    account: Account | None = None

    @cached_property
    def topic_names(self) -> list[str]:
        return topic_names(self.store, self.config)

    @cached_property
    def topic_titles(self) -> dict[str, tuple[str, str]]:
        return topic_titles(self.store, self.config)

    @cached_property
    def topic_name(self) -> str:
        """The one in the address, else the one last looked at, else the one with the latest news."""
        if asked := request.args.get("topic"):
            if asked not in self.topic_names:
                abort(404, _("There is no topic called {name}.", name=asked))
            return asked
        if session.get("topic") in self.topic_names:
            return str(session["topic"])
        followed = enabled_topics(self.store, self.config)
        return max(self.topic_names, key=lambda name: (self._last_arrival(name), name in followed, name == FIRST_TOPIC))

    @cached_property
    def topic(self) -> Topic:
        return current_topic(self.store, self.topic_name, self.config)

    def _last_arrival(self, name: str) -> float:
        rows = self.store.find(DOCUMENTS, {"topic": name}, order=["-first_seen"], limit=1, fields=["first_seen"])
        return max((row["first_seen"] for row in rows), default=0.0)


visit = cast(Visit, LocalProxy(lambda: g.visit))
