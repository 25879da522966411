"""Sentence Simhash: the fingerprints under which a text's copies are looked up."""

import re

from simhash import Simhash
from xxhash import xxh3_64_digest

from opinion.text.normalise import normalise

_SENTENCE_END = re.compile(r"[。!?;\n]|\.\s")


def fingerprints(body: str) -> list[str]:
    sentences = sorted(set(_SENTENCE_END.split(normalise(body))), key=lambda text: (-len(text), text))[:8]
    features = (re.findall(r"\w{1,4}", sentence) for sentence in sentences)
    return [f"{Simhash(some, hashfunc=xxh3_64_digest).value:016x}" for some in features if some]
