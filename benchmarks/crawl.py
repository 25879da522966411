"""The crawl beside the best stock stack (`scaled`) on one test web: what each finds and stores, and what it costs."""

import argparse
import tempfile

from benchmarks import testweb
from benchmarks.common import print_table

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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=4)
    parser.add_argument("--large", action="store_true", help="also crawl a web ten times the size, and for longer")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        web = testweb.build_web(f"{folder}/web", options.seed)
        results = {
            "`scaled`, on Redis and MongoDB": (peer := testweb.baseline(web)),
            "opinion, on Redis and MongoDB": testweb.on_servers(web, "food_safety"),
            "opinion, on SQLite": testweb.on_sqlite(web, "food_safety"),
        }
        header = ["crawler", "valuable found", "first N", "stored P / R", "story P / R", "repeats", "robots faults"]
        print_table(header, [[name, *findings(result)] for name, result in results.items()])
        results["bare Scrapy"] = testweb.bare_scrapy(web)
        if options.large:
            web = testweb.build_web(f"{folder}/large", options.seed, scale=10)
            results["opinion, on Redis and MongoDB, web × 10"] = testweb.on_servers(web, "food_safety")
            long_run = testweb.on_servers(web, "food_safety", f"CLOSESPIDER_PAGECOUNT={LONG_RUN}")
            results["the same, for ten times as long"] = long_run
    header = ["crawler", "fetches", "CPU ms a page", "times less", "peak MB", "of which the crawler"]
    print_table(header, [[name, *costs(result, peer)] for name, result in results.items()])
    if options.large:
        print_growth(long_run["memory"])


if __name__ == "__main__":
    main()
