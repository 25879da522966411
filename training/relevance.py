"""Fit the shipped topics' relevance models, and compile their ontologies.

python -m training.relevance                                    # rewrite the files in ontologies/
python -m training.relevance --exclude IDS_FILE --out FOLDER    # whole topics whose models never saw those articles
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from benchmarks.common import PROJECT
from opinion.topics.compiled import compile_ontology, compiled_name
from opinion.topics.files import TopicText, write_files
from opinion.topics.loading import load_topic
from opinion.topics.relevance import FORMAT, UNIT, cue_scale
from training.logistic import fit_logistic
from training.news import CREDIT, TOPICS, article_views, headline_views, label_of, read_news

SHIPPED = PROJECT / "ontologies"
POSITIVE = 1.5  # F1 is best a little below even odds.
UNSURE = 0.3  # An article that could not be labelled either way teaches where the border lies.
LEAST_ARTICLES = 3  # For a cue to count.
LEAST_CUE = 8  # In hundredths; smaller weights are dropped.


class Sample(NamedTuple):
    article: str
    features: dict
    texts: dict  # The wording that each table of cues reads.
    label: float
    weight: float


def samples(topic, articles, views, positive=POSITIVE):
    return [
        Sample(article["id"], features, texts, label, weight * {1: positive, 0: 1}.get(label, UNSURE))
        for article in articles
        for label in [label_of(article, topic.name)]
        for features, texts, weight in views(topic.lexicon, article)
    ]


def grams(text):
    """Chinese characters and their pairs."""
    runs = re.findall("[\u4e00-\u9fff]+", text)
    return {*"".join(runs), *(run[start : start + 2] for run in runs for start in range(len(run) - 1))}


def cue_block(rows, part):
    """The cues, their matrix, and how lopsided each is between the classes: those may take larger weights."""
    found = [grams(row.texts[part]) for row in rows]
    by_article = {}
    for row, cues in zip(rows, found, strict=True):
        by_article.setdefault((row.article, row.label), set()).update(cues)
    counts = {label: Counter() for label in (0, 0.5, 1)}
    for (_, label), cues in by_article.items():
        counts[label].update(cues)
    names = sorted(cue for cue, count in (counts[0] + counts[1]).items() if count >= LEAST_ARTICLES)
    sizes = Counter(label for _, label in by_article)
    prior = 5 / (sizes[0] + sizes[1])
    rates = [np.array([counts[label][cue] for cue in names]) / sizes[label] + prior for label in (0, 1)]
    places = {cue: place for place, cue in enumerate(names)}
    columns = [sorted(places[cue] for cue in cues if cue in places) for cues in found]
    lengths = [len(each) for each in columns]
    values = np.repeat([cue_scale(row.texts[part]) for row in rows], lengths)
    indexes = np.fromiter((place for each in columns for place in each), int)
    matrix = sparse.csr_matrix((values, indexes, np.cumsum([0, *lengths])), shape=(len(rows), len(names)))
    return names, matrix, np.abs(np.log(rates[1] / rates[0]))


def fit_scorer(rows, freedom):
    blocks = {part: cue_block(rows, part) for part in rows[0].texts}
    cues = sparse.hstack([matrix @ sparse.diags(scale * freedom) for _, matrix, scale in blocks.values()]).tocsr()
    scorer, weights = fit_logistic(rows, cues)
    for part, (names, _, scale) in blocks.items():
        own, weights = weights[: len(names)], weights[len(names) :]
        whole = np.round(own * scale * freedom * UNIT).astype(int).tolist()
        scorer[part] = {cue: weight for cue, weight in zip(names, whole, strict=True) if abs(weight) >= LEAST_CUE}
    return scorer


def fit_model(topic, articles):
    """The text of a model file."""
    model = {
        "format": FORMAT,
        "credit": CREDIT,
        "headline": fit_scorer(samples(topic, articles, headline_views), 0.7),
        "article": fit_scorer(samples(topic, articles, article_views), 1.0),
    }
    return json.dumps(model, ensure_ascii=False, separators=(",", ":")) + "\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("topics", nargs="*", default=TOPICS)
    parser.add_argument("--exclude", type=Path, help="a file of article ids, one a line")
    parser.add_argument("--out", type=Path, default=SHIPPED)
    options = parser.parse_args()
    if options.exclude and options.out == SHIPPED:
        parser.error("--exclude needs --out, or the shipped models would be replaced")
    excluded = set(options.exclude.read_text().split()) if options.exclude else set()
    articles = [article for article in read_news() if article["id"] not in excluded]
    for name in options.topics:
        definition, owl = ((SHIPPED / f"{name}{end}").read_text(encoding="utf-8") for end in (".toml", ".owl"))
        model = fit_model(load_topic(SHIPPED / f"{name}.toml"), articles)
        write_files(options.out, name, {"definition": definition, "ontology": owl, "model": model})
        if options.out == SHIPPED:
            (SHIPPED / compiled_name(name)).write_bytes(compile_ontology(TopicText(name, owl)))
        print(f"{name}: fitted on {len(articles)} articles, {len(model.encode()) // 1000} kB")


if __name__ == "__main__":
    main()
