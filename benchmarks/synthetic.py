"""A large synthetic store, for any benchmark that needs one.

OPINION_HOME=FOLDER python -m benchmarks.synthetic 500000      (or with MONGO_URI)

Each text is spliced from pieces of the corpus's articles, so its words and length are those of real news while its
sentences are new. Three in ten are reprints. The texts and the search index are real. To save time, scores are those of
the article that a text is modelled on, stories are known in advance, and fingerprints are random. The last days are
left for `opinion analyse`; older documents get made-up labels.
"""

import random
import sys
from collections import deque
from datetime import timedelta
from functools import cache

from benchmarks.common import SHARED, read_jsonl
from opinion.config import load_config
from opinion.model import Document, wall_clock
from opinion.store import open_store
from opinion.store.base import batched
from opinion.store.rows import row_of
from opinion.store.schema.documents import DOCUMENTS, FINGERPRINTS, PAIRS
from opinion.store.segments import FULL
from opinion.store.text_index import index_ahead, index_backlog
from opinion.store.topics import current_topic
from opinion.urls import host_of

TOPIC = "food_safety"
DAYS = 365
UNANALYSED_DAYS = 7
PLACES = ["北京市", "上海市", "广东省", "浙江省", "四川省", "河南省", "海南省", "青海省"]
_PIECE = 7


@cache
def _corpus():
    """The articles on the topic, each with its pieces; the pieces of all articles; and their lengths."""
    news = read_jsonl(SHARED / "corpus" / "text" / "news.jsonl.gz")
    for article in news:
        article["pieces"] = ["".join(piece) for piece in batched(article["body"], _PIECE)]
    pieces = [piece for article in news for piece in article["pieces"]]
    return [a for a in news if TOPIC in a["topics"]], pieces, [len(a["pieces"]) for a in news]


def texts(count, now, seed=0):
    """Records as `opinion import` takes them, oldest first, over the year before `now`."""
    rng, recent = random.Random(seed), deque(maxlen=200)
    models, everything, lengths = _corpus()
    for number in range(count):
        if recent and rng.random() < 0.3:
            text = rng.choice(recent)
            text = text | {"body": text["body"][: int(len(text["body"]) * rng.uniform(0.8, 1))] + "\n（转载）"}
        else:
            model, half = rng.randrange(len(models)), rng.choice(lengths) // 2 + 5
            own, other = rng.choices(models[model]["pieces"], k=half), rng.choices(everything, k=half)
            title = models[model]["title"][:12] + own[0].replace("\n", "")
            text = {"title": title, "body": "".join(map(str.__add__, own, other)), "model": model, "original": number}
            recent.append(text)
        yield text | {
            "url": f"https://news.site{int(rng.paretovariate(0.5)) % 400}.example/{seed}/{number}.html",
            "published": now - timedelta(days=DAYS * (1 - number / count)),
        }


def _document(text):
    fields = {name: text[name] for name in ("url", "title", "body", "published")}
    return Document(TOPIC, first_seen=text["published"], site=host_of(text["url"]), **fields)


def documents(count, now, seed=0):
    return map(_document, texts(count, now, seed))


def build(store, config, count, now):
    topic = current_topic(store, TOPIC, config)
    judgments = [topic.judge(model["title"], model["body"]) for model in _corpus()[0]]
    keys = []
    for batch in batched(texts(count, now), FULL):
        rows, leads = [], {}
        for text in batch:
            row, judgment = row_of(_document(text)), judgments[text["model"]]
            row |= {"relevance": judgment.relevance, "terms": judgment.terms, "trusted": True}
            row |= {"score": 0.28 + 0.6 * judgment.relevance, "timeliness": 1.0, "site_weight": 0.4}
            lead = leads.setdefault(text["original"], row)
            if text["published"] < now - timedelta(days=UNANALYSED_DAYS):
                row |= _labels(row, topic, random.Random(text["original"]))
            if lead is not row:
                row |= {"story": lead["key"], "lead": False}
                lead["copies"] += 1
            rows.append(row)
        index_ahead(store, rows)
        store.add(DOCUMENTS, rows)
        ends = [sorted((row["key"], row["story"])) for row in rows if not row["lead"]]
        store.add(PAIRS, [{"key": " ".join(pair), "ends": pair} for pair in ends])
        keys += [row["key"] for row in rows]
    index_backlog(store, TOPIC)
    rng = random.Random(0)
    for some in batched(keys, 100_000):  # Every write of fingerprints touches most pages of their index.
        store.add(FINGERPRINTS, [{"key": key, "prints": rng.randbytes(80).hex(" ", 8).split()} for key in some])


def _labels(row, topic, rng):
    return {
        "pending": False,
        "section": topic.section_of(row["terms"]),
        "sentiment": rng.choices(["negative", "neutral", "positive"], [5, 4, 1])[0],
        "genre": rng.choice(["incident", "inspection", "policy", "other"]),
        "places": rng.choices(PLACES, [100, 60, 60, 30, 10, 10, 2, 1]),
        "rank": 0.3 * row["relevance"] + 0.3 * rng.random() + 0.3 * row["time"] / (14 * 86_400),
    }


def main():
    config = load_config()
    with open_store(config) as store:
        build(store, config, int(sys.argv[1]), wall_clock())


if __name__ == "__main__":
    main()
