"""One whole crawl undisturbed, and one with killed workers, restarted servers and a full disk, on a faulty test web."""

import random
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import contextmanager
from pathlib import Path

import pymongo
import redis

from benchmarks import testweb
from benchmarks.common import print_table
from opinion.config import load_config
from opinion.frontier import open_frontier
from opinion.frontier.explain import explain
from opinion.store import open_store
from opinion.store.schema.documents import DOCUMENTS
from opinion.urls import canonical

KILLS, WORKERS, AT_ONCE = 20, 2, 8
SERVER = ("--faults=0.03", "--latency=400")
SETTINGS = ("CLOSESPIDER_PAGECOUNT=0", "OPINION_LEARNING=0", "OPINION_LEASE_SECONDS=5", "DOWNLOAD_TIMEOUT=3")
SETTINGS += (f"CONCURRENT_REQUESTS={AT_ONCE}",)
OUT_OF_DISK_SPACE = 14031


@contextmanager
def full_disk(scene):
    """Both servers refuse writes and go on reading."""
    failure = {"failCommands": ["insert", "update", "delete", "findAndModify"], "errorCode": OUT_OF_DISK_SPACE}
    with pymongo.MongoClient(scene.mongo.uri()) as mongo, redis.Redis.from_url(scene.redis.url) as frontier:
        mongo.admin.command("configureFailPoint", "failCommand", mode="alwaysOn", data=failure)
        time.sleep(3)
        frontier.config_set("maxmemory", 1)
        yield
        frontier.config_set("maxmemory", 0)
        mongo.admin.command("configureFailPoint", "failCommand", mode="off")


def trouble_the_servers(scene, kill):
    if kill == 5:
        scene.redis.kill()
        time.sleep(2)
        scene.redis.start()
    elif kill == 10:
        scene.mongo.stop()
        time.sleep(30)
        scene.mongo.start()
    elif kill == 15:
        with full_disk(scene):
            time.sleep(3)


def work(scene, start, pages, between=lambda scene, kill: None):
    """Run the workers to the end, killing the oldest at random points of the first `pages` requests."""
    crew, killed = [start() for _ in range(WORKERS)], 0
    moments = sorted(random.Random(1).sample(range(30, pages), KILLS)) if pages else []
    for kill, moment in enumerate(moments):
        reached = max(moment, len(scene.requests()) + AT_ONCE)
        while len(scene.requests()) < reached and any(worker.poll() is None for worker in crew):
            time.sleep(0.05)
        between(scene, kill)
        victim = crew.pop(0)
        killed += victim.poll() is None
        victim.kill()
        victim.wait()
        crew.append(start())
    for worker in crew:
        worker.wait()
    return killed


def crawl(web, pages, expected=()):
    with testweb.served(web, *SERVER) as scene:
        killed = work(scene, lambda: scene.worker(*SETTINGS), pages, trouble_the_servers)
        config = load_config(scene.environment)
        with open_store(config) as store, open_frontier(config) as frontier:
            # A URL that was under lease at three kills rests in the error queue, until `opinion retry`.
            errors = frontier.retry("food_safety")
            scene.worker(*SETTINGS).wait()
            rows, counts = list(store.find(DOCUMENTS, fields=["address", "story"])), frontier.counts("food_safety")
            fates = {url: explain(frontier, store, "food_safety", url) for url in expected}
        fetched = [url for _, _, url, status in scene.requests() if status == "200" and not url.endswith("robots.txt")]
    stories = defaultdict(set)
    for row in rows:
        stories[row["story"]].add(row["address"])
    return {
        "killed": killed,
        "fetched": Counter(map(canonical, fetched)),
        "fates": fates,
        "urls": sorted(set(fetched)),
        "left": counts["waiting"] + counts["processing"],
        "errors": f"{errors}, then {counts['error']}",
        "documents": [row["address"] for row in rows],
        "stories": set(map(frozenset, stories.values())),
    }


def stock_loss(web, urls, folder):
    listed, finished = Path(folder) / "urls.txt", Path(folder) / "finished.txt"
    listed.write_text("\n".join(urls))
    with testweb.served(web, *SERVER) as scene:
        environment = scene.environment | {"URLS": str(listed), "FINISHED": str(finished)}
        command = [sys.executable, "-W", "ignore", "-m", "benchmarks.stock_worker"]
        killed = work(scene, lambda: subprocess.Popen(command, env=environment), len(urls) * 3 // 4)
    return killed, len(set(urls) - set(finished.read_text().split()))


def main():
    with tempfile.TemporaryDirectory() as folder:
        web = testweb.build_web(f"{folder}/web", seed=4, scale=0.1)
        calm = crawl(web, 0)
        rough = crawl(web, len(calm["urls"]) * 3 // 4, calm["urls"])
        stock = stock_loss(web, calm["urls"], folder)
    rows = [
        [
            name,
            run["killed"],
            len(run["fetched"]),
            run["fetched"].total() - len(run["fetched"]),
            run["left"],
            run["errors"],
            len(calm["fetched"].keys() - run["fetched"].keys()),
            len(run["documents"]),
            len(run["documents"]) - len(set(run["documents"])),
            len(set(calm["documents"]) ^ set(run["documents"])),
            len(calm["stories"] ^ run["stories"]),
        ]
        for name, run in (("undisturbed", calm), ("disturbed", rough))
    ]
    header = [
        "run",
        "kills",
        "pages",
        "fetched again",
        "URLs left",
        "errors",
        "pages missed",
        "documents",
        "stored twice",
    ]
    print_table([*header, "other documents", "other stories"], rows)
    for url, fate in rough["fates"].items():
        if canonical(url) not in rough["fetched"]:
            print(f"Fetched only when undisturbed: {url}. {fate.sentence} {fate.detail}")
    for story in calm["stories"] ^ rough["stories"]:
        print(f"A story only when {'un' * (story in calm['stories'])}disturbed: {', '.join(sorted(story))}")
    print(f"At most {KILLS * AT_ONCE} pages were under lease at the kills.")
    print(f"Stock scrapy-redis, given the same {len(calm['urls'])} URLs and {stock[0]} kills alone, lost {stock[1]}.")


if __name__ == "__main__":
    main()
