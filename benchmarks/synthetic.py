"""A large synthetic store, for any benchmark that needs one.

OPINION_HOME=FOLDER python -m benchmarks.synthetic 500000      (or with MONGO_URI)

Each text is spliced from pieces of the corpus's articles, so its words and length are those of real news while its
sentences are new. Three in ten are reprints. They go through the real `ingest`. The last days are left for
`opinion analyse`; older documents get made-up labels.
"""

import random
import sys
from collections import deque
from datetime import timedelta

from benchmarks.common import SHARED, read_jsonl
from opinion.config import load_config
from opinion.ingest import ingest
from opinion.model import Document, wall_clock
from opinion.store import open_store
from opinion.store.base import Range
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.topics import current_topic

TOPIC = "food_safety"
DAYS = 365
UNANALYSED_DAYS = 7
PLACES = ["北京市", "上海市", "广东省", "浙江省", "四川省", "河南省", "海南省", "青海省"]
_PIECE = 7


def texts(count, now, seed=0):
    """Records as `opinion import` takes them, oldest first, over the year before `now`."""
    rng, news = random.Random(seed), read_jsonl(SHARED / "corpus" / "text" / "news.jsonl.gz")
    on_topic = [article for article in news if TOPIC in article["topics"]]
    everything = "".join(article["body"] for article in news)
    recent = deque(maxlen=200)

    def pieces(source, count):
        return [source[start : start + _PIECE] for start in rng.choices(range(len(source)), k=count)]

    for number in range(count):
        if recent and rng.random() < 0.3:
            title, body = rng.choice(recent)
            body = body[: int(len(body) * rng.uniform(0.8, 1))] + "\n（转载）"
        else:
            model, size = rng.choice(on_topic), len(rng.choice(news)["body"]) // _PIECE + 10
            parts = pieces(model["body"], size // 2) + pieces(everything, size // 2)
            rng.shuffle(parts)
            title, body = model["title"][:12] + pieces(model["body"], 1)[0].replace("\n", ""), "".join(parts)
            recent.append((title, body))
        yield {
            "url": f"https://news.site{int(rng.paretovariate(0.5)) % 400}.example/{seed}/{number}.html",
            "title": title,
            "body": body,
            "published": now - timedelta(days=DAYS * (1 - number / count)),
        }


def documents(count, now, seed=0):
    return (Document(TOPIC, first_seen=text["published"], **text) for text in texts(count, now, seed))


def build(store, config, count, now):
    topic = current_topic(store, TOPIC, config)
    ingest(store, topic, documents(count, now), now, keep_all=True)
    old = {"topic": TOPIC, "time": Range(high=(now - timedelta(days=UNANALYSED_DAYS)).timestamp())}
    for rows in store.scan(DOCUMENTS, old, fields=["story", "terms", "time", "score"], size=20_000):
        store.update(DOCUMENTS, {row["key"]: _labels(row, topic) for row in rows})


def _labels(row, topic):
    rng = random.Random(row["story"])
    return {
        "pending": False,
        "section": topic.section_of(row["terms"]),
        "sentiment": rng.choices(["negative", "neutral", "positive"], [5, 4, 1])[0],
        "genre": rng.choice(["incident", "inspection", "policy", "other"]),
        "places": rng.choices(PLACES, [100, 60, 60, 30, 10, 10, 2, 1]),
        "rank": row["score"] + row["time"] / 1e6,
    }


if __name__ == "__main__":
    with open_store(load_config()) as opened:
        build(opened, load_config(), int(sys.argv[1]), wall_clock())
