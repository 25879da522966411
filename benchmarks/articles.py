"""Articles and threads: accuracy and CPU time beside trafilatura, readability-lxml and gne.

python -m benchmarks.articles [--web FOLDER]

With a built test web, also checks a sample of its pages.
"""

import argparse
import gzip
import html
import json
import random
import sys
import time
import warnings
from collections import Counter, defaultdict
from datetime import datetime
from pathlib import Path

import trafilatura
from gne import GeneralNewsExtractor
from readability import Document

from benchmarks.common import SHARED, print_table, read_jsonl
from opinion.extraction.article import extract_article
from opinion.extraction.layout import html_text
from opinion.extraction.page import parse_page
from opinion.model import CHINA
from opinion.text.dates import parse_date

sys.path += [str(SHARED / "corpus"), str(SHARED / "testweb")]
from score_pages import body_score, score, title_key
from web import Web

NOW = datetime(2026, 6, 1, 12, tzinfo=CHINA)
ROUNDS = 2


def with_opinion(page):
    article = extract_article(page["html"], page["url"], page["encoding"], NOW)
    return article.title, article.published and article.published.isoformat(), article.body


def with_trafilatura(page):
    found = trafilatura.bare_extraction(
        text_of(page), url=page["url"], with_metadata=True, favor_precision=True, include_comments=page["thread"]
    )
    return (found.title, found.date, f"{found.text or ''}\n{found.comments or ''}") if found else ("", None, "")


def with_readability(page):
    found = Document(text_of(page))
    return found.short_title(), None, html_text(found.summary())


def with_gne(page):
    found = GeneralNewsExtractor().extract(text_of(page))
    published = parse_date(found["publish_time"], NOW)
    return found["title"], published and published.isoformat(), found["content"]


def parsing_alone(page):
    parse_page(page["html"], page["url"], page["encoding"], NOW)
    return "", None, ""


TOOLS = {
    "opinion": with_opinion,
    "trafilatura": with_trafilatura,
    "readability-lxml": with_readability,
    "gne": with_gne,
    "parsing alone": parsing_alone,
}


def text_of(page):
    return page["html"].decode(page["encoding"], "replace")


def load(name):
    folder = SHARED / "corpus" / "pages" / name
    return [
        {**gold, "html": gzip.decompress((folder / f"{gold['id']}.html.gz").read_bytes()), "thread": name == "threads"}
        for gold in read_jsonl(folder / "gold.jsonl")
    ]


def run(tool, pages):
    """Each page's result, and the least CPU time that it took."""
    results, seconds = {}, defaultdict(list)
    for page in pages * ROUNDS:
        start = time.process_time()
        try:
            title, published, body = tool(page)
        except Exception:
            if tool is with_opinion:
                raise
            title, published, body = "", None, ""
        seconds[page["id"]].append(time.process_time() - start)
        results[page["id"]] = {"id": page["id"], "title": title, "published": published, "body": body}
    return list(results.values()), sum(map(min, seconds.values()))


def compare():
    articles, threads = load("articles"), load("threads")
    results, seconds = defaultdict(list), Counter()
    for start in range(0, len(articles), 20):  # In turns, so that a change in the machine's load hits all alike.
        for name, tool in TOOLS.items():
            found, took = run(tool, articles[start : start + 20])
            results[name] += found
            seconds[name] += took
    rows = []
    for name, tool in TOOLS.items():
        scores, posts = score(articles, results[name]), score(threads, run(tool, threads)[0])["body"].values()
        bodies = [scores["body"][language]["f1"] for language in ("zh", "en")]
        thread_f1 = sum(part["f1"] * part["pages"] for part in posts) / len(threads)
        figures = [*bodies, scores["title"]["accuracy"], scores["date"]["accuracy"], thread_f1]
        speed = [f"{seconds[name] / len(articles) * 1000:.1f}", f"{seconds['trafilatura'] / seconds[name]:.1f}x"]
        rows.append([name, *(["-"] * 5 if tool is parsing_alone else figures), *speed])
    print_table(["Tool", "Chinese F1", "English F1", "Title", "Date", "Thread F1", "CPU ms", "vs trafilatura"], rows)


def check_web(folder):
    web, right, pages = Web(folder), Counter(), Counter()
    urls = [url for url, row in web.gold.items() if row["kind"] != "redirect"]
    sample = random.Random(1).sample(urls, 1500) + [url for url in urls if web.gold[url]["kind"] != "article"][::3]
    for url in sample:
        gold, reply = web.gold[url], web.get(url)
        article = extract_article(reply.body, url, reply.headers.partition("charset=")[2].strip() or None, web.now)
        if gold["kind"] == "article":
            (slots,) = web.plan.execute("SELECT slots FROM pages WHERE url = ?", (url,)).fetchone()
            checks = {
                "Article read as one": article.kind == "article",
                "Title": title_key(article.title) == title_key(gold["title"]),
                "Date": str(article.published)[:10] == gold["published"][:10],
                "Body F1": body_score(html.unescape(html_text(json.loads(slots)["body"])), article.body, "zh")[2],
            }
        else:
            checks = {"Other page not read as one": article.kind in ("index", "other")}
        right.update({name: float(value) for name, value in checks.items()})
        pages.update(checks.keys())
    print_table(["Test web", "Pages", "Score"], [[name, pages[name], right[name] / pages[name]] for name in pages])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--web", type=Path)
    folder = options.parse_args().web
    compare()
    if folder:
        check_web(folder)
