"""How rare words are in general Chinese, by jieba's IDF table."""

from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path


def idf_of(words: Iterable[str]) -> dict[str, float]:
    """The IDF of those words that the table lists. The table is scanned, since holding it takes 40 MB."""
    wanted = set(words)
    jieba = find_spec("jieba")  # Importing its analyser would take a second.
    assert jieba and jieba.origin
    with (Path(jieba.origin).parent / "analyse" / "idf.txt").open(encoding="utf-8") as lines:
        rows = (line.partition(" ") for line in lines)
        return {word: float(idf) for word, _, idf in rows if word in wanted}
