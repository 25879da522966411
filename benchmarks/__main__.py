"""Run every benchmark, or those named, and print their tables. All together take about an hour on two cores."""

import subprocess
import sys

from benchmarks.common import PROJECT

RUNS = ()


def main(names):
    if unknown := set(names) - {run.split()[0] for run in RUNS}:
        sys.exit(f"No benchmark is called {', '.join(sorted(unknown))}. There are: {', '.join(RUNS)}.")
    failed = []
    for run in RUNS:
        name, *options = run.split()
        if not names or name in names:
            print(f"## {run}\n", flush=True)
            if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *options], cwd=PROJECT).returncode:
                failed.append(run)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main(sys.argv[1:])
