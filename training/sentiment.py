"""Fit the sentiment model for Chinese posts: a linear SVM on characters, pairs of them, words and word vectors.

python -m training.sentiment words.npz        # from `training.word_vectors`

The vectors only shape each word's weights, so what ships is one table.
"""

import math
import sys
from collections import Counter

import numpy as np
from scipy.sparse import hstack
from sklearn.decomposition import PCA
from sklearn.feature_extraction import DictVectorizer
from sklearn.neural_network import MLPRegressor
from sklearn.svm import LinearSVC
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.common import SHARED, read_jsonl
from opinion.analysis.passages import OPENING
from opinion.analysis.sentiment import BIAS, LENGTH, WORD, feature_groups
from opinion.text.normalise import normalise
from training.tables import write_table

CREDIT = (
    "Fitted on Weibo posts labelled by the SMP2020-EWECT shared task, with word vectors from "
    "paraphrase-multilingual-MiniLM-L12-v2 (Apache-2.0), VADER's lexicon (Hutto and Gilbert, MIT) "
    "and the word lists of jieba and wordfreq"
)
NEUTRAL_HANDICAP = 0.07  # Balanced class weights call too many posts neutral.


def labelled_posts():
    return [post for post in read_jsonl(SHARED / "corpus/text/sentiment.jsonl.gz") if post["polarity"]]


def word_traits(path):
    """For each Chinese word: its vector, and how good and how bad VADER's English neighbours of it are."""
    data = np.load(path)
    words = data["words"].tolist()
    pca = PCA(128, svd_solver="covariance_eigh")
    vectors = pca.fit_transform(data["vectors"]) / pca.explained_variance_**0.25
    vectors /= np.linalg.norm(vectors, axis=1).mean()
    lexicon = SentimentIntensityAnalyzer().lexicon
    english = [place for place, word in enumerate(words) if word.isascii()]
    valence = np.array([lexicon.get(words[place], 0) for place in english])
    network = MLPRegressor(hidden_layer_sizes=(96,), alpha=0.01, tol=0.002, n_iter_no_change=5, random_state=1)
    network.fit(4 * vectors[english], np.maximum(np.stack([valence, -valence], axis=1), 0))
    traits = np.hstack([0.45 * vectors, 0.7 * np.maximum(network.predict(4 * vectors), 0)])
    return {WORD + word: row for word, row in zip(words, traits, strict=True) if not word.isascii()}


def fit(posts, traits):
    texts = [normalise(post["text"].strip()[:OPENING]) for post in posts]
    groups = [feature_groups(text) for text in texts]
    counts = Counter(name for pair in groups for group in pair for name in group)
    rarity = {name: math.log(len(posts) / count + 1) / 6 for name, count in counts.items() if count > 1}
    scales = {name: scale * (0.6 if name.startswith(WORD) else 1.3) for name, scale in rarity.items()} | {LENGTH: 0.25}
    rows = [
        {name: scales[name] / math.sqrt(len(group)) for group in pair for name in group & scales.keys()}
        | {LENGTH: scales[LENGTH] * math.log(len(text) + 1)}
        for text, pair in zip(texts, groups, strict=True)
    ]
    nothing = 0 * next(iter(traits.values()))
    pooled = [
        sum((traits[word] for word in words if word in traits), nothing) / len(words) ** 0.5 for _, words in groups
    ]
    columns = DictVectorizer()
    model = LinearSVC(C=0.3, class_weight="balanced", dual=True, tol=0.01, random_state=1)
    model.fit(hstack([columns.fit_transform(rows), np.array(pooled)]).tocsr(), [post["polarity"] for post in posts])

    def against_neutral(values):
        negative, neutral, positive = values
        return positive - neutral + 1j * (negative - neutral)

    coefficients, names = against_neutral(model.coef_), columns.feature_names_
    weights = dict(zip(traits, np.array(list(traits.values())) @ coefficients[len(names) :], strict=True))
    for name, coefficient in zip(names, coefficients, strict=False):
        weights[name] = weights.get(name, 0) + scales[name] * coefficient
    weights[BIAS] = against_neutral(model.intercept_) + NEUTRAL_HANDICAP * (1 + 1j)
    return {
        name: complex(round(z.real, 2), round(z.imag, 2))
        for name, z in weights.items()
        if abs(z) > 0.05 or name in (BIAS, LENGTH)
    }


if __name__ == "__main__":
    fitted = fit(labelled_posts(), word_traits(sys.argv[1]))
    write_table("sentiment.tsv.gz", CREDIT, [(name, z.real, z.imag) for name, z in sorted(fitted.items())])
