"""`opinion batch` on one core, on two, and on a standalone Spark master with two workers.

    python -m benchmarks.batch [--pages 20000] [--web FOLDER] [--spark] [--all]

The archive holds pages of a test web. Times are by the wall clock, start-up included, so run it on a quiet machine.
"""

import argparse
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks.common import print_table
from benchmarks.testweb import ENVIRONMENT, TOOLS, build_web
from opinion.extraction.warc import Archive
from tests.servers import free_port, is_listening, wait_until

RESULTS = ("documents.jsonl", "lists.jsonl", "rules.jsonl")


def write_archive(folder, path, count):
    sys.path.append(str(TOOLS))
    from web import Web

    web, archive = Web(folder), Archive(path)
    urls = [url for url, row in web.gold.items() if row["kind"] != "redirect"]
    for url in (chosen := random.Random(1).sample(urls, min(count, len(urls)))):
        reply = web.get(url)
        archive.write(url, reply.status, [reply.headers.strip().split(": ", 1)], reply.body, web.now)
    archive.close()
    return len(chosen)


@contextmanager
def spark_cluster(folder, environment):
    """A master and two workers of one core each, all on loopback."""
    import pyspark

    launcher, port, log = Path(pyspark.__file__).parent / "bin" / "spark-class", free_port(), folder / "spark.log"
    master = f"spark://127.0.0.1:{port}"
    with ExitStack() as stack, log.open("w") as output:

        def start(role, *arguments):
            command = [launcher, f"org.apache.spark.deploy.{role}", "--host", "127.0.0.1", "--webui-port", free_port()]
            process = subprocess.Popen(map(str, [*command, *arguments]), env=environment, stdout=output, stderr=output)
            stack.callback(process.wait)
            stack.callback(process.terminate)

        start("master.Master", "--port", port)
        wait_until(lambda: is_listening(port), 180, "the Spark master")
        for number in range(2):
            start("worker.Worker", "--cores", 1, "--memory", "1g", "--work-dir", folder / f"worker{number}", master)
        wait_until(lambda: log.read_text().count("Successfully registered with master") == 2, 180, "both workers")
        yield master


def run(folder, environment, *options):
    """Seconds by the wall clock, CPU seconds, and the results."""
    output = Path(tempfile.mkdtemp(dir=folder))
    command = [sys.executable, "-m", "opinion", "batch", folder / "web.warc.gz", "--topic", "food_safety"]
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(
        map(str, [*command, "--output", output, *options]), env=environment, capture_output=True, text=True
    )
    seconds, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode:
        sys.exit(done.stderr)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return seconds, cpu, [(output / name).read_bytes() for name in RESULTS]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=20_000)
    parser.add_argument("--web", type=Path, help="a test web that is already built")
    parser.add_argument("--spark", action="store_true")
    parser.add_argument("--all", action="store_true", help="keep and de-duplicate every article, whatever its topic")
    arguments = parser.parse_args()
    options = ["--all"] * arguments.all
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        loopback = dict.fromkeys(("SPARK_LOCAL_IP", "SPARK_LOCAL_HOSTNAME", "SPARK_PUBLIC_DNS"), "127.0.0.1")
        environment = ENVIRONMENT | loopback | {"OPINION_HOME": str(folder / "home"), "PYSPARK_PYTHON": sys.executable}
        environment["SPARK_MASTER_OPTS"] = "-Dspark.master.rest.enabled=false"
        pages = write_archive(arguments.web or build_web(folder / "web"), folder / "web.warc.gz", arguments.pages)
        runs = {f"--workers {count}": run(folder, environment, *options, "--workers", count) for count in (1, 2)}
        if arguments.spark:
            with spark_cluster(folder, environment) as master:
                seconds, _, results = run(folder, environment, *options, "--spark", master)
            runs["Spark, two workers"] = seconds, "-", results
    alone, _, expected = runs["--workers 1"]
    print(f"{pages:,} pages, {expected[0].count(10):,} documents kept; load average {os.getloadavg()[0]:.1f}\n")
    rows = [
        [way, seconds, cpu, round(pages / seconds), alone / seconds, results == expected]
        for way, (seconds, cpu, results) in runs.items()
    ]
    print_table(["Run", "Seconds", "CPU seconds", "Pages a second", "Speed-up", "Same bytes"], rows)


if __name__ == "__main__":
    main()
