"""Sentiment beside SnowNLP: cross-validated on Weibo posts, and checked on news.

python -m benchmarks.sentiment [words.npz]        # the word vectors are needed only to cross-validate
"""

import json
import sys
from pathlib import Path

from sklearn.metrics import f1_score, recall_score
from sklearn.model_selection import StratifiedKFold
from snownlp import SnowNLP

from benchmarks.common import SHARED, cpu_time, print_table, read_jsonl
from opinion.analysis.passages import passages_of
from opinion.analysis.sentiment import sentiment_of
from opinion.analysis.wording import Wording
from training.sentiment import fit, labelled_posts, word_traits

# Model-labelled from the headlines. The cue words were adjusted on "development"; "test" was labelled afterwards.
NEWS_LABELS = Path(__file__).with_name("news_sentiment.json")


def ours(body, title="", weights=None):
    passages = passages_of({"title": title, "body": body, "kind": "article"})
    return sentiment_of(passages, Wording(passages), weights)


def snow(text):
    score = SnowNLP(text).sentiments
    return "positive" if score > 2 / 3 else "negative" if score < 1 / 3 else "neutral"


def macro_f1(truth, found):
    return f1_score(truth, found, average="macro")


def cross_validated(posts, vectors):
    traits, truth, found = word_traits(vectors), [post["polarity"] for post in posts], {}
    for train, test in StratifiedKFold(10, shuffle=True, random_state=2).split(posts, truth):
        weights = fit([posts[place] for place in train], traits)
        found |= {place: ours(posts[place]["text"], weights=weights) for place in test}
    return macro_f1(truth, [found[place] for place in range(len(posts))])


def on_posts():
    posts = labelled_posts()
    sample = [post["text"] for post in posts[::10]]
    score = cross_validated(posts, sys.argv[1]) if len(sys.argv) > 1 else "needs words.npz"
    snow_score = macro_f1([post["polarity"] for post in posts[::10]], [snow(text) for text in sample])
    our_time = cpu_time(lambda: [ours(text) for text in sample], repeats=3) / len(sample)
    snow_time = cpu_time(lambda: [snow(text) for text in sample]) / len(sample)
    rows = [("opinion", score, our_time * 1000, snow_time / our_time), ("SnowNLP", snow_score, snow_time * 1000, 1.0)]
    print_table(("Posts", "Macro-F1", "ms a post", "Speed"), rows)


def on_news():
    news = {row["id"]: row for row in read_jsonl(SHARED / "corpus/text/news.jsonl.gz")}
    methods = {
        "opinion": lambda row: ours(row["body"], row["title"]),
        "opinion, given as a post": lambda row: ours(f"{row['title']}。{row['body'][:200]}"),
        "SnowNLP": lambda row: snow(f"{row['title']}。{row['body'][:200]}"),
    }
    rows = []
    for part, labelled in json.loads(NEWS_LABELS.read_text("utf-8")).items():
        pairs = [(label, news[id]) for label, ids in labelled.items() for id in ids.split()]
        truth = [label for label, _ in pairs]
        for name, method in methods.items():
            found = [method(row) for _, row in pairs]
            recall = recall_score(truth, found, labels=["negative"], average="macro")
            rows.append((f"{part} ({len(pairs)})", name, macro_f1(truth, found), recall))
    print_table(("News", "Method", "Macro-F1", "Bad news found"), rows)


if __name__ == "__main__":
    on_posts()
    on_news()
