"""The store's speed: import beside jieba, start-up beside Scrapy, long jobs by size, and searches.

python -m benchmarks.store import        (with MONGO_URI and --server-pid, on MongoDB)
python -m benchmarks.store start jobs search      on the store that OPINION_HOME or MONGO_URI names; build it with
                                                  `benchmarks.synthetic`, and run at two sizes to compare
Times are CPU times, the server's included if --server-pid names it (Linux).
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from datetime import timedelta
from itertools import islice
from pathlib import Path
from resource import RUSAGE_SELF, getrusage
from statistics import median, quantiles

import orjson

from benchmarks.common import SHARED, cpu_time, print_table, read_jsonl
from benchmarks.synthetic import DAYS, PLACES, TOPIC, texts
from opinion.config import load_config
from opinion.model import wall_clock
from opinion.store import open_store
from opinion.store.reprints import dedup
from opinion.store.rescoring import rescore
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.search import Filters, search
from opinion.store.topics import current_topic
from opinion.text.segment import words

OPINION = [sys.executable, "-m", "opinion"]
JIEBA = "import jieba, json, sys\nfor line in open(sys.argv[1], encoding='utf-8'): jieba.lcut(json.loads(line)['body'])"


def server_cpu(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().split() if pid else [0] * 15
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def cost(command, pid=None, **environment):
    """CPU seconds and peak megabytes of a command."""
    before = server_cpu(pid)
    process = subprocess.Popen(command, env=os.environ | environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return usage.ru_utime + usage.ru_stime + server_cpu(pid) - before, usage.ru_maxrss // 1024


def import_cost(file, options, *flags):
    """Into a store that holds only the topic."""
    with tempfile.TemporaryDirectory() as home:
        place = {"OPINION_HOME": home}
        if uri := os.environ.get("MONGO_URI"):
            place["MONGO_URI"] = f"{uri.rpartition('/')[0]}/benchmark_{Path(home).name}"
        cost([*OPINION, "rescore", "--topic", TOPIC], **place)
        measured = cost([*OPINION, "import", file, "--topic", TOPIC, *flags], options.server_pid, **place)
        if uri:
            from opinion.store.mongo_client import connect

            database = connect(place["MONGO_URI"])
            database.client.drop_database(database)
    return measured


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
            for _ in range(
                options.repeats
            ):  # In turn, and the best of each, as a machine's speed varies with its load.
                runs["jieba"].append(cost([sys.executable, "-W", "ignore", "-c", JIEBA, file]))
                runs[""].append(import_cost(file, options))
                runs["--all"].append(import_cost(file, options, "--all"))
            peer, _ = min(runs.pop("jieba"))
            for flag, costs in runs.items():
                seconds, memory = min(costs)
                rows.append([name, len(records), flag, 1000 * seconds / len(records), peer / seconds, memory])
        print_table(header, rows)
        write(texts(count := 10 * len(news), wall_clock()))
        seconds, memory = import_cost(file, options, "--all")
        print_table(header, [[name, count, "--all", 1000 * seconds / count, "", memory]])


def measure_start(options):
    commands = {
        "scrapy version": [sys.executable, "-m", "scrapy", "version"],
        "opinion --help": [*OPINION, "--help"],
        "opinion status": [*OPINION, "status"],
        "opinion search": [*OPINION, "search", "--topic", TOPIC, "三聚氰胺"],
    }
    times = {name: median(cost(command)[0] for _ in range(5)) for name, command in commands.items()}
    print_table(["Command", "Seconds", "Times faster"], [[n, t, times["scrapy version"] / t] for n, t in times.items()])


def measure_jobs(options):
    with open_store(load_config()) as store:
        count = store.count(DOCUMENTS)
    with tempfile.TemporaryDirectory() as folder:
        jobs = {
            "export": ["export", "--topic", TOPIC],
            "backup": ["backup", folder],
            "rescore": ["rescore", "--topic", TOPIC],
            "dedup": ["dedup"],
        }
        costs = {name: cost([*OPINION, *jobs[name]], options.server_pid) for name in options.jobs}
    rows = [[name, count, 1000 * seconds / count, memory] for name, (seconds, memory) in costs.items()]
    print_table(["Command", "Documents", "ms each", "Peak MB"], rows)


def measure_slices(options):
    """The first 10,000 documents of a rescore and of a dedup, for when the whole would take too long."""
    rows = []
    with open_store(config := load_config()) as store:
        topic = current_topic(store, TOPIC, config)
        for name, batches in {"rescore": rescore(store, topic), "dedup": dedup(store, TOPIC)}.items():
            seconds = cpu_time(lambda batches=batches: list(islice(batches, 10)))
            rows.append([name, store.count(DOCUMENTS), seconds / 10, getrusage(RUSAGE_SELF).ru_maxrss // 1024])
    print_table(["First 10,000 of", "Documents", "ms each", "Peak MB"], rows)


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
    with open_store(load_config()) as store:
        for kind, query, filters in list(searches(store, random.Random(options.seed), 60)):
            before = time.process_time() + server_cpu(options.server_pid)
            found = search(store, TOPIC, query, Filters(**filters))
            cut_short += found.reached is not None
            times[kind].append(1000 * (time.process_time() + server_cpu(options.server_pid) - before))
    times["All"] = [sample for samples in times.values() for sample in samples]
    rows = [[kind, *map(round, (median(ms), quantiles(ms, n=20)[-1], max(ms)))] for kind, ms in times.items()]
    print_table(["Search", "Median ms", "95% ms", "Worst ms"], rows)
    print(f"{cut_short} of {len(times['All'])} stopped early and offered to search further back.")


def main():
    parts = {"import": measure_import, "start": measure_start, "jobs": measure_jobs, "search": measure_search}
    parts["slices"] = measure_slices
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--jobs", nargs="+", default=["export", "backup", "rescore", "dedup"])
    parser.add_argument("--server-pid", type=int)
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for part in options.parts:
        parts[part](options)


if __name__ == "__main__":
    main()
