"""Estimate how rare each word is in posts and news, for the word weights of events.

python -m training.word_rarity vocab.txt        # the vocabulary file of google-bert/bert-base-uncased
"""

import math
import sys
from collections import Counter
from pathlib import Path

import jieba

from benchmarks.common import SHARED, read_jsonl
from opinion.analysis.vectors import UNKNOWN_RARITY, cleaned, tagged_words
from opinion.text.normalise import normalise
from training.tables import write_table

CREDIT = (
    "Word statistics from jieba's IDF table (MIT), the order of BERT's English vocabulary (Google, Apache-2.0), "
    "Chinese news articles and Weibo posts of SMP2020-EWECT"
)
PASSAGE = 150  # Characters: about the length of a post.


def shares(texts, at_least=1):
    counts = Counter(word for text in texts for word in {word for word, _ in tagged_words(cleaned(normalise(text)))})
    return {word: count / len(texts) for word, count in counts.items() if count >= at_least}


def passages(articles, most):
    texts = [f"{article['title']} {article['body']}"[: most * PASSAGE] for article in articles]
    return [text[start : start + PASSAGE] for text in texts for start in range(0, len(text), PASSAGE)]


def english_shares(vocabulary):
    """Its whole words come in order of frequency, so Zipf's law gives the chance that a passage holds each."""
    ranked = [word for word in vocabulary.split() if word.isascii() and word.isalpha() and len(word) > 1]
    found = Counter()
    for rank, word in enumerate(ranked, 1):
        found.update({stem: 1 - math.exp(-6 / rank) for stem, _ in tagged_words(word)})
    return found


def main(vocabulary):
    news = read_jsonl(SHARED / "corpus/text/news.jsonl.gz")
    posts = [
        post["text"] for post in read_jsonl(SHARED / "corpus/text/sentiment.jsonl.gz") if post["domain"] == "general"
    ]
    general = shares(posts + passages([row for row in news if row["selected_by"] in ("random", "hard_negative")], 10))
    # Within a topic, words such as 监管 or 抽检 are too common to tell one event from another.
    topics = ("food_safety", "climate_change", "campus")
    domains = [shares(passages([row for row in news if topic in row["topics"]], 6), at_least=8) for topic in topics]
    lines = (Path(jieba.__file__).parent / "analyse" / "idf.txt").read_text(encoding="utf-8").splitlines()
    idf = {word: float(value) for word, value in map(str.split, lines)}
    english = english_shares(Path(vocabulary).read_text(encoding="utf-8"))
    rows = []
    for word in sorted({*general, *idf, *english}):
        share = general.get(word, 0) / 2 + 2.5 * math.exp(-idf.get(word, 12 if len(word) > 1 else 6)) + 1e-5
        share += english[word] + max(domain.get(word, 0) for domain in domains)
        if (rarity := max(-math.log(share), 0)) < UNKNOWN_RARITY - 0.7:
            rows.append((word, f"{rarity:.1f}"))
    write_table("rarity.tsv.gz", CREDIT, rows)


if __name__ == "__main__":
    main(sys.argv[1])
