"""The terms of an OWL ontology: labels, hierarchy, and the annotations that are passed down it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from urllib.parse import unquote

from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, URIRef

from opinion.topics.errors import TopicError
from opinion.topics.ontology import KIND_WEIGHTS, MAX_DEPTH, MAX_TERMS, ROLES, Kind, Term, checked_term
from opinion.topics.owl import parsed
from opinion.topics.sites import parse_weight

_KINDS: dict[object, Kind] = {
    OWL.Class: "class",
    RDFS.Class: "class",
    OWL.ObjectProperty: "property",
    OWL.DatatypeProperty: "property",
    OWL.NamedIndividual: "individual",
    SKOS.Concept: "individual",
}
_BUILT_IN = "http://www.w3.org/"
_ABOVE = {RDF.type, RDFS.subClassOf, RDFS.subPropertyOf, SKOS.broader}
_NAMES = ("preflabel", "label")
_SYNONYMS = ("altlabel", "hiddenlabel", "synonym", "hasexactsynonym", "alias", "同义词", "别名")


@dataclass
class _Entity:
    kind: Kind | None = None
    parents: list[str] = field(default_factory=list)
    notes: dict[str, list[Literal]] = field(default_factory=lambda: defaultdict(list))


def read_terms(text: str, place: str) -> list[Term]:
    with parsed(text, place) as ontology:
        entities = _entities(ontology.world.as_rdflib_graph())
    if len(entities) > MAX_TERMS:
        raise TopicError(f"{place}: {len(entities):,} terms are too many. Keep a topic to {MAX_TERMS:,}.")
    faults: list[str] = []
    terms: dict[str, Term] = {}
    for iri, entity in entities.items():
        lineage = _lineage(iri, entities)
        if len(lineage) > MAX_DEPTH:
            raise TopicError(f"{place}: {_labels(iri, entity)[0]} lies over {MAX_DEPTH} classes deep. Flatten them.")
        term = _term([(each, entities[each]) for each in lineage], faults)
        if twin := terms.get(term.name):  # Protégé allows a class and an individual of one name.
            term = replace(twin, labels=tuple(dict.fromkeys(twin.labels + term.labels)))
        terms[term.name] = term
    if faults:
        raise TopicError("\n".join(f"{place}: {fault}" for fault in dict.fromkeys(faults)))
    if any(term.section for term in terms.values()):
        return list(terms.values())
    return _with_default_sections(terms)


def _local_name(iri: str) -> str:
    return unquote(re.split("[#/:]", iri.rstrip("#/"))[-1])


def _entities(graph: Graph) -> dict[str, _Entity]:
    entities: dict[str, _Entity] = defaultdict(_Entity)
    for subject, predicate, value in graph.triples((None, None, None)):
        if not isinstance(subject, URIRef) or str(subject).startswith(_BUILT_IN):
            continue
        entity = entities[str(subject)]
        if isinstance(value, Literal):
            entity.notes[_local_name(str(predicate)).lower()].append(value)
        elif predicate == RDF.type and value in _KINDS:
            entity.kind = "class" if entity.kind == "class" else _KINDS[value]
        elif predicate in _ABOVE and isinstance(value, URIRef) and not str(value).startswith(_BUILT_IN):
            entity.parents.append(str(value))
            entity.kind = entity.kind or ("class" if predicate == RDFS.subClassOf else "individual")
    return {
        iri: entity
        for iri, entity in entities.items()
        if entity.kind and not any(map(_is_true, entity.notes["deprecated"]))
    }


def _lineage(iri: str, entities: dict[str, _Entity]) -> list[str]:
    """The entity and those above it, by each one's first parent. Equivalent classes may form a ring."""
    line = [iri]
    while len(line) <= MAX_DEPTH:
        if not (above := [each for each in entities[line[-1]].parents if each in entities and each not in line]):
            break
        line.append(above[0])
    return line


def _labels(iri: str, entity: _Entity) -> list[str]:
    """The name first. With no label, the IRI's last part serves: SeaLevel and sea_level give "sea level"."""
    names = _texts(entity, _NAMES)
    if not names or not _local_name(iri).isascii():
        local = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|_", " ", _local_name(iri)).strip()
        names += [local] if all(name.isascii() for name in names) else []
    names = [name for name in names if name] or [iri]
    return list(dict.fromkeys(sorted(names, key=str.isascii) + _texts(entity, _SYNONYMS)))


def _texts(entity: _Entity, notes: tuple[str, ...]) -> list[str]:
    return [" ".join(text.split()) for note in notes for text in entity.notes[note] if text.strip()]


def _is_true(value: object) -> bool:
    return str(value).strip().lower() in ("true", "1", "yes", "是")


def _term(lineage: list[tuple[str, _Entity]], faults: list[str]) -> Term:
    def nearest(note: str) -> tuple[str, str] | None:
        """The closest annotation of this kind: the name of the term that has it, and its value."""
        return next(((_labels(iri, e)[0], str(e.notes[note][0]).strip()) for iri, e in lineage if e.notes[note]), None)

    entity = lineage[0][1]
    assert entity.kind
    labels = _labels(*lineage[0])
    try:
        for label in labels:
            checked_term(label)
    except ValueError as error:
        faults.append(f"label: {error}.")
    weight = KIND_WEIGHTS[entity.kind]
    if given := nearest("weight") or nearest("权重"):
        if (number := parse_weight(given[1], lowest=-1)) is not None:
            weight = number
        else:
            faults.append(f"{given[0]}: weight: {given[1]} is not a weight. Use a number from -1 to 1, such as 0.8.")
    role = (nearest("role") or ("", ""))[1].lower().replace("organization", "organisation")
    section, serious = nearest("section"), nearest("serious")
    above = (_labels(*each)[0] for each in lineage[1:])
    return Term(
        name=labels[0],
        labels=tuple(labels),
        weight=weight,
        kind=entity.kind,
        english=next(filter(str.isascii, _texts(entity, _NAMES)), ""),
        parent=next((name for name in above if name != labels[0]), None),
        role=role if role in ROLES and weight >= 0 else None,
        serious=bool(serious and _is_true(serious[1])),
        section=section[0] if section and _is_true(section[1]) else None,
    )


def _with_default_sections(terms: dict[str, Term]) -> list[Term]:
    """Where no class is marked as a section, the top classes serve; under a single root, its subclasses."""
    classes = [term for term in terms.values() if term.kind == "class" and term.weight >= 0]
    tops = {term.name for term in classes if term.parent is None}
    if len(tops) == 1:
        tops = {term.name for term in classes if term.parent in tops} or tops

    def section(term: Term) -> str | None:
        for _ in range(MAX_DEPTH):
            if term.name in tops:
                return term.name
            term = terms.get(term.parent or "", term)
        return None

    return [replace(term, section=section(term)) for term in terms.values()]
