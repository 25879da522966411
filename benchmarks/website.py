"""How fast the website answers on a large store, while documents are being written.

OPINION_HOME=FOLDER python -m benchmarks.synthetic 500000      (or with MONGO_URI)
OPINION_HOME=FOLDER python -m benchmarks.website

On Linux. It starts `opinion serve`, and a process that takes new documents through the crawl's steps and the analysis,
so the store grows a little. One client asks for pages in random order over HTTP. Words and keys come from the store.
"""

import argparse
import multiprocessing
import os
import random
import re
import subprocess
import sys
import time
from collections import defaultdict
from datetime import timedelta
from pathlib import Path
from statistics import quantiles

import httpx

from benchmarks.common import print_table
from benchmarks.server_cpu import mongo_pids
from benchmarks.synthetic import DAYS, PLACES, TOPIC, documents
from opinion.analysis.events import top_events
from opinion.analysis.update import analyse
from opinion.config import load_config
from opinion.ingest import ingest
from opinion.model import wall_clock
from opinion.store import open_store
from opinion.store.base import Range, batched
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.topics import current_topic
from opinion.text.segment import words

WRITTEN_A_SECOND = 10


def write(written):
    config = load_config()
    with open_store(config) as store:
        topic = current_topic(store, TOPIC, config)
        for number, batch in enumerate(batched(documents(10**6, wall_clock(), seed=time.time_ns()), WRITTEN_A_SECOND)):
            began, now = time.monotonic(), wall_clock()
            for document in batch:
                document.published = document.first_seen = now
            ingest(store, topic, batch, now, keep_all=True)
            if number % 10 == 9:
                analyse(store, topic, now)
            written.value += len(batch)
            time.sleep(max(0, began + 1 - time.monotonic()))


def plan(store, topic, rounds, rng):
    """Yield (kind of page, path, query)."""
    now = wall_clock()
    events = top_events(store, TOPIC, now - timedelta(days=7), now, limit=50)
    for _ in range(rounds):
        day = now - timedelta(days=rng.uniform(0, DAYS - 10))
        row = next(
            store.find(DOCUMENTS, {"topic": TOPIC, "time": Range(high=day.timestamp())}, order=["-time"], limit=1)
        )
        first, second, third = rng.choices(words(row["body"]) or ["食品"], k=3)
        phrase = rng.choice(re.findall(r"\w{4,6}", row["body"]) or ["食品安全"])
        section = rng.choice(topic.sections).name
        month = {"since": (day - timedelta(days=30)).date(), "until": day.date()}
        filters = rng.choice([month, {"place": rng.choice(PLACES)}, {"site": row["site"]}, {"sentiment": "positive"}])
        yield "Today", "/", {"days": rng.choice([1, 1, 3, 7, 30])}
        yield "Event", f"/events/{rng.choice(events).id}", {}
        yield "Document", f"/documents/{row['key']}", {}
        yield "Stories by section", "/search", {"section": section, "order": rng.choice(["time", "rank"])}
        yield "Stories, filtered", "/search", {**filters, "page": rng.randint(1, 5)}
        yield "Search, one word", "/search", {"q": first}
        yield "Search, two words", "/search", {"q": f"{second} {third}"}
        yield "Search, a phrase", "/search", {"q": f'"{phrase}"'}
        yield "Search, filtered", "/search", {"q": second, **rng.choice([filters, {"section": section}])}
        yield "Search, best first", "/search", {"q": third, "order": "rank"}
        yield "Feed and API", rng.choice(["/feed.atom", "/api/v1/stories", "/api/v1/events"]), {"q": first}
        yield "Other pages", rng.choice(["/sources", "/topic", "/crawl", "/reports", "/subscriptions"]), {}


def cpu_seconds(pids):
    tasks = (task for pid in pids for task in Path(f"/proc/{pid}/task").glob("*/schedstat"))
    return sum(map(_nanoseconds, tasks)) / 1e9


def _nanoseconds(task):
    try:
        return int(task.read_text().split()[0])
    except OSError:  # The thread has just ended.
        return 0


def measure(server, pids, requests):
    """Milliseconds of waiting and of the servers' CPU, for each kind of page."""
    times = defaultdict(list)
    with httpx.Client(
        base_url=re.search(r"http\S+", server.stdout.readline())[0], timeout=120, trust_env=False
    ) as client:
        for kind, path, query in requests:
            began, used = time.perf_counter(), cpu_seconds(pids)
            reply = client.get(path, params={"topic": TOPIC, **query}, follow_redirects=True)
            reply.raise_for_status()
            times[kind].append(((time.perf_counter() - began) * 1000, (cpu_seconds(pids) - used) * 1000))
    return times | {"All": [sample for samples in times.values() for sample in samples]}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rounds", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    options, config = parser.parse_args(), load_config()
    rng = random.Random(options.seed)
    with open_store(config) as store:
        topic = current_topic(store, TOPIC, config)
        analyse(store, topic, wall_clock())
        requests = list(plan(store, topic, options.rounds, rng))
        print(f"{store.count(DOCUMENTS):,} documents in {type(store).__name__}")
    rng.shuffle(requests)

    processes = multiprocessing.get_context("spawn")
    written = processes.Value("i", 0)
    writer = processes.Process(target=write, args=(written,), daemon=True)
    writer.start()
    while not written.value and writer.is_alive():
        time.sleep(0.1)
    command = [sys.executable, "-m", "opinion", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            # MongoDB's time includes what it does for the writer meanwhile.
            times = measure(server, [server.pid, *mongo_pids(config.get("MONGO_URI"))], requests)
            assert writer.is_alive(), "the writer stopped"
        finally:
            server.terminate()
            writer.terminate()

    rows = []
    for kind, samples in sorted(times.items()):
        waits, cpu = (quantiles(column, n=100, method="inclusive") for column in zip(*samples, strict=True))
        rows.append([kind, len(samples), *map(round, (waits[49], waits[94], max(samples)[0], cpu[49], cpu[94]))])
    print(f"{written.value:,} written meanwhile; load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    print_table(["Page", "Requests", "Median ms", "95% ms", "Worst ms", "Server CPU, median", "Server CPU, 95%"], rows)


if __name__ == "__main__":
    main()
