"""How well the crawl aims, for each shipped topic, on webs whose texts its models have not seen.

With --paper: the published system's two tables, on the same kind of web.
"""

import argparse
import json
import tempfile
from pathlib import Path

from benchmarks import testweb
from benchmarks.common import print_table, read_jsonl

TOPICS = ("food_safety", "climate_change", "campus")
PAPER_PAGES = "CLOSESPIDER_PAGECOUNT=1000"


def figures(folder):
    rows = []
    for seed, half in ((5, 0), (6, 1)):
        web = testweb.build_unseen_web(f"{folder}/{seed}", seed, half)
        for topic in TOPICS:
            result = testweb.on_sqlite(web, topic)
            size, export = result["valuable_pages"], result["export"]
            reach = [f"{count / size:.2f} N" if count else "-" for count in result["fetches_to_reach"].values()]
            rows.append(
                [topic, seed, size, result["first_n"]["valuable"], *reach, export["precision"], export["recall"]]
            )
    print_table(["topic", "seed", "N", "first N", "to 50%", "to 80%", "to 90%", "stored P", "stored R"], sorted(rows))


def stored_pages(web, folder, *settings, **how):
    """How many pages were stored, the share on topic, and the share that is also current."""
    command = testweb.crawl_command(web, "food_safety", PAPER_PAGES, *settings, **how)
    export = "opinion export --topic food_safety"
    result = testweb.measure(web, "food_safety", command, "--export-command", export, "--keep", folder)
    gold = {page["url"]: page for page in read_jsonl(web / "gold.jsonl")}
    labels = [
        gold.get(page["url"].split("?")[0]) or gold[page["url"].split("&")[0]]
        for page in read_jsonl(f"{folder}/export.jsonl")
    ]
    sure = ["food_safety" in page["topics"] for page in labels if "food_safety" not in page["unsure"]]
    return [len(sure), sum(sure) / len(sure), result["export"]["precision"]]


def paper(folder):
    web = testweb.build_unseen_web(f"{folder}/web", 5, 0)
    grid = [(beta, gamma) for beta in (0.4, 0.5, 0.6) for gamma in (0.2, 0.4)]
    rows = [[b, g, *stored_pages(web, f"{folder}/{b}-{g}", f"OPINION_BETA={b}", f"OPINION_GAMMA={g}")] for b, g in grid]
    print_table(["β", "γ", "pages", "precision", "of value"], rows)

    # With one weight for all sites, and a present before every page's date, neither factor tells pages apart.
    hosts = json.loads((web / "meta.json").read_text("utf-8"))["hosts"]
    (level := Path(folder) / "level.csv").write_text("\n".join(["host,weight", *(f"{host},0.6" for host in hosts)]))
    without = stored_pages(web, f"{folder}/without", "OPINION_NOW=2000-01-01", sites=level)
    print_table(
        ["time and site factors", "pages", "precision", "of value"], [["with", *rows[2][2:]], ["without", *without]]
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--paper", action="store_true")
    with tempfile.TemporaryDirectory() as scratch:
        (paper if parser.parse_args().paper else figures)(scratch)
