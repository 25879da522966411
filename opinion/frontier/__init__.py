"""All known URLs: on Redis if REDIS_URL is set, else in SQLite in the home folder."""

from opinion.config import Config
from opinion.frontier.base import Frontier


def open_frontier(config: Config) -> Frontier:
    if url := config.get("REDIS_URL"):
        from opinion.frontier.redis import RedisFrontier

        return RedisFrontier(url)
    from opinion.frontier.sqlite import SqliteFrontier

    return SqliteFrontier(config.writable_home() / "frontier.sqlite")
