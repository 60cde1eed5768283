"""Triples as Turtle or JSON-LD, and as the rdflib objects that Python's users expect."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import pyoxigraph as ox
import rdflib

from kb.graph.rdf import VOCABULARIES, Triple


def rdflib_term(term: Any) -> Any:
    if isinstance(term, ox.Literal):
        is_text = term.language or term.datatype.value == VOCABULARIES["xsd"] + "string"
        return rdflib.Literal(term.value, term.language, None if is_text else term.datatype.value)
    if isinstance(term, ox.Triple):  # of RDF 1.2, which rdflib does not have
        return rdflib.Literal(str(term))
    return (rdflib.BNode if isinstance(term, ox.BlankNode) else rdflib.URIRef)(term.value)


def rdflib_graph(triples: Iterable[Any], prefixes: Mapping[str, str]) -> rdflib.Graph:
    graph = rdflib.Graph(store="SimpleMemory", bind_namespaces="none")
    for prefix, space in prefixes.items():
        graph.bind(prefix, space)
    for subject, predicate, value in triples:
        graph.add((rdflib_term(subject), rdflib_term(predicate), rdflib_term(value)))
    return graph


def to_turtle(triples: Iterable[Triple], prefixes: dict[str, str]) -> str:
    statements = (ox.Triple(*triple) for triple in triples)
    return (ox.serialize(statements, None, ox.RdfFormat.TURTLE, prefixes=prefixes) or b"").decode()


def graph_to_turtle(graph: rdflib.Graph) -> str:
    """rdflib's own Turtle breaks on text that ends in a backslash and a quote."""
    lines = sorted(graph.serialize(format="nt").split("\n"))
    quads: Iterable[Any] = ox.parse("\n".join(lines), ox.RdfFormat.N_TRIPLES)
    prefixes = {prefix: str(space) for prefix, space in graph.namespaces()}
    return to_turtle((quad.triple for quad in quads), prefixes)


def to_json_ld(graph: rdflib.Graph) -> str:
    """With its context inline, so that reading it fetches nothing."""
    document = json.loads(graph.serialize(format="json-ld", context=VOCABULARIES))
    return json.dumps(_in_order(document), ensure_ascii=False, indent=1) + "\n"


def _in_order(value: Any) -> Any:
    """rdflib's order changes from run to run. Only in a @list does order mean anything."""
    if isinstance(value, dict):
        return {k: v if k == "@list" else _in_order(v) for k, v in sorted(value.items())}
    return sorted(map(_in_order, value), key=json.dumps) if isinstance(value, list) else value
