"""Record lists, pagers, rules and links: accuracy and CPU time.

    python -m benchmarks.lists

GerapyAutoExtractor runs beside it if installed (`pip install gerapy-auto-extractor`).
"""

import gzip
import sys
import time
from datetime import datetime
from functools import partial

from lxml import etree

from benchmarks.common import SHARED, cpu_time, print_table, read_jsonl
from opinion import extract_list
from opinion.extraction.links import read_links
from opinion.extraction.lists import read_list
from opinion.extraction.page import parse_page
from opinion.extraction.parsing import parse_html
from opinion.extraction.rules import Rule, apply_rule, select
from opinion.model import CHINA
from tests.lists import pages as synthetic

sys.path.append(str(SHARED / "corpus"))
import score_pages

NOW = datetime(2026, 7, 1, tzinfo=CHINA)
PAGES = SHARED / "corpus" / "pages"


def load(name):
    golds = read_jsonl(PAGES / name / "gold.jsonl")
    return [(gold, gzip.decompress((PAGES / name / f"{gold['id']}.html.gz").read_bytes())) for gold in golds]


def parsed(gold, html):
    return parse_page(html, gold["url"], gold["encoding"], NOW)


def ours(gold, html):
    listing = extract_list(html, gold["url"], gold["encoding"], NOW)
    return {"records": [{"url": record.url} for record in listing.records], "next_page": listing.next_page}


def peers():
    try:
        from gerapy_auto_extractor.extractors.list import extract_list as gerapy_list
    except ImportError:
        return {}

    def gerapy(gold, html):
        return {"records": gerapy_list(html.decode(gold["encoding"], "replace"), base_url=gold["url"])}

    return {"GerapyAutoExtractor": gerapy}


def rewritten(gold, page):
    return gold | {"encoding": page.encoding}, etree.tostring(page.root, method="html", encoding=str).encode(
        page.encoding, "xmlcharrefreplace"
    )


def without_names(gold, html):
    """No class or id is left to give a hint."""
    page = parsed(gold, html)
    etree.strip_attributes(page.root, "class", "id")
    return rewritten(gold, page)


def with_two_records(gold, html):
    """As on a list's last page: all rows but the first two are taken out, and the menus and sidebars stay."""
    page = parsed(gold, html)
    kept = {score_pages.url_key(record["url"], gold["url"]) for record in gold["records"][:2]}
    for row in select(page.root, read_list(page).rule.records):
        found = {score_pages.url_key(href, gold["url"]) for href in row.xpath(".//a/@href")}
        if not found & kept and row.find(".//li") is None:
            row.getparent().remove(row)
    left = {score_pages.url_key(href, gold["url"]) for href in page.root.xpath("//a/@href")}
    others = [
        record["url"] for record in gold["records"][2:] if score_pages.url_key(record["url"], gold["url"]) in left
    ]
    return rewritten(gold | {"records": gold["records"][:2], "optional": gold.get("optional", []) + others}, page)


def accuracy(pages):
    sets = {"as saved": pages, "no class or id": [without_names(*page) for page in pages]}
    sets["two records"] = [with_two_records(*page) for page in pages]
    rows = []
    for name, extractor in {"opinion": ours, **peers()}.items():
        for variant, cases in sets.items():
            start = time.process_time()
            answers = [{"id": gold["id"], **extractor(gold, html)} for gold, html in cases]
            seconds = time.process_time() - start
            scores = score_pages.score([gold for gold, _ in cases], answers)
            following = scores["next_page"]["accuracy"] if extractor is ours else "-"
            rows.append([name, variant, scores["records"]["macro"]["f1"], following, 1000 * seconds / len(cases)])
    print_table(["Extractor", "Pages", "Records F1", "Next page", "CPU ms a page"], rows)


def in_place_of_articles(rows, count, pager):
    """One real article page a site, with a synthetic list where its text was, amid its own menus and sidebars."""
    for gold, html in {gold["site"]: (gold, html) for gold, html in load("articles") if gold.get("body")}.values():
        page, body = parsed(gold, html), "".join(gold["body"].split())
        ends = body[len(body) // 4 :][:8], body[len(body) * 3 // 4 :][:8]
        texts = {node: "".join("".join(node.itertext()).split()) for node in page.root.iter("div", "td", "article")}
        if holders := [node for node, text in texts.items() if all(end in text for end in ends)]:
            holder = min(holders, key=lambda node: len(texts[node]))
            wrapper, row = rows
            markup = wrapper.format(synthetic.rows(row, count)) + synthetic.PAGER * pager
            holder.text, holder[:] = None, list(parse_html(f"<body>{markup}").find("body"))
            etree.strip_elements(page.root, "base")
            records = [{"url": url} for url in synthetic.urls(count)]
            yield rewritten({"id": gold["id"], "url": synthetic.URL, "records": records}, page)


def amid_real_furniture():
    dated, undated = synthetic.LAYOUTS["plain"], ("<ul>{}</ul>", f"<li>{synthetic.A}</li>")
    kinds = {
        "15 dated, with a pager": (dated, 15, True),
        "15 dated, no pager": (dated, 15, False),
        "15 undated, with a pager": (undated, 15, True),
        "2 dated, with a pager": (dated, 2, True),
    }
    extractors, rows = {"opinion": ours, **peers()}, []
    for name, kind in kinds.items():
        cases = list(in_place_of_articles(*kind))
        golds = [gold for gold, _ in cases]
        answers = ([{"id": gold["id"], **work(gold, html)} for gold, html in cases] for work in extractors.values())
        rows.append(
            [name, len(cases), *(score_pages.score(golds, found)["records"]["macro"]["f1"] for found in answers)]
        )
    print_table(["Records F1 for a list of", "Sites", *extractors], rows)


def speed(pages):
    from scrapy.http import HtmlResponse
    from scrapy.linkextractors import LinkExtractor

    def each(work, items):
        return 1000 * cpu_time(lambda: [work(item) for item in items], 3) / len(items)

    def first_visit(page):
        sys.modules[read_links.__module__]._known_on.cache_clear()
        return read_links(page)

    lists = [(page, read_list(page).rule) for page in (parsed(*page) for page in pages)]
    articles = [parsed(*page) for page in load("articles")]
    responses = [HtmlResponse(page.url, body=page.text, encoding="utf-8") for page in articles]
    assert all(response.selector is not None for response in responses)  # Parsed beforehand, as ours are.
    print_table(
        ["Work on a parsed page", "CPU ms"],
        [
            ["List by analysis", each(lambda pair: read_list(pair[0]), lists)],
            ["List by its rule", each(lambda pair: read_list(pair[0], rule=pair[1]), lists)],
            ["Links of an article, first page of a site", each(first_visit, articles)],
            ["Links of an article, Scrapy's LinkExtractor", each(LinkExtractor().extract_links, responses)],
        ],
    )


def growth():
    row = '<li><a href="/a/{0}.html">关于开展第{0}轮桶装饮用水抽检工作的通知</a><span>2025-01-02</span></li>'
    rows = []
    for count in (100, 1000, 10_000):
        page = parse_page(f"<ul>{''.join(map(row.format, range(count)))}</ul>".encode(), "http://a.test/", "utf-8", NOW)
        works = (read_list, lambda page: apply_rule(page, Rule("//li", "a")), read_links)
        rows.append([count, *(1e6 * cpu_time(partial(work, page)) / count for work in works)])
    print_table(["Records", "Analysis, µs each", "Rule, µs each", "Links, µs each"], rows)


if __name__ == "__main__":
    accuracy(corpus := load("lists"))
    amid_real_furniture()
    speed(corpus)
    growth()
