"""CPU for one poll of each kind of list, snapshot included, at a large size and at ten times that.

python -m benchmarks.polls
"""

import json
import tempfile
from functools import partial

from benchmarks.common import cpu_time, print_table
from opinion.config import load_config
from opinion.sources.poll import poll
from opinion.sources.protocol import Fetch, Fetched
from opinion.store import open_store
from opinion.topics.loading import load_topic
from opinion.topics.source import Source
from tests.sources.web import NOW, index, rss, title, urlset, when

SITE = "https://example.org"


def json_list(numbers):
    return json.dumps([{"title": title(n), "url": f"/a/{n}.html", "time": str(when(n))} for n in numbers])


def sitemap(numbers):
    return urlset([n % 1000 for n in numbers], SITE + "/{}").format(*numbers)


KINDS = {"page": (index, 50), "feed": (rss, 50), "json": (json_list, 50), "sitemap": (sitemap, 5000)}


def poll_once(source, body, topic, store, config):
    steps = poll(source, topic, store, config, lambda: NOW)
    step = next(steps)
    try:
        while True:
            step = steps.send(Fetched(step.url, 200, {}, body) if isinstance(step, Fetch) else None)
    except StopIteration as end:
        assert end.value.error is None, end.value.error


def main():
    topic, rows = load_topic("food_safety"), []
    with tempfile.TemporaryDirectory() as home:
        config = load_config({"OPINION_HOME": home, "MONGO_URI": ""})
        with open_store(config) as store:
            for kind, (make, size) in KINDS.items():
                times = []
                for count in (size, 10 * size):
                    body, source = (
                        make(range(1000, 1000 - count, -1)),
                        Source(url=f"https://{kind}{count}.example.org/"),
                    )
                    body = body.encode() if isinstance(body, str) else body
                    times.append(1000 * cpu_time(partial(poll_once, source, body, topic, store, config), 3))
                rows.append((kind, size, *times, times[1] / times[0]))
    print_table(["kind", "records", "ms", "ms at 10x", "ratio"], rows)


if __name__ == "__main__":
    main()
