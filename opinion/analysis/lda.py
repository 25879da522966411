"""The themes of a set of texts, by latent Dirichlet allocation."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import tomotopy
from rjieba import Jieba

from opinion.text.segment import is_content_word

_MOST_THEMES = 12
_ITERATIONS = 150
_WORDS_A_TEXT = 100
_WORDS = 8


@dataclass(frozen=True)
class FittedTheme:
    words: list[str]
    share: float
    texts: list[int]  # The places of those whose main theme it is, the purest first.


def fit_themes(texts: Sequence[str], new_words: Collection[str]) -> list[FittedTheme]:
    """From normalised texts, cut with the new words kept whole. Largest first, and the same on every run."""
    jieba = Jieba()
    for word in new_words:
        jieba.add_word(word, None, None)
    cut = [[word for word in jieba.cut(text) if is_content_word(word)] for text in texts]
    spread = Counter(word for words in cut for word in set(words))
    telling = [[word for word in words if 1 < spread[word] <= max(len(texts) / 2, 3)] for words in cut]
    places = [place for place, words in enumerate(telling) if words]
    if len(places) < 4:
        return []
    themes = min(max(round(len(places) ** 0.5 / 2), 2), _MOST_THEMES)
    model = tomotopy.LDAModel(tw=tomotopy.TermWeight.IDF, k=themes, seed=1)
    model.optim_interval = 0  # Fitting the prior from the first steps on lets one theme swallow another.
    for place in places:
        model.add_doc(telling[place][:_WORDS_A_TEXT])
    for _ in range(_ITERATIONS // 5):  # In steps, between which a crawl in another thread can run.
        model.train(5, workers=1)
    mixtures = np.array([document.get_topic_dist() for document in model.docs])
    main = mixtures.argmax(axis=1)
    fitted = [
        FittedTheme(
            [word for word, _ in model.get_topic_words(theme, top_n=_WORDS)],
            float(mixtures[:, theme].mean()),
            [places[row] for row in np.argsort(-mixtures[:, theme], kind="stable") if main[row] == theme],
        )
        for theme in set(main.tolist())
    ]
    return sorted(fitted, key=lambda theme: -theme.share)
