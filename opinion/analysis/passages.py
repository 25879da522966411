"""The parts of a document that say what it is about: its headline and its opening."""

import re
from dataclasses import dataclass

from opinion.store.base import Row
from opinion.text.language import is_english
from opinion.text.normalise import normalise

OPENING = 600  # Characters of Chinese; English takes three times as many.
_LONGEST_HEADLINE = 60
_LONG_POST, _SURELY_AN_ARTICLE = 600, 1400
_BRACKETED = re.compile(r"\s*【([^】]{6,80})】")
_SENTENCE = re.compile(
    r"[^\n]+?(?:[。！？!?]+[”’」\"]?|(?<![A-Z])(?<![A-Z][a-z])\.[”\"]?(?=\s+[A-Z“\"])|$)", re.MULTILINE
)


@dataclass(frozen=True)
class Passages:
    headline: str  # Normalised, as is the opening.
    opening: str
    titled: bool  # The headline is a title of its own, and not the first words of a post.
    article: float  # From 0 for a post to 1 for an article.


def passages_of(document: Row) -> Passages:
    title, body = document["title"].strip(), document["body"].strip()
    scale = _characters_to_one_chinese(body)
    length = len(body) / scale
    is_excerpt = length < _LONG_POST and body.startswith(title.rstrip(".…")) and not body.startswith(f"{title}\n")
    titled = bool(title) and document["kind"] != "post" and not is_excerpt
    article = 1.0 if titled else min(max((length - _LONG_POST) / (_SURELY_AN_ARTICLE - _LONG_POST), 0), 1)
    return Passages(normalise(headline_of(document)), normalise(body[: OPENING * scale]), titled, article)


def headline_of(document: Row) -> str:
    """Its title; for a post, the headline in brackets or else the first sentence."""
    if title := document["title"].strip():
        return str(title[:300])
    bracketed = _BRACKETED.match(document["body"])
    candidates = [*(bracketed.groups() if bracketed else ()), *sentences(document["body"][:OPENING])]
    texts = [" ".join(text.replace("#", " ").split()) for text in candidates]
    return shortened(
        next((text for text in texts if len(text) > 7), " ".join(texts) or document["body"].strip()), _LONGEST_HEADLINE
    )


def sentences(text: str) -> list[str]:
    return [sentence for found in _SENTENCE.findall(text) if (sentence := found.strip())]


def shortened(text: str, most: int) -> str:
    most *= _characters_to_one_chinese(text)
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def _characters_to_one_chinese(text: str) -> int:
    return 3 if is_english(text) else 1
