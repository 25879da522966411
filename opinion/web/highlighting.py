"""Mark words and changes in crawled text, which stays text."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from operator import itemgetter

from markupsafe import Markup

from opinion.store.snippets import Piece, highlight, snippet

EXCERPT_BYTES = 300  # About two lines, in Chinese or English.
_SENTENCE = re.compile(r"(?<=[。！？；\n])|(?<=[.!?] )")


def marked(text: str, phrases: Sequence[str]) -> Markup:
    return _html(highlight(text, phrases))


def excerpt(text: str, phrases: Sequence[str]) -> Markup:
    width = len(text[:EXCERPT_BYTES].encode()[:EXCERPT_BYTES].decode(errors="ignore"))
    return _html(snippet(text, phrases, width))


def paragraphs(text: str, phrases: Sequence[str]) -> Markup:
    lines = marked(text, phrases).splitlines()
    return Markup().join(Markup("<p>{}</p>").format(line) for line in lines if line.strip())


def changes(before: str, after: str) -> Markup:
    """The sentences that were taken out and put in."""
    old, new = _SENTENCE.split(before), _SENTENCE.split(after)
    pieces = []
    for kind, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            sides = {"del": old[old_start:old_end], "ins": new[new_start:new_end]}
            texts = {tag: "".join(sentences).strip() for tag, sentences in sides.items()}
            pieces += [Markup("<p><{0}>{1}</{0}></p>").format(tag, text) for tag, text in texts.items() if text]
    return Markup().join(pieces)


def _html(pieces: Iterable[Piece]) -> Markup:
    runs = (("".join(text for text, _ in run), found) for found, run in groupby(pieces, itemgetter(1)))
    return Markup().join(Markup("<mark>{}</mark>").format(text) if found else text for text, found in runs)
