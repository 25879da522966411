"""Run every benchmark, or those named, and print their tables.

    python -m benchmarks [NAME ...]

All together take a few hours on two cores. `large` builds SQLite stores of 50,000 and 500,000 documents (6 GB).
"""

import compileall
import os
import subprocess
import sys
import tempfile

from benchmarks.common import PROJECT

RUNS = {
    "crawl": ["crawl --large"],
    "interfaces": ["interfaces"],
    "aim": ["aim", "aim --paper"],
    "workers": ["workers", "faults", "frontier", "urgent"],
    "extraction": ["articles", "lists"],
    "relevance": ["relevance"],
    "stories": ["stories", "store import"],
    "sources": ["revisits", "polls"],
    "analysis": ["events", "sentiment", "alerts 4 5 6"],
    "batch": ["batch --spark"],
    "delivery": ["delivery", "wechat"],
}
ON_A_LARGE_STORE = ["report", "store start search jobs", "analysis_scale", "website"]


def succeeds(run, **environment):
    print(f"## {run}\n", flush=True)
    name, *options = run.split()
    command = [sys.executable, "-m", f"benchmarks.{name}", *options]
    return not subprocess.run(command, cwd=PROJECT, env=os.environ | environment).returncode


def main(names):
    compileall.compile_dir(PROJECT / "opinion", quiet=1)  # As an install does.
    known = [*RUNS, "large"]
    if unknown := set(names) - set(known):
        sys.exit(f"No benchmark is called {', '.join(sorted(unknown))}. There are: {', '.join(known)}.")
    names = names or known
    failed = [run for name in names for run in RUNS.get(name, ()) if not succeeds(run)]
    for size in (50_000, 500_000) if "large" in names else ():
        with tempfile.TemporaryDirectory() as home:
            runs = [f"synthetic {size}", *ON_A_LARGE_STORE]
            failed += [run for run in runs if not succeeds(run, OPINION_HOME=home, MONGO_URI="", REDIS_URL="")]
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main(sys.argv[1:])
