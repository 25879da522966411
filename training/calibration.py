"""Fit what every topic shares: the word rates of general news, and the calibration for topics with no model.

python -m training.calibration
"""

import gzip
import json
import random
from collections import Counter
from dataclasses import replace

from benchmarks.common import PROJECT
from opinion.text.normalise import normalise
from opinion.topics.background import Background
from opinion.topics.definition import Definition
from opinion.topics.learning import candidates, propose_terms
from opinion.topics.loading import load_topic
from opinion.topics.ontology import Ontology
from opinion.topics.relevance import FORMAT
from opinion.topics.tempering import as_terms, tempered
from opinion.topics.topic import Topic
from training.logistic import fit_logistic
from training.news import CREDIT, TOPICS, article_views, folds, headline_views, label_of, read_news
from training.relevance import SHIPPED, samples

FOLDER = PROJECT / "opinion" / "topics"
KEYWORDS = {  # What a user might type first.
    "food_safety": "食品安全 食物中毒 添加剂 农药残留 抽检 不合格 地沟油 过期 变质 超标",
    "climate_change": "气候变化 全球变暖 温室气体 碳排放 碳中和 碳达峰 巴黎协定 极端天气 海平面 碳交易",
    "campus": "高校 大学 大学生 研究生 考研 招生 高考 教授 校园 宿舍",
}


def word_counts(articles):
    """The size of the random sample among these articles, and in how many of it each word occurs."""
    texts = [normalise(f"{each['title']}\n{each['body']}") for each in articles if each["selected_by"] == "random"]
    counts = Counter(word for text in texts for word in set(candidates(text)))
    return len(texts), {word: count for word, count in sorted(counts.items()) if count >= 2}


def from_keywords(name, count=10, terms=(), model=None):
    return Topic(name, Definition(keywords=KEYWORDS[name].split()[:count]), Ontology(terms), model)


def learned(name, examples, general, model=None, against=()):
    """The topic after `opinion topic learn`, with every proposal accepted."""
    texts = [(article["title"], article["body"]) for article in examples]
    topic = from_keywords(name, model=model)
    proposals = tempered(propose_terms(texts, topic.lexicon.knows, against, general=general), topic, texts, general)
    return from_keywords(name, 10, as_terms(proposals), model)


def pick_examples(name, articles, seed):
    return random.Random(seed).sample([article for article in articles if label_of(article, name) == 1], 20)


def kinds_of_topic(name):
    """One subject as users would define it, from three keywords to a full ontology, each with articles to judge."""
    full = load_topic(SHIPPED / f"{name}.toml")
    listed = random.Random(0).sample([term for term in full.ontology.terms.values() if term.weight >= 0.4], 80)
    halves = folds(2)
    for seed, (seen, unseen) in enumerate([halves, halves[::-1]]):
        yield full, unseen
        yield from_keywords(name, 10 if seed else 3), unseen
        yield from_keywords(name, 10, [replace(term, weight=1.0) for term in listed] if seed else ()), unseen
        yield learned(name, pick_examples(name, seen, seed), Background(*word_counts(seen))), unseen


def fit_calibration(kinds):
    calibration = {"format": FORMAT, "credit": CREDIT}
    for part, views in {"headline": headline_views, "article": article_views}.items():
        rows = [
            row._replace(features=row.features | {"breadth": topic.lexicon.breadth})
            for topic, articles in kinds
            for row in samples(topic, articles, views, positive=1)
        ]
        scorer, _ = fit_logistic(rows)
        calibration[part] = {"breadth": scorer["features"].pop("breadth")} | scorer
    return json.dumps(calibration, indent=2) + "\n"


def main():
    articles, counts = word_counts(read_news())
    saved = json.dumps({"credit": CREDIT, "articles": articles, "counts": counts}, ensure_ascii=False)
    (FOLDER / "background.json.gz").write_bytes(gzip.compress(saved.encode(), mtime=0))
    kinds = [kind for name in TOPICS for kind in kinds_of_topic(name)]
    (FOLDER / "calibration.json").write_text(fit_calibration(kinds), encoding="utf-8")


if __name__ == "__main__":
    main()
