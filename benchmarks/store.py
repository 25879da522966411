"""The store's speed: import beside jieba, start-up beside Scrapy, long jobs by size, and searches.

python -m benchmarks.store import
python -m benchmarks.store start search jobs      on a store from `benchmarks.synthetic`; compare two sizes

Times are CPU times. With MONGO_URI set they are MongoDB's, and include those of its server. `jobs` always starts from
the SQLite store in OPINION_HOME, and works on a restored copy. As that store's scores and fingerprints are made up, the
first rescore and dedup change every document, and the second ones none.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urlsplit

import orjson
import pymongo

from benchmarks.common import SHARED, print_table, read_jsonl
from benchmarks.server_cpu import server_clock
from benchmarks.synthetic import DAYS, PLACES, TOPIC, texts
from opinion.config import load_config
from opinion.model import wall_clock
from opinion.store import open_store
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.search import Filters, search
from opinion.text.segment import words

OPINION = [sys.executable, "-m", "opinion"]
JOBS = {
    "export": ["export", "--topic", TOPIC],
    "csv": ["export", "--topic", TOPIC, "--format", "csv"],
    "xlsx": ["export", "--topic", TOPIC, "--format", "xlsx"],
    "backup": ["backup", os.devnull],
    "rescore": ["rescore", "--topic", TOPIC],
    "dedup": ["dedup"],
}
JIEBA = "import jieba, json, sys\nfor line in open(sys.argv[1], encoding='utf-8'): jieba.lcut(json.loads(line)['body'])"


def cost(command, **environment):
    """CPU seconds and peak megabytes of a command."""
    environment = os.environ | environment
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # Installed packages are compiled, so this one must be too.
    server = server_clock(environment.get("MONGO_URI"))
    before = server()
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return usage.ru_utime + usage.ru_stime + server() - before, usage.ru_maxrss // 1024


@contextmanager
def scratch_store():
    """The environment that names an empty store."""
    with tempfile.TemporaryDirectory() as home:
        place = {"OPINION_HOME": home, "REDIS_URL": ""}
        if not (uri := os.environ.get("MONGO_URI")):
            yield place
            return
        name = f"benchmark_{Path(home).name}"
        try:
            yield place | {"MONGO_URI": urlsplit(uri)._replace(path=f"/{name}").geturl()}
        finally:
            with pymongo.MongoClient(uri) as client:
                client.drop_database(name)


def import_cost(file, *flags):
    """Into a store that holds only the topic."""
    with scratch_store() as place:
        cost([*OPINION, *JOBS["rescore"]], **place)
        return cost([*OPINION, "import", file, "--topic", TOPIC, *flags], **place)


def measure_import(options):
    news = read_jsonl(SHARED / "corpus" / "text" / "news.jsonl.gz")
    files = {"the corpus's news": news, "synthetic, on topic, 30% reprints": list(texts(len(news), wall_clock()))}
    header, rows = ["Texts", "Documents", "Option", "ms each", "Times jieba's speed", "Peak MB"], []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "documents.jsonl")

        def write(records):
            with file.open("wb") as lines:
                lines.writelines(orjson.dumps(record) + b"\n" for record in records)

        for name, records in files.items():
            write(records)
            runs = defaultdict(list)
            for _ in range(options.repeats):  # In turn, and the best of each: a machine's speed varies with its load.
                runs["jieba"].append(cost([sys.executable, "-W", "ignore", "-c", JIEBA, file], MONGO_URI=""))
                runs[""].append(import_cost(file))
                runs["--all"].append(import_cost(file, "--all"))
            peer, _ = min(runs.pop("jieba"))
            for flag, costs in runs.items():
                seconds, memory = min(costs)
                rows.append([name, len(records), flag, 1000 * seconds / len(records), peer / seconds, memory])
        print_table(header, rows)
        write(texts(count := 10 * len(news), wall_clock()))
        seconds, memory = import_cost(file, "--all")
        print_table(header, [[name, count, "--all", 1000 * seconds / count, "", memory]])


def measure_start(options):
    commands = {
        "scrapy version": [sys.executable, "-m", "scrapy", "version"],
        "opinion --help": [*OPINION, "--help"],
        "opinion status": [*OPINION, "status"],
        "opinion search": [*OPINION, "search", "--topic", TOPIC, "三聚氰胺"],
    }
    rounds = [[cost(command)[0] for command in commands.values()] for _ in range(7)]
    times = dict(zip(commands, map(median, zip(*rounds, strict=True)), strict=True))
    print_table(["Command", "Seconds", "Times faster"], [[n, t, times["scrapy version"] / t] for n, t in times.items()])


def measure_jobs(options):
    rows = []

    def run(name, arguments, **place):
        seconds, memory = cost([*OPINION, *arguments], **place)
        rows.append([name, seconds, memory])
        print(*rows[-1], file=sys.stderr)  # The table may be an hour away.

    with tempfile.TemporaryDirectory() as folder, scratch_store() as place:
        backup = Path(folder, "backup.zip")
        run("backup of the SQLite store", ["backup", backup], MONGO_URI="")
        run("restore", ["restore", backup], **place)
        for number, name in enumerate(options.jobs):
            run(f"{name} again" if name in options.jobs[:number] else name, JOBS[name], **place)
    # Counted last, since Linux credits a child with the memory that its parent had.
    with open_store(load_config({"MONGO_URI": ""})) as store:
        count = store.count(DOCUMENTS)
    table = [[name, count, round(seconds), 1000 * seconds / count, memory] for name, seconds, memory in rows]
    print_table(["Command", "Documents", "Seconds", "ms each", "Peak MB"], table)


def searches(store, rng, rounds):
    """Yield (kind, query, filters), with words drawn from stored texts, so as often common as they are there."""
    now = wall_clock()
    for _ in range(rounds):
        day = now - timedelta(days=rng.uniform(10, DAYS - 35))
        (row,) = search(store, TOPIC, filters=Filters(until=day), limit=1).rows
        one, two, three = rng.choices(words(row["body"]), k=3)
        start = rng.randrange(len(row["body"]) - 6)
        choices = [{"since": day - timedelta(days=30), "until": day}, {"section": row.get("section")}]
        choices += [{"site": row["site"]}, {"place": rng.choice(PLACES)}, {"sentiment": "positive"}]
        filters = rng.choice(choices)
        yield "Listing, filtered", "", filters
        yield "Listing, best first", "", filters | {"order": "rank"}
        yield "One word", one, {}
        yield "One character", rng.choice(one), {}
        yield "Two words", f"{two} {three}", {}
        yield "A phrase", '"{}"'.format(row["body"][start : start + 6]), {}
        yield "Words that no text has", one[::-1] + two[::-1], {}
        yield "A word, filtered", two, filters
        yield "A word, best first", three, {"order": "rank"}


def measure_search(options):
    times, cut_short = defaultdict(list), 0
    server = server_clock(os.environ.get("MONGO_URI"))
    with open_store(load_config()) as store:
        for kind, query, filters in list(searches(store, random.Random(options.seed), 60)):
            before = time.process_time() + server()
            found = search(store, TOPIC, query, Filters(**filters))
            cut_short += found.reached is not None
            times[kind].append(1000 * (time.process_time() + server() - before))
    times["All"] = [sample for samples in times.values() for sample in samples]
    rows = [[kind, *map(round, (median(ms), quantiles(ms, n=20)[-1], max(ms)))] for kind, ms in times.items()]
    print_table(["Search", "Median ms", "95% ms", "Worst ms"], rows)
    print(f"{cut_short} of {len(times['All'])} stopped early and offered to search further back.")


def main():
    parts = {"import": measure_import, "start": measure_start, "jobs": measure_jobs, "search": measure_search}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=[*JOBS, "rescore", "dedup"])
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for part in options.parts:
        parts[part](options)


if __name__ == "__main__":
    main()
