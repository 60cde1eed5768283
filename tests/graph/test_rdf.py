"""RDF says what the files say, in standard terms, under IRIs that last."""

import json
import re
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import DCTERMS, RDF, SDO, Graph, Literal, URIRef

from kb.api import rdf_text

# rdflib's JSON-LD reader uses a class that rdflib has deprecated.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")

# RFC 3986: a path and a fragment of unreserved characters, sub-delimiters and escapes.
PART = r"(?:[A-Za-z0-9._~!$&'()*+,;=:@/-]|%[0-9A-F]{2})*"
ABSOLUTE = re.compile(rf"[a-z]+:{PART}(?:#{PART})?")
ODD = [
    "a b",
    "é/ü",
    "100%",
    "a#b?c",
    "<x>",
    "-x",
    ".x",
    "x.",
    "x~y",
    '\\"',
    "中文",
    "a\x1bb",
    "{|}^`",
]


def exported(desk, *expression):
    return Graph().parse(data=desk("export", "turtle", *expression).stdout, format="turtle")


def card_iri(desk):
    return exported(desk).value(predicate=DCTERMS.identifier, object=Literal("427"))


def test_vocabularies(desk):
    desk.paper(
        "p", "title: P\nauthors: [Z Last, A First]\nyear: 1999\ndoi: 10.1000/AB\ntags: [a/b]"
    )
    desk.paper("b", "type: book", "See [[p]].")
    desk.card("0")
    code = "from kb.methods.survival import brier_score"
    body = f"## Question\nWhy?\n## Answer\nKaplan-Meier\n## Code\n```python\n{code}\n```\n"
    desk.card("1", "from: [p]\nrequires: [0]", body)
    ask = f"""ASK {{
        item:p a bibo:AcademicArticle ; dcterms:title "P" ; dcterms:issued 1999 ;
          bibo:doi "10.1000/AB" ; schema:sameAs <https://doi.org/10.1000/ab> ;
          dcterms:creator [ foaf:name "A First" ] ; bibo:authorList/rdf:_1/foaf:name "Z Last" ;
          dcterms:subject [ a skos:Concept ; skos:prefLabel "a/b" ; skos:broader tag:a ] .
        item:b a bibo:Book ; cito:linksTo item:p .
        item:1 a schema:Question ; schema:text "Why?" ; dcterms:requires item:0 ;
          cito:citesAsSourceDocument item:p ; cito:discusses method:kaplan_meier ;
          cito:usesMethodIn method:brier_score ;
          schema:acceptedAnswer [ a schema:Answer ; schema:text "Kaplan-Meier" ] ;
          schema:hasPart [ a schema:SoftwareSourceCode ; schema:text "{code}\\n" ] }}"""
    assert desk("sparql", ask).stdout == "true\n"


def test_odd_names_give_valid_iris_and_the_same_triples_in_both_syntaxes(desk):
    for number, name in enumerate(ODD):
        text, doi = json.dumps(name), json.dumps(f"10.1000/<{name}>x")
        header = f"title: {text}\ntags: [{text}]\nauthors: [{text}]\ndoi: {doi}\narxiv: {text}"
        desk.paper(f"p{number}", header)
        desk.card(f"c{number}", f"id: {text}")
    turtle = exported(desk)
    assert len(set(turtle.subjects(RDF.type, SDO.Question))) == len(desk.ids("type:card")) > 3
    for term in turtle.all_nodes():
        assert isinstance(term, Literal) or ABSOLUTE.fullmatch(term)
    document = desk("export", "json-ld").stdout
    assert isinstance(json.loads(document)["@context"], dict)
    built = desk.base.rdf()
    assert set(Graph().parse(data=document, format="json-ld")) == set(turtle) == set(built)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("\"\\\n\r\t'a\x00é"))
def test_turtle_keeps_any_text(text):
    graph = Graph().add((URIRef("urn:x:y"), DCTERMS.title, Literal(text)))
    assert set(Graph().parse(data=rdf_text(graph), format="turtle")) == set(graph)


@pytest.mark.parametrize("has_id", [True, False])
def test_iris_last_and_differ_between_libraries(new_desk, has_id):
    ours, theirs = new_desk("ours"), new_desk("theirs")
    for desk in (ours, theirs):
        desk.card("427", "title: Before")
        if not has_id:
            desk.write("kb.yaml", "format: 1\n")
    before, settings_file = card_iri(ours), (ours.root / "kb.yaml").read_bytes()
    ours.card("427", "title: After")
    shutil.rmtree(ours.base.library.cache)
    assert before == card_iri(ours) != card_iri(theirs)
    assert (ours.root / "kb.yaml").read_bytes() == settings_file


def test_a_clone_has_the_same_iris(new_desk):
    ours, clone = new_desk("ours"), new_desk("clone")
    ours.card("427")
    shutil.copytree(ours.root, clone.root, dirs_exist_ok=True)
    assert card_iri(ours) == card_iri(clone) is not None
