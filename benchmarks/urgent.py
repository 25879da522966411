"""From publication on an urgent source to a robot's message, with 100,000 URLs waiting. It takes up to three minutes.

The article is published just after a poll, which is the worst moment. The backlog is on the source's own host.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import print_table
from opinion.config import load_config
from opinion.frontier import open_frontier
from opinion.frontier.base import Offer, State
from opinion.model import wall_clock
from opinion.scoring.leads import Lead, frontier_key
from tests.crawl.web import Web, article, headline, listing
from tests.servers import Mongo, Redis, wait_until

WAITING = 100_000
TITLE = "合成学校食堂发生食物中毒事件，52名学生住院治疗"
TEXT = [
    "今天中午，合成学校多名学生在食堂就餐后出现呕吐、腹泻等食物中毒症状，52名学生被送往医院治疗。",
    "市场监管部门已封存食堂留样食品，初步检出沙门氏菌，并对这起食品安全事故立案调查。",
]


def opinion(*arguments):
    return subprocess.Popen([sys.executable, "-m", "opinion", *arguments], stdout=subprocess.DEVNULL)


def measure(home, web):
    rows = [(f"/news/{100000 + n}.html", headline(n)) for n in range(5)]
    web.pages = {f"{web.address}/": listing(rows), f"{web.address}/robot": '{"errcode": 0}'}
    (home / "topics").mkdir()
    source = f'[[sources]]\nurl = "{web.address}/"\nurgent = true'
    (home / "topics" / "food_safety.toml").write_text(f'keywords = ["食品安全"]\n{source}', "utf-8")
    assert opinion("subscription", "add", "wecom", "OPINION_ROBOT_TEAM", "--topic", "food_safety").wait() == 0
    with open_frontier(load_config()) as frontier:
        for start in range(0, WAITING, 5000):
            urls = [f"{web.address}/old/{n}" for n in range(start, start + 5000)]
            frontier.admit(
                "food_safety", "", [Offer(frontier_key(u), "127.0.0.1", 1, 1, Lead(u).packed()) for u in urls]
            )
        with opinion("run", "--topic", "food_safety", "--no-website") as run:
            try:
                wait_until(lambda: f"{web.address}/" in web.fetches())
                time.sleep(1)
                web.pages[url := f"{web.address}/news/200000.html"] = article(0, f"{wall_clock():%F %R}", TITLE, TEXT)
                web.pages[f"{web.address}/"] = listing([(url, TITLE), *rows])
                published = time.monotonic()
                sent = wait_until(lambda: [hit for hit in web.hits if b"52" in hit.body], seconds=400)[0]
            finally:
                run.terminate()
        fetched = next(hit for hit in web.hits if hit.url == url)
        return frontier.counts("food_safety")[State.WAITING], fetched.time - published, sent.time - published


def main():
    with tempfile.TemporaryDirectory() as folder, Redis(f"{folder}/redis") as redis, Mongo(f"{folder}/mongo") as mongo:
        web = Web(Path(folder))
        os.environ.update(OPINION_HOME=folder, REDIS_URL=redis.url, MONGO_URI=mongo.uri(), no_proxy="*")
        os.environ["OPINION_ROBOT_TEAM"] = f"{web.address}/robot"
        print_table(["still waiting", "s to the fetch", "s to the message"], [measure(Path(folder), web)])
        web.close()


if __name__ == "__main__":
    main()
