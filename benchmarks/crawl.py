"""The crawl beside the best stock stack (`scaled`) on one test web: what each finds and stores, and what it costs."""

import argparse
import tempfile

from benchmarks import testweb
from benchmarks.common import print_table

HEADER = ["crawler", "fetches", "valuable found", "first N", "stored P / R", "story P / R"]
HEADER += ["repeats", "robots faults", "CPU ms a page", "peak MB"]


def row(name, result):
    export = result["export"]
    return [
        name,
        result["fetches"],
        f"{result['valuable_found']} of {result['valuable_pages']}",
        result["first_n"]["valuable"],
        f"{export['precision']} / {export['recall']}",
        f"{export['story_precision']} / {export['story_recall']}",
        result["repeated_fetches"],
        result["robots_violations"],
        round(result["cpu_ms_per_page"], 1),
        result["peak_mb"],
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=4)
    parser.add_argument("--large", action="store_true", help="also crawl a web ten times the size, for longer")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        web = testweb.build_web(f"{folder}/web", options.seed)
        rows = [
            row("`scaled`, on Redis and MongoDB", testweb.baseline(web)),
            row("opinion, on Redis and MongoDB", testweb.on_servers(web, "food_safety")),
            row("opinion, on SQLite", testweb.on_sqlite(web, "food_safety")),
        ]
        if options.large:
            web = testweb.build_web(f"{folder}/large", options.seed, scale=10)
            for pages in (3000, 10000):
                result = testweb.on_servers(web, "food_safety", f"CLOSESPIDER_PAGECOUNT={pages}")
                rows.append(row("opinion, on Redis and MongoDB, web × 10", result))
    print_table(HEADER, rows)


if __name__ == "__main__":
    main()
