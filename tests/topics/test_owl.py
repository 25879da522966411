"""Synthetic ontologies, in the syntaxes that Protégé saves."""

import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import Graph

from opinion.topics.errors import TopicError
from opinion.topics.loading import load_topic
from opinion.topics.ontology import Term
from opinion.topics.owl import empty_owl, with_terms
from opinion.topics.owl_terms import read_terms

PREFIXES = """@prefix : <http://example.org/ev#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
<http://example.org/ev> a owl:Ontology .
"""
TURTLE = f"""{PREFIXES}
:weight a owl:AnnotationProperty .
:Accident a owl:Class ; rdfs:label "accident"@en, "事故"@zh .
:BatteryFault a owl:Class ; rdfs:subClassOf :Accident ; :weight 0.8 .
:热失控 a owl:NamedIndividual, :BatteryFault .
:causes a owl:ObjectProperty ; rdfs:label "导致" .
"""
OWL_XML = """<?xml version="1.0"?>
<Ontology xmlns="http://www.w3.org/2002/07/owl#" xml:base="http://example.org/ev" ontologyIRI="http://example.org/ev">
  <Prefix name="rdfs" IRI="http://www.w3.org/2000/01/rdf-schema#"/>
  <Declaration><Class IRI="#Accident"/></Declaration>
  <Declaration><Class IRI="#BatteryFault"/></Declaration>
  <Declaration><ObjectProperty IRI="#causes"/></Declaration>
  <Declaration><NamedIndividual IRI="#热失控"/></Declaration>
  <Declaration><AnnotationProperty IRI="#weight"/></Declaration>
  <SubClassOf><Class IRI="#BatteryFault"/><Class IRI="#Accident"/></SubClassOf>
  <ClassAssertion><Class IRI="#BatteryFault"/><NamedIndividual IRI="#热失控"/></ClassAssertion>
  <AnnotationAssertion>
    <AnnotationProperty abbreviatedIRI="rdfs:label"/><IRI>#Accident</IRI><Literal xml:lang="zh">事故</Literal>
  </AnnotationAssertion>
  <AnnotationAssertion>
    <AnnotationProperty abbreviatedIRI="rdfs:label"/><IRI>#Accident</IRI><Literal xml:lang="en">accident</Literal>
  </AnnotationAssertion>
  <AnnotationAssertion>
    <AnnotationProperty abbreviatedIRI="rdfs:label"/><IRI>#causes</IRI><Literal>导致</Literal>
  </AnnotationAssertion>
  <AnnotationAssertion>
    <AnnotationProperty IRI="#weight"/><IRI>#BatteryFault</IRI><Literal>0.8</Literal>
  </AnnotationAssertion>
</Ontology>
"""
GRAPH = Graph().parse(data=TURTLE)
SYNTAXES = {
    "turtle": TURTLE,
    "owl/xml": OWL_XML,
    "rdf/xml": GRAPH.serialize(format="pretty-xml"),
    "n-triples": GRAPH.serialize(format="nt"),
    "json-ld": GRAPH.serialize(format="json-ld"),
}
EXPECTED = {
    (("事故", "accident"), "class", None, 0.6),
    (("Battery Fault",), "class", "事故", 0.8),
    (("热失控",), "individual", "Battery Fault", 0.8),
    (("导致",), "property", None, 0.3),
}


def outline(text):
    return {(term.labels, term.kind, term.parent, term.weight) for term in read_terms(text, "ev.owl")}


@pytest.mark.parametrize("syntax", ["turtle", "owl/xml", "rdf/xml", "n-triples"])
def test_each_syntax_gives_the_same_terms_and_takes_more(syntax):
    assert outline(SYNTAXES[syntax]) == EXPECTED
    extended = with_terms(
        SYNTAXES[syntax], "ev.owl", [Term("苯并[a]芘 & <b>", ("苯并[a]芘 & <b>",), 0.5, parent="事故")]
    )
    assert outline(extended) == EXPECTED | {(("苯并[a]芘 & <b>",), "individual", "事故", 0.5)}


