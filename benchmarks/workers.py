"""Several workers on one crawl: the gaps that a host sees, and pages a second when latency is the limit."""

import tempfile
import time
from collections import defaultdict
from itertools import pairwise

from benchmarks import testweb
from benchmarks.common import print_table

DELAY = 0.5
WARM_UP, MEASURED = 15, 20  # Seconds.


def crawl(web, workers, latency, *settings):
    with testweb.served(web, f"--latency={latency}") as scene:
        crew = [scene.worker("CLOSESPIDER_PAGECOUNT=0", *settings) for _ in range(workers)]
        time.sleep(WARM_UP + MEASURED)
        end = time.time()
        for worker in crew:
            worker.terminate()
        for worker in crew:
            worker.wait()
        requests = scene.requests()
    return requests, sum(end - MEASURED < request[0] <= end for request in requests) / MEASURED


def main():
    with tempfile.TemporaryDirectory() as folder:
        web = testweb.build_web(folder, seed=4)
        times = defaultdict(list)
        for moment, host, url, _ in crawl(web, 4, 20, f"DOWNLOAD_DELAY={DELAY}")[0]:
            times[url.partition(":")[0] if host == "-" else host].append(moment)  # CONNECT is logged with no host.
        gaps = [later - earlier for moments in times.values() for earlier, later in pairwise(moments)]
        short = sum(gap < DELAY for gap in gaps)
        print_table(
            ["workers", "delay", "gaps", "under the delay", "shortest"], [[4, DELAY, len(gaps), short, min(gaps)]]
        )
        one, four = (crawl(web, workers, 800)[1] for workers in (1, 4))
        print_table(["latency", "1 worker, pages/s", "4 workers", "ratio"], [["800 ms", one, four, four / one]])


if __name__ == "__main__":
    main()
