"""OWL files as graphs: reading any syntax that Protégé saves, and writing terms into one."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr
from io import BytesIO, StringIO
from typing import Any
from urllib.parse import quote

from owlready2 import OwlReadyOntologyParsingError, World
from rdflib import OWL, RDF, RDFS, SKOS, XSD, Graph, Literal, Namespace, URIRef

from opinion.topics.errors import TopicError
from opinion.topics.ontology import MAX_TERMS, Term

ANNOTATIONS = Namespace("urn:opinion:annotations#")
_TYPES = {"class": OWL.Class, "individual": OWL.NamedIndividual, "property": OWL.ObjectProperty}
_RESAVE = "In Protégé, use File > Save as and choose RDF/XML, OWL/XML or Turtle"
_OTHER_SYNTAX = re.compile(r"^\s*(?:Prefix|Ontology)[(:]|^format-version:", re.MULTILINE)
_XML = re.compile(r"<(?:[?!]|[\w:]+\s)")
_DESCRIPTION = re.compile(r"rdf:about=|<Declaration>| \.$", re.MULTILINE)  # In RDF/XML, OWL/XML and Turtle.
_DECLARATION = re.compile(r"^<\?xml[^>]*\?>")


def empty_owl(name: str) -> str:
    return f"<urn:opinion:{quote(name)}> a <{OWL.Ontology}> ."


@contextmanager
def parsed(text: str, place: str) -> Iterator[Any]:
    """The text as an owlready2 ontology. Unlike `load`, this fetches no import and runs no module."""
    text = text.lstrip("\ufeff \t\r\n")
    if not text:
        raise TopicError(f"{place}: the file is empty. {_RESAVE}.")
    if _OTHER_SYNTAX.search(text[:2000]):
        raise TopicError(f"{place}: functional, Manchester and OBO syntax cannot be read. {_RESAVE}.")
    if _XML.match(text) and not re.search(r"<(?:\w+:)?(?:RDF|Ontology)\b", text):
        raise TopicError(f"{place}: this is not valid OWL (it is XML or HTML with no ontology in it). {_RESAVE}.")
    if len(_DESCRIPTION.findall(text)) > 3 * MAX_TERMS:  # Parsing them all only to count them could take a minute.
        raise TopicError(f"{place}: it describes far too many things. Keep a topic to {MAX_TERMS:,} terms.")
    world = World()
    try:
        ontology = world.get_ontology("urn:opinion:topic#")
        _parse(text, place, ontology)
        yield ontology
    finally:
        world.close()


def _parse(text: str, place: str, ontology: Any) -> None:
    try:
        with redirect_stderr(StringIO()):  # Both libraries print what they then raise.
            if _XML.match(text):  # The text is decoded already, whatever encoding it declares.
                ontology.graph.parse(BytesIO(_DECLARATION.sub("", text).encode()), format=_xml_syntax(text))
            else:
                triples = Graph().parse(data=text, format="turtle").serialize(format="xml", encoding="utf-8")
                ontology.graph.parse(BytesIO(triples), format="rdfxml")
    except (
        OwlReadyOntologyParsingError,
        SyntaxError,
        ValueError,
        LookupError,
        AttributeError,
        AssertionError,
    ) as error:
        where = re.search(r"line \d+(?:, column \d+)?", str(error))
        raise TopicError(f"{place}: this is not valid OWL{f' at {where[0]}' if where else ''}. {_RESAVE}.") from error
    except RecursionError as error:
        raise TopicError(f"{place}: its expressions are nested too deeply. {_RESAVE}.") from error


def _xml_syntax(text: str) -> str:
    return "rdfxml" if re.search(r"<(?:\w+:)?RDF\b", text) else "owlxml"


def with_terms(text: str, place: str, terms: Iterable[Term]) -> str:
    """The ontology as RDF/XML, with these terms added. A parent is found by its label."""
    with parsed(text, place) as ontology:
        graph = ontology.world.as_rdflib_graph()
        declared = [str(iri) for iri in graph.subjects(RDF.type, OWL.Ontology) if "anonymous" not in iri]
        base = (declared[-1] if declared else ontology.base_iri).rstrip("#/")
        classes = {
            str(label): iri
            for iri in graph.subjects(RDF.type, OWL.Class)
            for label in (re.split("[#/]", iri)[-1], *graph.objects(iri, RDFS.label))
        }
        with ontology:
            for term in terms:
                iri = URIRef(f"{base}#{_fragment(term.name)}")
                for predicate, value in _statements(term, classes.get(term.parent or "")):
                    graph.add((iri, predicate, value))
                    if predicate in ANNOTATIONS or predicate == SKOS.altLabel:
                        graph.add((predicate, RDF.type, OWL.AnnotationProperty))
                if term.kind == "class":
                    classes[term.name] = iri
        saved = BytesIO()
        ontology.save(saved, format="rdfxml")
    return saved.getvalue().decode()


def _fragment(name: str) -> str:
    return re.sub(r"[^\w-]", lambda found: "_" if found[0] == " " else quote(found[0], safe=""), name)


def _statements(term: Term, parent: URIRef | None) -> Iterator[tuple[URIRef, URIRef | Literal]]:
    yield RDF.type, _TYPES[term.kind]
    if parent:
        yield RDFS.subClassOf if term.kind == "class" else RDF.type, parent
    for label in term.labels:
        predicate = RDFS.label if label in (term.name, term.english) else SKOS.altLabel
        yield predicate, Literal(label, lang="en" if label.isascii() else "zh")
    yield ANNOTATIONS.weight, Literal(str(round(term.weight, 2)), datatype=XSD.decimal)
    if term.role:
        yield ANNOTATIONS.role, Literal(term.role)
    if term.serious:
        yield ANNOTATIONS.serious, Literal(True)
    if term.section == term.name:
        yield ANNOTATIONS.section, Literal(True)