def test_an_owl_file_alone_is_a_topic_in_any_encoding(write):
    write("ev.owl", OWL_XML.replace('"1.0"', '"1.0" encoding="GBK"'), "gbk")
    topic = load_topic("ev")
    judgment = topic.judge("电池热失控引发事故", "热失控导致车辆起火。")
    assert judgment.relevant and topic.section_of(judgment.terms) == "Battery Fault"
    assert topic.queries()[0] in ("热失控", "Battery Fault") and topic.has_keyword("又是热失控")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        ("Prefix(:=<http://example.org/ev#>)\nOntology(<http://example.org/ev>)", "functional"),
        (SYNTAXES["json-ld"], "File > Save as"),
        (OWL_XML[:700], "not valid OWL .*line"),
        (TURTLE + ":a :b", "not valid OWL"),
        ('<html lang="en"><body>Not found</body></html>', "not valid OWL"),
        (TURTLE + ":热失控 :weight 80 .", "热失控: weight: 80 is not a weight"),
        (PREFIXES + "".join(f":c{n + 1} rdfs:subClassOf :c{n} .\n" for n in range(150)), "over 100 classes deep"),
        (PREFIXES + ":a :b " + "[ :c " * 3000 + "1" + "]" * 3000 + ".", "nested too deeply"),
    ],
    ids=range(9),
)
def test_a_broken_ontology_is_refused_with_its_cause(text, message, capfd):
    with pytest.raises(TopicError, match=f"^ev.owl: .*{message}"):
        read_terms(text, "ev.owl")
    assert capfd.readouterr().err == ""


def test_reading_follows_no_import_and_runs_no_module(tmp_path, monkeypatch):
    (other := tmp_path / "other.owl").write_text(SYNTAXES["rdf/xml"].replace("热失控", "别处"), encoding="utf-8")
    (tmp_path / "planted.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path)
    module = "http://www.lesfleursdunormal.fr/static/_downloads/owlready_ontology.owl#python_module"
    assert (
        outline(f'{TURTLE}<http://example.org/ev> owl:imports <{other.as_uri()}> ; <{module}> "planted" .') == EXPECTED
    )
    assert "planted" not in sys.modules


def test_a_ring_of_classes_and_an_anonymous_parent_are_harmless():
    ring = ":A a owl:Class ; rdfs:subClassOf :B, [ a owl:Restriction ] . :B a owl:Class ; rdfs:subClassOf :A ."
    assert {term.name for term in read_terms(PREFIXES + ring, "ev.owl")} == {"A", "B"}


def test_a_changed_file_or_damaged_cache_is_compiled_again(write, home):
    write("ev.owl", TURTLE)
    assert "热失控" in load_topic("ev").ontology.terms
    (cached,) = (home / "cache").iterdir()
    cached.write_bytes(cached.read_bytes()[:20])
    write("ev.owl", TURTLE.replace("热失控", "短路"))
    assert "短路" in load_topic("ev").ontology.terms


@given(st.sets(st.text("甲醛a _%#/&<\"'[", min_size=1, max_size=4).map(str.strip).filter(bool), max_size=4))
def test_any_term_survives_being_written(names):
    written = with_terms(empty_owl("ev"), "ev.owl", [Term(name, (name,), 0.5) for name in names])
    assert {term.labels for term in read_terms(written, "ev.owl")} == {(name,) for name in names}


def test_turtle_with_a_variable_is_refused():
    with pytest.raises(TopicError, match="not valid OWL"):
        read_terms("<urn:a> <urn:b> ?c .", "ev.ttl")


def test_a_subclass_that_shares_its_parents_label_and_a_weight_as_a_double():
    turtle = """@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
    <urn:a> rdfs:subClassOf <urn:b>; rdfs:label "电池"; <urn:weight> 5e-1 .
    <urn:b> a rdfs:Class; rdfs:label "电池"; <urn:weight> "0,5" ."""
    assert [(term.name, term.parent, term.weight) for term in read_terms(turtle, "ev.ttl")] == [("电池", None, 0.5)]


def test_far_too_many_terms_are_refused_before_parsing():
    with pytest.raises(TopicError, match="far too many things"):
        read_terms("<urn:a> a <urn:b> .\n" * 150_001, "ev.ttl")
