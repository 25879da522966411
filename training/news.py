"""The labelled news articles, and the forms in which a topic meets them."""

import random
import re
from functools import cache

from benchmarks.common import SHARED, read_jsonl
from opinion.text.normalise import normalise
from opinion.topics.relevance import first_words, opening_of

TOPICS = ("food_safety", "climate_change", "campus")
CREDIT = (
    "Fitted on model-labelled Chinese news by China News Service, CCTV, Sina, outlets on Tencent News, and the "
    "reports in LeonWang91/Food-Safety-Incidents-Classification. It holds word statistics and none of their text."
)
CUT = 7  # Sidebars often show only this many characters of a headline.


@cache
def read_news():
    return read_jsonl(SHARED / "corpus" / "text" / "news.jsonl.gz")


def label_of(article, topic):
    return 0.5 if topic in article["unsure"] else int(topic in article["topics"])


def folds(count, seed=0):
    """The articles in parts of equal size. Reprints, which share a long clause or a title, stay in one part."""
    groups, owners = [], {}
    for article in read_news():
        clauses = [article["title"], *re.findall(r"\w{25,}", article["body"])]
        group = next((owners[clause] for clause in clauses if clause in owners), None)
        if group is None:
            groups.append(group := [])
        group.append(article)
        owners |= dict.fromkeys(clauses, group)
    random.Random(seed).shuffle(groups)
    return [[article for group in groups[part::count] for article in group] for part in range(count)]


def headline_views(lexicon, article):
    """Features, wording and weight of the headline, of its start, and of the lead's clauses as further headlines."""
    title, body = normalise(article["title"]), normalise(article["body"][:300])
    clauses = [clause for clause in re.split("[。!?;\n]", body) if len(clause) >= 12][:4]
    for text, weight in [(title, 1), (title[:CUT], 0.3), *((clause[:40], 0.1) for clause in clauses)]:
        yield lexicon.in_headline(text).features, {"title": text}, weight


def article_views(lexicon, article):
    """The same of the whole article, of a brief, and of an untitled post."""
    title, body = normalise(article["title"]), normalise(article["body"]).strip()
    for head, text, weight in [(title, body, 1), (title, body[:100], 0.2), (first_words(body), body[:200], 0.2)]:
        yield lexicon.in_article(head, text).features, {"title": head, "opening": opening_of(head, text)}, weight
