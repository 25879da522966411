"""Build offline test webs, and run crawls on them with their scorer.

Run as a module, it starts Redis and MongoDB around a crawl, so that their cost is measured with it.
"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.common import PROJECT, SHARED
from tests.servers import INSTALLED, Mongo, Redis

TOOLS = SHARED / "testweb"
PYTHON = [sys.executable, "-B"]
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in ("REDIS_URL", "MONGO_URI")}
ENVIRONMENT["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"], str(INSTALLED)])


def call(*command):
    done = subprocess.run(list(map(str, command)), cwd=PROJECT, env=ENVIRONMENT, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(done.stderr + done.stdout)
    return done.stdout


def build_web(folder, seed=1, scale=1, corpus=SHARED / "corpus"):
    call(*PYTHON, TOOLS / "build.py", corpus, folder, f"--seed={seed}", f"--scale={scale}")
    return Path(folder)


def build_unseen_web(folder, seed, half):
    """A web of one half of the news, with topics in its `topics` folder that were fitted on the other half."""
    from training.news import folds

    corpus, articles = Path(folder) / "corpus", folds(2)[half]
    (corpus / "text").mkdir(parents=True)
    (corpus / "pages").symlink_to(SHARED / "corpus" / "pages")
    with gzip.open(corpus / "text" / "news.jsonl.gz", "wt", encoding="utf-8") as file:
        file.writelines(json.dumps(article) + "\n" for article in articles)
    (corpus / "ids.txt").write_text("\n".join(article["id"] for article in articles))
    call(*PYTHON, "-m", "training.relevance", "--exclude", corpus / "ids.txt", "--out", Path(folder) / "topics")
    return build_web(folder, seed, corpus=corpus)


def measure(web, topic, command, *options):
    """The scorer's figures for any crawl command, and under "memory" the megabytes of its parts over time."""
    samples, ended = [], threading.Event()

    def sample():
        while not ended.wait(0.5):
            samples.append(memory_by_part())

    (sampler := threading.Thread(target=sample)).start()
    try:
        figures = json.loads(
            call(*PYTHON, TOOLS / "run.py", web, "--topic", topic, "--timeout=3600", *options, "--", *command)
        )
    finally:
        ended.set()
        sampler.join()
    return figures | {"memory": [sample for sample in samples if sample["crawler"]]}


def memory_by_part():
    """Of this process's descendants: the two servers together, and the largest crawling process."""
    servers, crawler = 0, 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            megabytes, words = process.memory_info().rss // 2**20, process.cmdline()
            if process.name() in (Redis.program, Mongo.program):
                servers += megabytes
            elif not any(word.endswith(("run.py", "serve.py")) for word in words):
                crawler = max(crawler, megabytes)
    return {"servers": servers, "crawler": crawler}


def crawl_command(web, topic, *settings, sites="{sites}"):
    own = Path(web) / "topics" / f"{topic}.toml"
    spider = ["topic", "-a", f"topic={own}"] if own.exists() else [topic]
    settings = ["OPINION_NOW={now}", "DOWNLOAD_DELAY=0", "CLOSESPIDER_PAGECOUNT=3000", *settings]
    options = [word for setting in settings for word in ("-s", setting)]
    return ["scrapy", "crawl", *spider, "-a", "seeds={seeds}", "-a", f"sites={sites}", *options]


def on_sqlite(web, topic, *settings, **how):
    export = f"opinion export --topic {topic} --format jsonl"
    return measure(web, topic, crawl_command(web, topic, *settings, **how), "--export-command", export)


def on_servers(web, topic, *settings):
    wrapper = [sys.executable, "-m", "benchmarks.testweb", topic, "{export}"]
    return measure(web, topic, [*wrapper, *crawl_command(web, topic, *settings)])


def baseline(web, preset="scaled"):
    script = TOOLS / "baseline" / "crawl.py"
    return measure(web, "food_safety", [*PYTHON, script, preset, "{seeds}", "{sites}", "{now}", "{export}"])


def bare_scrapy(web):
    return measure(web, "food_safety", [*PYTHON, TOOLS / "baseline" / "floor.py", "{urls}"])


@dataclass
class Served:
    """A web that is being served, with Redis and MongoDB for the workers that crawl it."""

    web: Path
    log: Path
    redis: Redis
    mongo: Mongo
    environment: dict

    def worker(self, *settings):
        names = {"seeds": self.web / "seeds.txt", "sites": self.web / "sites.csv"}
        names["now"] = json.loads((self.web / "meta.json").read_text("utf-8"))["now"]
        command = [word.format(**names) for word in crawl_command(self.web, "food_safety", *settings)]
        return subprocess.Popen([*command, "-L", "ERROR"], cwd=PROJECT, env=self.environment)

    def requests(self):
        """The time, host, URL and status of each, in order."""
        lines = [line.split("\t") for line in self.log.read_text("utf-8").splitlines()]
        return [(float(time), host, url, status) for time, host, url, status in (row for row in lines if len(row) == 4)]


@contextmanager
def served(web, *options):
    with tempfile.TemporaryDirectory() as folder, Redis(f"{folder}/redis") as redis, Mongo(f"{folder}/mongo") as mongo:
        log = Path(folder) / "access.log"
        command = [*PYTHON, TOOLS / "serve.py", web, f"--log={log}", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            proxy = f"http://127.0.0.1:{int(server.stdout.readline())}"
            environment = ENVIRONMENT | {"http_proxy": proxy, "https_proxy": proxy, "no_proxy": ""}
            environment |= {"OPINION_HOME": folder, "REDIS_URL": redis.url, "MONGO_URI": mongo.uri()}
            try:
                yield Served(Path(web), log, redis, mongo, environment)
            finally:
                server.terminate()


def main():
    topic, export, *command = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder, Redis(f"{folder}/redis") as redis, Mongo(f"{folder}/mongo") as mongo:
        environment = os.environ | {"REDIS_URL": redis.url, "MONGO_URI": mongo.uri()}
        subprocess.run(command, env=environment, check=True)
        with Path(export).open("wb") as file:
            subprocess.run(["opinion", "export", "--topic", topic], env=environment, stdout=file, check=True)


if __name__ == "__main__":
    main()
