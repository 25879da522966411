"""Whole commands and short Python programs, start-up included, beside their peers', on small and large inputs."""

import json
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.articles import load, text_of
from benchmarks.common import SHARED, print_table, read_jsonl
from benchmarks.store import JIEBA, OPINION, cost

PYTHON = [sys.executable, "-W", "ignore", "-c"]
TRAFILATURA = [str(Path(sys.executable).with_name("trafilatura")), "--precision", "--json", "--with-metadata"]
EACH_PAGE = "import pathlib, sys, {0}\nfor page in pathlib.Path(sys.argv[1]).iterdir(): {0}.{1}"
EXTRACT = EACH_PAGE.format("opinion", "extract_article(page.read_bytes(), 'http://example.org/')")
PEER_EXTRACT = EACH_PAGE.format("trafilatura", "extract(page.read_bytes(), favor_precision=True, with_metadata=True)")
JUDGE = """import json, opinion, sys
topic = opinion.load_topic('food_safety')
for text in map(json.loads, open(sys.argv[1], encoding='utf-8')): topic.judge(text['title'], text['body'])"""
ROUNDS = 3


def save_pages(folder, pages):
    folder.mkdir()
    for page in pages:
        (folder / f"{page['id']}.html").write_bytes(text_of(page).encode("utf-8-sig"))
    return folder


def races(scratch):
    """Each feature, interface and input, with our command and the peer's."""
    pages = sorted(load("articles"), key=lambda page: len(page["html"]))
    for label, some in {"a usual page": [pages[len(pages) // 2]], "the largest": pages[-1:], "all": pages}.items():
        folder = save_pages(scratch / label, some)
        label = f"{label}, {sum(len(page['html']) for page in some) // 1000:,} kB"
        yield "Article", "Python", label, [*PYTHON, EXTRACT, folder], [*PYTHON, PEER_EXTRACT, folder]
        batch = ["batch", folder, "--topic", "campus", "--all", "--output", scratch / "output", "--workers", "1"]
        ours = ["extract", *folder.iterdir()] if len(some) == 1 else batch
        peer = [*TRAFILATURA, "--input-dir", folder, "--output-dir", scratch / "peer", "--parallel", "1"]
        yield "Article", f"`opinion {ours[0]}`", label, [*OPINION, *ours], peer
    news = read_jsonl(SHARED / "corpus" / "text" / "news.jsonl.gz")
    for count in (1, len(news)):
        file = scratch / f"{count}.jsonl"
        file.write_text("\n".join(map(json.dumps, news[:count])), "utf-8")
        peer = [*PYTHON, JIEBA, file]
        yield "Relevance", "Python", f"{count:,} texts", [*PYTHON, JUDGE, file], peer
        yield (
            "All four steps",
            "`opinion import`",
            f"{count:,} texts",
            [*OPINION, "import", file, "--topic", "campus"],
            peer,
        )


def seconds(command):
    with tempfile.TemporaryDirectory() as home:
        return cost(command, OPINION_HOME=home, MONGO_URI="", REDIS_URL="")[0]


def main():
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for *labels, ours, peer in races(Path(scratch)):
            rounds = [(seconds(ours), seconds(peer)) for _ in range(ROUNDS)]
            own_time, peer_time = map(median, zip(*rounds, strict=True))
            rows.append([*labels, own_time, peer_time, f"{peer_time / own_time:.1f}x"])
    print_table(["Feature", "Interface", "Input", "CPU seconds", "trafilatura or jieba", "Ratio"], rows)


if __name__ == "__main__":
    main()
