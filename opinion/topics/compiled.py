"""Compiled ontologies, so that a run need not import owlready2 or parse OWL that it has seen before."""

import gzip
import zlib
from contextlib import suppress
from dataclasses import astuple
from functools import lru_cache
from pathlib import Path

import orjson
from xxhash import xxh3_128_hexdigest

from opinion.topics.files import TopicText, shipped_folder
from opinion.topics.ontology import Ontology, Term

_FORMAT = 2


def compiled_name(name: str) -> str:
    return f"{name}.terms.json.gz"


def _stamp(owl: TopicText) -> str:
    return f"{_FORMAT}:{xxh3_128_hexdigest(owl.text.encode())}"


def compile_ontology(owl: TopicText) -> bytes:
    from opinion.topics.owl_terms import read_terms

    ontology = Ontology(read_terms(owl.text, owl.place))
    rows = [astuple(term) for term in ontology.terms.values()]
    return gzip.compress(orjson.dumps({"stamp": _stamp(owl), "terms": rows, "rarity": ontology.rarity}), mtime=0)


def _unpack(data: bytes, stamp: str) -> Ontology | None:
    saved = orjson.loads(gzip.decompress(data))
    if saved["stamp"] != stamp:
        return None
    return Ontology((Term(name, tuple(labels), *rest) for name, labels, *rest in saved["terms"]), saved["rarity"])


@lru_cache(maxsize=8)
def load_ontology(name: str, owl: TopicText, cache: Path) -> Ontology:
    """From the shipped or cached compiled form, if that was made from this very text."""
    stamp = _stamp(owl)
    for folder in (shipped_folder(), cache):
        with suppress(OSError, EOFError, ValueError, zlib.error):  # Missing or half written: compile it again.
            if ontology := _unpack((folder / compiled_name(name)).read_bytes(), stamp):
                return ontology
    data = compile_ontology(owl)
    with suppress(OSError):  # A home that cannot be written only costs time.
        cache.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        cache.mkdir(exist_ok=True)
        (cache / compiled_name(name)).write_bytes(data)
    ontology = _unpack(data, stamp)
    assert ontology
    return ontology
