"""An event's key terms and its extractive summary."""

import re
from collections.abc import Mapping

from opinion.analysis.passages import OPENING, sentences, shortened
from opinion.analysis.vectors import strongest
from opinion.text.language import is_english
from opinion.text.normalise import normalise
from opinion.text.segment import is_content_word

_TERMS = 8
_LENGTH = 180  # Characters of Chinese.
_NO_PROSE = re.compile(r"原标题|责任编辑|来源[:：]|资料图|供图|[ /]摄\W*$|点击|扫码|https?://")


def key_terms(vector: Mapping[str, float], title: str) -> list[str]:
    """The headline's words come first, as the rarest words of a text are often bylines or pieces of names."""
    title = normalise(title)
    weights = {word: weight * (3 if word in title else 1) for word, weight in strongest(vector, 5 * _TERMS).items()}
    words = [word for word in strongest(weights, 2 * _TERMS) if is_content_word(word)]
    return [word for word in words if not any(word in other != word for other in words)][:_TERMS]


def summary_of(document: Mapping[str, str], vector: Mapping[str, float]) -> str:
    """Up to three of its sentences, in their order: the early ones that hold most of these words."""
    body = document["body"][: 5 * OPENING]
    found = list(dict.fromkeys(sentences(body)))[:12]
    prose = [text for text in found if len(text) > 14 and text != document["title"] and not _NO_PROSE.search(text)]
    if not prose:
        return shortened(" ".join(found), _LENGTH)
    words = strongest(vector, 15)

    def worth(place: int) -> float:
        text = normalise(prose[place])
        return (0.01 + sum(weight for word, weight in words.items() if word in text)) / (2 + place)

    room, chosen = _LENGTH * (3 if is_english(body) else 1), list[int]()
    for place in sorted(range(len(prose)), key=worth, reverse=True)[:3]:
        if not chosen or len(prose[place]) <= room:
            chosen.append(place)
            room -= len(prose[place])
    return shortened((" " if is_english(body) else "").join(prose[place] for place in sorted(chosen)), _LENGTH + 1)
