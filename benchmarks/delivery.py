"""CPU time and memory of delivery and reports as the store grows tenfold.

Usage: python -m benchmarks.delivery [SMALL_SIZE]

One day of articles from the text corpus goes through the real pipelines and analysis. The store is then filled with
copies of those rows, and of their events, dated back over a year. Robots are a stand-in on loopback.
"""

import sys
import tempfile
import time
import tracemalloc
from datetime import timedelta

from benchmarks.common import SHARED, cpu_time, print_table, read_jsonl
from opinion.config import load_config
from opinion.delivery.digest import write_digest
from opinion.delivery.dispatch import preview_digest
from opinion.delivery.drafts import new_draft
from opinion.delivery.report import write_report
from opinion.delivery.subscribers import get_subscription
from opinion.delivery.wechat_replies import reply_in_time
from opinion.store import open_store
from opinion.store.schema.analysis import EVENTS
from opinion.store.schema.documents import DOCUMENTS
from tests.delivery.desk import TOPIC, Desk
from tests.delivery.services import RobotServer

ONE_DAY = 500
SUBSCRIPTIONS = 100
TIMES = ("time", "first_seen", "first_time", "last_time", "created", "updated")


def collect_one_day(desk):
    texts = read_jsonl(SHARED / "corpus/text/news.jsonl.gz")
    articles = [text for text in texts if text.get("title") and text.get("body")][:ONE_DAY]
    desk.collect(
        *(desk.document(text["title"], text["body"], f"site{n % 20}.example.org") for n, text in enumerate(articles))
    )
    return {table: list(desk.store.find(table)) for table in (DOCUMENTS, EVENTS)}


def fill(store, day, size):
    """Bodies are cut short, since nothing that is timed here reads an old one."""
    for copy in range(store.count(DOCUMENTS) // len(day[DOCUMENTS]), size // len(day[DOCUMENTS])):
        for table, rows in day.items():
            store.put(table, [dated_back(row, copy) for row in rows])


def dated_back(row, copy):
    names = {name: f"{copy:04}{row[name]}" for name in ("key", "story", "event") if row.get(name)}
    times = {name: row[name] - (2 + copy % 360) * 86_400 for name in TIMES if name in row}
    return row | names | times | {name: row[name][:20] for name in ("body", "workings") if name in row}


def measure(work):
    milliseconds = 1000 * cpu_time(work, repeats=5)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return milliseconds, peak


def jobs(desk, key):
    store, config = desk.store, desk.config
    return {
        f"Idle round, {SUBSCRIPTIONS} subscriptions": desk.deliver,
        f"Digest of {ONE_DAY} documents": lambda: preview_digest(store, config, get_subscription(store, key), desk.now),
        "Weekly report": lambda: write_report(store, config, new_draft(store, TOPIC, "weekly", desk.now), desk.now),
        "WeChat reply, latest": lambda: reply_in_time(store, config, "最新", desk.now),
    }


def catch_up(desk, key):
    """The worst case: every stored document is new to the subscriber."""
    behind = get_subscription(desk.store, key).model_copy(update={"stories_since": 0})
    seconds = cpu_time(lambda: write_digest(desk.store, desk.config, behind, desk.now))
    print(f"With all {desk.store.count(DOCUMENTS):,} documents new, a digest took {seconds:.1f} s of CPU.")


def alert_delay(desk, robot):
    desk.publish("杭州一学校发生食物中毒 3人死亡", "杭州一所学校发生食物中毒事件，造成3人死亡，留样中检出亚硝酸盐。")
    start = time.monotonic()
    desk.deliver()
    first, last = robot.taken[0].time - start, robot.taken[-1].time - start
    print(f"A raised alert reached the first robot in {first:.2f} s, and all {len(robot.taken)} in {last:.2f} s.")


def main(small=50_000):
    with tempfile.TemporaryDirectory() as home, RobotServer() as robot:
        config = load_config({"OPINION_HOME": home, "OPINION_WECHAT_TOPICS": TOPIC, "MONGO_URI": ""})
        with open_store(config) as store:
            desk = Desk(store, config)
            day = collect_one_day(desk)
            desk.now += timedelta(minutes=1)
            names = [f"OPINION_ROBOT_{number}" for number in range(SUBSCRIPTIONS)]
            desk.configure(**dict.fromkeys(names, robot.url))
            keys = [desk.subscribe(address=name, most=ONE_DAY).key for name in names]
            results = []
            for size in (small, 10 * small):
                fill(store, day, size)
                results.append({name: measure(work) for name, work in jobs(desk, keys[0]).items()})
                catch_up(desk, keys[0])
            rows = [
                (name, few[0], results[1][name][0], few[1], results[1][name][1]) for name, few in results[0].items()
            ]
            sizes = [f"{unit} at {size:,}" for unit in ("CPU ms", "Peak MB") for size in (small, 10 * small)]
            print_table(("Work", *sizes), rows)
            alert_delay(desk, robot)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
