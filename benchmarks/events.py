"""Events: B-cubed F1 on four collections of Weibo posts, clustered from their text without hashtags.

python -m benchmarks.events           through `opinion import --all`, `analyse --all` and `export`
python -m benchmarks.events --tune    thresholds chosen on three collections, scored on the fourth
"""

import itertools
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean

from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.common import SHARED, print_table, read_jsonl
from opinion.analysis.clustering import Thresholds, cluster
from opinion.analysis.reading import read_document
from opinion.analysis.update import analyse
from opinion.analysis.vectors import Vocabulary
from opinion.config import Config
from opinion.model import wall_clock
from opinion.store import open_store
from opinion.store.schema.documents import DOCUMENTS
from opinion.topics.loading import load_topic

TOPIC = "food_safety"


def b_cubed(found, posts):
    """Scored on the posts that have an event."""
    pairs = [(found[post["id"]], post["event"]) for post in posts if post["event"]]
    both, ours, theirs = Counter(pairs), Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    precision = mean(both[pair] / ours[pair[0]] for pair in pairs)
    recall = mean(both[pair] / theirs[pair[1]] for pair in pairs)
    return 2 * precision * recall / (precision + recall)


def opinion(home, *arguments):
    environment = os.environ | {"OPINION_HOME": str(home), "REDIS_URL": "", "MONGO_URI": ""}
    command = [sys.executable, "-m", "opinion", *arguments, "--topic", TOPIC]
    return subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def imported(folder, posts, dated=True):
    home = Path(tempfile.mkdtemp(dir=folder))
    rows = [
        {"id": post["id"], "body": post["text_no_tags"], "published": post["time"] if dated else None}
        | {name: post[name] for name in ("reposts", "comments", "likes")}
        for post in posts
    ]
    (home / "posts.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    opinion(home, "import", str(home / "posts.jsonl"), "--all")
    return home


def exported(home):
    return {row["id"]: row["event"] for row in map(json.loads, opinion(home, "export").rstrip("\n").split("\n"))}


def whole(folder, posts, dated=True):
    home = imported(folder, posts, dated)
    opinion(home, "analyse", "--all")
    return exported(home)


def streamed(folder, posts):
    """Twenty posts a round, in order of time, as a running worker meets them."""
    home, topic = imported(folder, posts), load_topic(TOPIC)
    with open_store(Config(home)) as store:
        while analyse(store, topic, wall_clock(), everything=True, at_most=20).more:
            pass
    return exported(home)


def baseline(posts, model):
    """Background posts are removed, and the number of events is told."""
    posts = [post for post in posts if post["event"]]
    texts = TfidfVectorizer(analyzer="char", ngram_range=(1, 2)).fit_transform(post["text_no_tags"] for post in posts)
    labels = model(len({post["event"] for post in posts})).fit_predict(texts.toarray())
    return dict(zip((post["id"] for post in posts), labels, strict=True))


def grid_scores(folder, posts, grid):
    topic = load_topic(TOPIC)
    vocabulary = Vocabulary(list(topic.keywords.alternative))
    with open_store(Config(imported(folder, posts))) as store:
        rows = list(store.find(DOCUMENTS, {"topic": TOPIC}))
    leads = [row for row in rows if row["lead"]]
    profiles = [read_document(row, topic, vocabulary).profile for row in leads]
    crowd = Counter(int(profile.days) for profile in profiles)
    scores = {}
    for thresholds in grid:
        events = {leads[place]["story"]: group[0] for group in cluster(profiles, crowd, thresholds) for place in group}
        scores[thresholds] = b_cubed({row["id"]: events[row["story"]] for row in rows}, posts)
    return scores


def tune(folder, collections):
    values = itertools.product((0.002, 0.003, 0.0045), (0.0, 0.07, 0.14), (0.0, 0.01, 0.02), (0.4, 0.65, 0.9))
    grid = [Thresholds(post=post, chance=chance, pull=pull, cohesion=c) for post, chance, pull, c in values]
    scores = {name: grid_scores(folder, posts, grid) for name, posts in collections.items()}

    def best(names):
        return max(grid, key=lambda thresholds: mean(scores[name][thresholds] for name in names))

    chosen = {name: best(scores.keys() - {name}) for name in scores}
    rows = [(name, scores[name][thresholds], thresholds) for name, thresholds in chosen.items()]
    overall = best(scores)
    rows += [
        ("mean", mean(row[1] for row in rows), ""),
        ("fitted on all", mean(s[overall] for s in scores.values()), overall),
    ]
    print_table(("Left out", "B-cubed F1", "Chosen on the others"), rows)


def main():
    posts = read_jsonl(SHARED / "corpus/text/posts.jsonl.gz")
    names = sorted({post["collection"] for post in posts})
    collections = {name: [post for post in posts if post["collection"] == name] for name in names}
    with tempfile.TemporaryDirectory() as folder:
        if "--tune" in sys.argv:
            return tune(folder, collections)
        methods = {
            "opinion, imported whole": lambda posts: whole(folder, posts),
            "opinion, without dates": lambda posts: whole(folder, posts, dated=False),
            "opinion, 20 posts a round": lambda posts: streamed(folder, posts),
            "k-means, told": lambda posts: baseline(posts, lambda k: KMeans(k, n_init=3, random_state=1)),
            "average-link, told": lambda posts: baseline(
                posts, lambda k: AgglomerativeClustering(k, linkage="average")
            ),
        }
        scores = {name: [b_cubed(run(posts), posts) for posts in collections.values()] for name, run in methods.items()}
    return print_table(("Method", *names, "Mean"), [(name, *row, mean(row)) for name, row in scores.items()])


if __name__ == "__main__":
    main()
