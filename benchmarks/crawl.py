"""The crawl beside the best stock stack (`scaled`) on one test web: what each finds and stores, and what it costs."""

import argparse
import tempfile
from functools import partial
from operator import itemgetter

from benchmarks import testweb
from benchmarks.common import print_table

PEER = "`scaled`, on Redis and MongoDB"
ROUNDS = 3
LONG_RUN = 30_000  # Pages.


def findings(result):
    export = result["export"]
    return [
        f"{result['valuable_found']} of {result['valuable_pages']}",
        result["first_n"]["valuable"],
        f"{export['precision']} / {export['recall']}",
        f"{export['story_precision']} / {export['story_recall']}",
        result["repeated_fetches"],
        result["robots_violations"],
    ]


def costs(result, peer):
    cpu = result["cpu_ms_per_page"]
    crawler = max(sample["crawler"] for sample in result["memory"])
    return [result["fetches"], round(cpu, 1), round(peer["cpu_ms_per_page"] / cpu, 1), result["peak_mb"], crawler]


def print_growth(samples):
    """The peak in each fifth of a run."""
    fifths = [samples[len(samples) * n // 5 : len(samples) * (n + 1) // 5] for n in range(5)]
    rows = [[part, *(max(sample[part] for sample in fifth) for fifth in fifths)] for part in ("crawler", "servers")]
    print_table(["peak MB in each fifth of the long run", 1, 2, 3, 4, 5], rows)


def in_turns(crawls):
    """Each crawl's middle result by CPU time. They take turns, since a shared machine's speed drifts."""
    rounds = [{name: crawl() for name, crawl in crawls.items()} for _ in range(ROUNDS)]
    by_cost = {name: sorted((each[name] for each in rounds), key=itemgetter("cpu_ms_per_page")) for name in crawls}
    return {name: results[ROUNDS // 2] for name, results in by_cost.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=4)
    parser.add_argument("--large", action="store_true", help="also crawl a web ten times the size, and for longer")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        web = testweb.build_web(f"{folder}/web", options.seed)
        crawls = {
            PEER: partial(testweb.baseline, web),
            "opinion, on Redis and MongoDB": partial(testweb.on_servers, web, "food_safety"),
            "opinion, on SQLite": partial(testweb.on_sqlite, web, "food_safety"),
        }
        scored = list(crawls)
        if options.large:
            large = testweb.build_web(f"{folder}/large", options.seed, scale=10)
            on_large = partial(testweb.on_servers, large, "food_safety")
            crawls["opinion, on Redis and MongoDB, web × 10"] = on_large
        results = in_turns(crawls | {"bare Scrapy": partial(testweb.bare_scrapy, web)})
        if options.large:
            results["web × 10, a long run"] = long_run = on_large(f"CLOSESPIDER_PAGECOUNT={LONG_RUN}")
    header = ["crawler", "valuable found", "first N", "stored P / R", "story P / R", "repeats", "robots faults"]
    print_table(header, [[name, *findings(results[name])] for name in scored])
    header = ["crawler", "fetches", "CPU ms a page", "times less", "peak MB", "of which the crawler"]
    print_table(header, [[name, *costs(result, results[PEER])] for name, result in results.items()])
    if options.large:
        print_growth(long_run["memory"])


if __name__ == "__main__":
    main()
