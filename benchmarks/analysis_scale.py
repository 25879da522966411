"""The cost of analysing 1,000 new documents, and of reading the results, in a store that is already large.

OPINION_HOME=FOLDER python -m benchmarks.synthetic 50000        (then 500000, in another folder)
OPINION_HOME=FOLDER python -m benchmarks.analysis_scale

The store's last week is analysed for real, and its events are copied back over the year to fill their table. Each
timed batch is dated within that week. With MONGO_URI set, the server's CPU time is added.
"""

import random
import time
from dataclasses import replace
from datetime import timedelta

from benchmarks import synthetic
from benchmarks.common import print_table
from benchmarks.server_cpu import server_clock
from opinion.analysis.alerts import alerts_since
from opinion.analysis.days import daily_counts
from opinion.analysis.events import top_events
from opinion.analysis.study import study
from opinion.analysis.times import DAY
from opinion.analysis.update import analyse
from opinion.config import load_config
from opinion.ingest import ingest
from opinion.store import open_store
from opinion.store.base import moment
from opinion.store.schema.analysis import EVENTS
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.topics import current_topic

BATCH, BATCHES = 1000, 3


def fill_with_events(store, topic):
    if store.count(EVENTS, {"topic": topic, "copied": True}, at_most=1):
        return
    week = list(store.find(EVENTS, {"topic": topic, "state": "open"}))
    for back in range(1, synthetic.DAYS // 7):
        rows = [row | {"key": f"{row['key']}-{back}", "copied": True, "workings": None} for row in week]
        for row in rows:
            row |= {name: row[name] - 7 * DAY * back for name in ("first_time", "last_time", "created", "updated")}
        store.add(EVENTS, rows)


def analyse_fully(store, topic, now):
    if analyse(store, topic, now).more:
        raise SystemExit("Another process is analysing this store.")


def main():
    config, rng = load_config(), random.Random(1)
    server = server_clock(config.get("MONGO_URI"))

    def milliseconds(work, repeats=1):
        start = time.process_time() + server()
        for _ in range(repeats):
            work()
        return 1000 * (time.process_time() + server() - start) / repeats

    with open_store(config) as store:
        topic = current_topic(store, synthetic.TOPIC, config)
        now = moment(next(store.find(DOCUMENTS, {"topic": topic.name}, order=["-time"], limit=1))["time"])
        stored = store.count(DOCUMENTS)
        analyse_fully(store, topic, now)
        fill_with_events(store, topic.name)
        batches = []
        for seed in range(stored, stored + BATCHES):
            fresh = synthetic.documents(BATCH, now, seed)
            dated = [replace(each, published=now - timedelta(days=7 * rng.random()), first_seen=now) for each in fresh]
            ingest(store, topic, dated, now, keep_all=True)
            batches.append(milliseconds(lambda: analyse_fully(store, topic, now)))
        ago = {days: now - timedelta(days=days) for days in (1, 7, 30)}
        timings = {
            f"analyse {BATCH:,} new documents": sorted(batches)[BATCHES // 2],
            "analyse, nothing pending": milliseconds(lambda: analyse(store, topic, now), 100),
            "top events of a day": milliseconds(lambda: top_events(store, topic.name, ago[1], now), 10),
            "top events of a month": milliseconds(lambda: top_events(store, topic.name, ago[30], now), 10),
            "the same, in one city": milliseconds(
                lambda: top_events(store, topic.name, ago[30], now, place="北京市"), 10
            ),
            "alerts of a week": milliseconds(lambda: alerts_since(store, topic.name, ago[7]), 10),
            "daily counts of a month": milliseconds(lambda: daily_counts(store, topic.name, ago[30], now), 10),
            "study": milliseconds(lambda: study(store, topic, now, config, force=True)),
        }
        heading = f"{stored:,} documents, {store.count(EVENTS):,} events"
    print_table((heading, "CPU ms"), [(name, f"{value:.1f}") for name, value in timings.items()])


if __name__ == "__main__":
    main()
