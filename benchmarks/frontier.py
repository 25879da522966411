"""The frontier at 50,000 and at 5 million known URLs on 10,000 hosts: time to admit and lease, and Redis's memory."""

import argparse
import random
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.common import print_table
from opinion.frontier.base import Offer, Pace, Settlement, State
from opinion.frontier.redis import RedisFrontier
from opinion.frontier.sqlite import SqliteFrontier
from opinion.scoring.leads import Lead
from tests.servers import Redis

HOSTS = 10_000
WAITING = 0.1  # The rest are discarded, and take the same room as finished ones.
PAYLOAD = Lead("http://news.example.test/a/20260601/1234567.html", anchor="一条普通长度的合成新闻标题").packed()


def offers(rng, count, waiting=WAITING):
    for _ in range(count):
        score, host = rng.random(), f"host{rng.randrange(HOSTS)}.test"
        yield Offer(f"{rng.getrandbits(64):016x}", host, score, score, PAYLOAD if rng.random() < waiting else None)


def fill(frontier, rng, count, waiting=WAITING):
    for _ in range(count // 5000):
        frontier.admit("t", "1", list(offers(rng, 5000, waiting)))


def median_times(frontier, rng):
    """Microseconds to admit a page's 20 new links, and to lease one URL."""
    admits, leases = [], []
    for _ in range(1000):
        batch, began = list(offers(rng, 20)), time.perf_counter()
        frontier.admit("t", "1", batch)
        admitted = time.perf_counter()
        granted = frontier.lease("t", "w", 1, 600, Pace(1, 30)).granted
        admits.append(admitted - began)
        leases.append(time.perf_counter() - admitted)
        frontier.settle("t", [Settlement(granted[0], State.DONE)])
    return [round(statistics.median(times) * 1e6) for times in (admits, leases)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--urls", type=int, default=5_000_000)
    size, rng, rows = parser.parse_args().urls, random.Random(1), []
    with tempfile.TemporaryDirectory() as folder, Redis(folder) as server:
        redis = RedisFrontier(server.url)
        for name, frontier in (("Redis", redis), ("SQLite", SqliteFrontier(Path(folder) / "frontier.sqlite"))):
            fill(frontier, rng, 50_000)
            small = median_times(frontier, rng)
            fill(frontier, rng, size - 50_000)
            large = median_times(frontier, rng)
            rows += [[name, call, a, b, b / a] for call, a, b in zip(("admit", "lease"), small, large, strict=True)]
        print_table(["back end", "call", "µs at 50,000", f"µs at {size:,}", "ratio"], rows)
        settled = sum(redis.tally("t").values())
        per_settled = redis.client.memory_usage("t:frontier:known", samples=10_000) / settled
        per_waiting = redis.client.memory_usage("t:frontier:live", samples=10_000) / redis.tally("t")[State.WAITING]
        total = redis.client.info("memory")["used_memory"] // 2**20
        print_table(["bytes a settled URL", "more for a waiting one", "Redis, MB"], [[per_settled, per_waiting, total]])


if __name__ == "__main__":
    main()
