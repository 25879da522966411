"""How well and how fast topics judge articles that their models have not seen.

python -m benchmarks.relevance [shipped] [learned] [marks] [speed]
"""

import numpy as np
from sklearn.metrics import average_precision_score, f1_score, precision_score, recall_score

from benchmarks.common import print_table
from opinion.topics.files import TopicText
from opinion.topics.loading import load_topic
from opinion.topics.topic import Topic
from training.news import CUT, TOPICS, folds, label_of
from training.relevance import SHIPPED, fit_model


def sure(articles, name):
    return [article for article in articles if name not in article["unsure"]]


def shipped():
    parts, rows = folds(5), []
    for name in TOPICS:
        base = load_topic(SHIPPED / f"{name}.toml")
        plain = Topic(name, base.definition, base.ontology)
        judged = []
        for held in parts:
            model = fit_model(base, [article for part in parts if part is not held for article in part])
            topic = Topic(name, base.definition, base.ontology, TopicText(name, model))
            for article in sure(held, name):
                title, body = article["title"], article["body"]
                views = (topic.judge(title, body), topic.judge(title, ""), topic.judge_anchor(title[:CUT] + "…"))
                relevances = [view.relevance for view in (*views, plain.judge(title, body), plain.judge(title, ""))]
                judged.append(
                    (
                        label_of(article, name),
                        article["source"] != "incidents",
                        article["selected_by"] == "random",
                        *relevances,
                    )
                )
        truth, recent, rnd, whole, title, cut, unfitted, ut = np.array(judged).T
        kept, recent = whole >= 0.5, recent > 0
        rows.append(
            (
                name,
                f1_score(truth, kept),
                precision_score(truth, kept),
                recall_score(truth, kept),
                f1_score(truth[recent], kept[recent]),
                f1_score(truth, unfitted >= 0.5),
                f1_score(truth, title >= 0.5),
                f1_score(truth, ut >= 0.5),
                average_precision_score(truth, title),
                average_precision_score(truth, cut),
                int((kept * (1 - truth) * rnd).sum()),
            )
        )
    header = ("Topic", "F1", "Precision", "Recall", "F1 without incident reports", "F1 with no model")
    print_table((*header, "Title F1", "Title average precision", "Cut title average precision"), rows)


if __name__ == "__main__":
    shipped()
