"""What the benchmarks share: the evaluation data, a CPU timer and a table printer."""

import gzip
import json
import os
import time
from pathlib import Path

PROJECT = Path(__file__).parents[1]
SHARED = Path(os.environ.get("OPINION_BENCHMARK_DATA", PROJECT.parent / "shared"))


def read_jsonl(path):
    with (gzip.open if str(path).endswith(".gz") else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def cpu_time(work, repeats=1):
    """The least CPU time, in seconds, that `work()` took in this process."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def print_table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row) + " |")
    print(flush=True)
