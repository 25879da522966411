"""How well and how fast topics judge articles that nothing in them was fitted on.

python -m benchmarks.relevance [shipped] [learned] [speed]
"""

import sys
from collections import Counter
from itertools import count
from math import hypot

import numpy as np
from sklearn.metrics import average_precision_score, f1_score, precision_score, recall_score

from benchmarks.common import cpu_time, print_table
from opinion.text.normalise import normalise
from opinion.topics.background import Background
from opinion.topics.files import TopicText
from opinion.topics.loading import load_topic
from opinion.topics.marks import Example, learn_cues
from opinion.topics.topic import Topic
from training.calibration import fit_calibration, from_keywords, kinds_of_topic, learned, pick_examples, word_counts
from training.news import CUT, TOPICS, folds, label_of, read_news
from training.relevance import SHIPPED, fit_model

DRAWS = 4


def sure(articles, name):
    return [article for article in articles if name not in article["unsure"]]


def f1_of(topic, articles):
    articles = sure(articles, topic.name)
    verdicts = [topic.judge(article["title"], article["body"]).relevant for article in articles]
    return f1_score([label_of(article, topic.name) for article in articles], verdicts)


def shipped():
    """Five-fold cross-validation of each shipped topic's model."""
    parts, rows = folds(5), []
    for name in TOPICS:
        base, judged = load_topic(SHIPPED / f"{name}.toml"), []
        for held in parts:
            model = fit_model(base, [article for part in parts if part is not held for article in part])
            topic = Topic(name, base.definition, base.ontology, TopicText(name, model))
            for article in sure(held, name):
                title = article["title"]
                views = topic.judge(title, article["body"]), topic.judge(title, ""), topic.judge_anchor(title[:CUT])
                kinds = article["source"] != "incidents", article["selected_by"] == "random"
                judged.append((label_of(article, name), *kinds, *(view.relevance for view in views)))
        truth, recent, sampled, whole, title, cut = np.array(judged).T
        kept, recent, ordinary = whole >= 0.5, recent > 0, (sampled > 0) & (truth == 0)
        rows.append(
            {
                "Topic": name,
                "F1": f1_score(truth, kept),
                "Precision": precision_score(truth, kept),
                "Recall": recall_score(truth, kept),
                "F1 without incident reports": f1_score(truth[recent], kept[recent]),
                "Ordinary news kept": f"{kept[ordinary].sum()} of {ordinary.sum()}",
                "Title F1": f1_score(truth, title >= 0.5),
                "Title AP": average_precision_score(truth, title),
                "Cut title AP": average_precision_score(truth, cut),
            }
        )
    print_table(rows[0], [row.values() for row in rows])


def learning():
    """Topics with no model. Their calibration is fitted on the other two, and examples come from the other half."""
    halves, kinds, rows = folds(2), {name: list(kinds_of_topic(name)) for name in TOPICS}, []
    generals = [Background(*word_counts(half)) for half in halves]
    for name in TOPICS:
        model = TopicText(name, fit_calibration([kind for other in TOPICS if other != name for kind in kinds[other]]))
        full, scores = load_topic(SHIPPED / f"{name}.toml"), []
        for draw in range(DRAWS):
            seen, unseen, general = halves[draw % 2], halves[1 - draw % 2], generals[draw % 2]
            examples = pick_examples(name, seen, 100 + draw)
            taught = learned(name, examples, general, model)
            contrasted = learned(name, examples, general, model, nearest_misses(taught, seen))
            variants = taught, contrasted, corrected(taught, seen, model), learned(name, examples, general)
            scores.append([f1_of(topic, unseen) for topic in variants])
        untaught = Topic(name, full.definition, full.ontology, model), from_keywords(name, model=model)
        rows.append((name, *(f1_of(topic, read_news()) for topic in untaught), *np.mean(scores, axis=0)))
    header = "Topic", "Shipped ontology alone", "10 keywords", "and 20 examples", "and 20 near misses", "or 20 marks"
    print_table((*header, "20 examples, shipped calibration"), rows)


def nearest_misses(topic, articles):
    others = [(each["title"], each["body"]) for each in articles if label_of(each, topic.name) == 0]
    return sorted(others, key=lambda text: -topic.judge(*text).relevance)[:20]


def corrected(topic, articles, model):
    """The topic after a user has marked its first 20 mistakes."""
    mistakes = []
    for article in sure(articles, topic.name):
        log_odds, _, opening = topic.weigh(normalise(article["title"]), normalise(article["body"]))
        if (log_odds >= 0) != (relevant := topic.name in article["topics"]):
            mistakes.append(Example(opening, log_odds, relevant))
    return Topic(
        topic.name, topic.definition, topic.ontology, model, {"cues": learn_cues(mistakes[:20], topic.lexicon)}
    )


def speed():
    import jieba
    from jieba.analyse import default_tfidf

    jieba.initialize()
    topic, articles = load_topic("food_safety"), read_news()[::3]
    weights = {label: term.weight for term in topic.ontology.terms.values() for label in term.labels}

    def cosine(title, body):
        counts = Counter(jieba.cut(f"{title}\n{body}"))
        vector = {word: times * default_tfidf.idf_freq.get(word, 12) for word, times in counts.items()}
        return sum(value * weights.get(word, 0) for word, value in vector.items()) / (hypot(*vector.values()) or 1)

    serials = count()

    def each(judge, texts):
        """A number is added to each body, so that none is answered from a cache."""
        passes = iter([[(title, body and f"{body}{next(serials)}") for title, body in texts] for _ in range(3)])
        return cpu_time(lambda: [judge(*text) for text in next(passes)], 3) / len(texts) * 1e6

    texts = [(article["title"], article["body"]) for article in articles]
    samples = {
        "Article": texts,
        "Article on topic": [text for text in texts if topic.judge(*text).relevant],
        "Ten articles as one": [("", "".join(body for _, body in texts[n : n + 10])) for n in range(0, 200, 10)],
    }
    rows = [(what, each(topic.judge, sample), each(cosine, sample)) for what, sample in samples.items()]
    anchor = each(lambda title, _: topic.judge_anchor(title), texts), each(cosine, [(title, "") for title, _ in texts])
    table = [
        (what, round(ours), round(theirs), f"{theirs / ours:.1f}x")
        for what, ours, theirs in [*rows, ("Anchor", *anchor)]
    ]
    print_table(("Text", "judge, µs", "jieba and a TF-IDF cosine, µs", "Ratio"), table)


if __name__ == "__main__":
    parts = {"shipped": shipped, "learned": learning, "speed": speed}
    for part in sys.argv[1:] or parts:
        parts[part]()
