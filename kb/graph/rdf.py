"""The graph in RDF, in standard vocabularies alone."""

import io
import json
import platform
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote
from uuid import NAMESPACE_URL, uuid5

from rdflib import DCTERMS, FOAF, OWL, RDF, RDFS, SDO, SKOS, XSD, Graph, Literal, Namespace, URIRef
from rdflib.plugins.serializers.turtle import TurtleSerializer

from kb.graph.elements import Elements, Node
from kb.graph.export import shared_fields
from kb.index import Index
from kb.methods.catalog import methods
from kb.model import HUBS, author_name
from kb.model.identifiers import find_doi

BIBO = Namespace("http://purl.org/ontology/bibo/")
CITO = Namespace("http://purl.org/spar/cito/")
VOCABULARIES = {
    **{"bibo": BIBO, "cito": CITO, "dcterms": DCTERMS, "foaf": FOAF, "owl": OWL},
    **{"rdf": RDF, "rdfs": RDFS, "schema": SDO, "skos": SKOS, "xsd": XSD},
}
SPACES = {"source": "item", "card": "item", **{kind.rstrip(":"): kind.rstrip(":") for kind in HUBS}}
SOURCE_CLASSES = {
    "paper": BIBO.AcademicArticle,
    "book": BIBO.Book,
    "post": BIBO.Webpage,
    "course": SDO.Course,
}
PREDICATES = {
    "TAGGED": DCTERMS.subject,
    "WRITTEN_BY": DCTERMS.creator,
    "FROM": CITO.citesAsSourceDocument,
    "REQUIRES": DCTERMS.requires,
    "LINKS_TO": CITO.linksTo,
    "CITES": CITO.cites,
    "MENTIONS": CITO.discusses,
    "RUNS": CITO.usesMethodIn,
    "DESCRIBED_IN": CITO.isDescribedBy,
    "BROADER": SKOS.broader,
    "SIMILAR_TO": DCTERMS.relation,
}

Triple = tuple[URIRef, URIRef, URIRef | Literal]


def to_rdf(index: Index, graph: Elements) -> Graph:
    """The triples, with the vocabularies and the SPACES bound."""
    base = _base(index)
    iris = {key: _iri(base, node) for key, node in graph.nodes.items()}
    triples = Graph(store="SimpleMemory", bind_namespaces="none")
    for prefix, space in (VOCABULARIES | {n: f"{base}{n}/" for n in SPACES.values()}).items():
        triples.bind(prefix, str(space))
    for key, node in graph.nodes.items():
        for triple in _describe(iris[key], node, shared_fields(index.library, node), iris):
            if triple[2] != Literal(""):
                triples.add(triple)
    for start, relation, end in graph.edges:
        triples.add((iris[start], PREDICATES[relation], iris[end]))
    return triples


class _Turtle(TurtleSerializer):
    """rdflib's long strings break on text that ends in a backslash and a quote. JSON's are safe."""

    def label(self, node: Any, position: int) -> str:
        if isinstance(node, Literal) and not node.datatype and not node.language:
            return json.dumps(str(node), ensure_ascii=False)
        return super().label(node, position)

    def get_pname(self, uri: Any, gen_prefix: bool = True) -> str | None:
        """rdflib compares each unbound namespace with all others, and each answer has its own."""
        if not isinstance(uri, URIRef):
            return None
        space = URIRef(uri[: max(uri.rfind("/"), uri.rfind("#")) + 1])
        bound = self.store.store.prefix(space) is not None
        return super().get_pname(uri, gen_prefix) if bound or gen_prefix else None


def to_turtle(triples: Graph) -> str:
    file = io.BytesIO()
    _Turtle(triples).serialize(file)
    return file.getvalue().decode().rstrip() + "\n"


def to_json_ld(triples: Graph) -> str:
    """With its context inline, so that reading it fetches nothing."""
    context = {prefix: str(space) for prefix, space in VOCABULARIES.items()}
    document = json.loads(triples.serialize(format="json-ld", context=context))
    return json.dumps(_in_order(document), ensure_ascii=False, indent=1) + "\n"


def _in_order(value: Any) -> Any:
    """rdflib's order changes from run to run. Only in a @list does order mean anything."""
    if isinstance(value, dict):
        return {k: v if k == "@list" else _in_order(v) for k, v in sorted(value.items())}
    return sorted(map(_in_order, value), key=json.dumps) if isinstance(value, list) else value


def _base(index: Index) -> str:
    """A library without an id goes by where it is, in a form that gives neither name away."""
    name = index.settings.id or f"{platform.node()}:{index.library.root.as_uri()}"
    return f"{uuid5(NAMESPACE_URL, f'kb:{name}').urn}#"


def _iri(base: str, node: Node) -> URIRef:
    space = SPACES[node.kind]
    name = node.key if space == "item" else node.key.removeprefix(f"{space}:")
    name = quote(name.replace(" ", "_") if space == "author" else name, safe="")
    # rdflib would abbreviate these to names that Turtle forbids.
    name = {"-": "%2D", ".": "%2E"}.get(name[:1], name[:1]) + name[1:]
    return URIRef(f"{base}{space}/{name}")


def _describe(
    iri: URIRef, node: Node, fields: dict[str, Any], iris: dict[str, URIRef]
) -> Iterator[Triple]:
    if node.kind in ("tag", "concept"):
        yield iri, RDF.type, SKOS.Concept
        yield iri, SKOS.prefLabel, Literal(node.title)
        yield from ((iri, SKOS.altLabel, Literal(alias)) for alias in node.aliases)
    elif node.kind == "author":
        yield iri, RDF.type, FOAF.Agent
        yield iri, FOAF.name, Literal(node.title)
    else:
        yield iri, DCTERMS.identifier, Literal(fields["id"])
        yield iri, DCTERMS.title, Literal(node.title)
        yield iri, DCTERMS.type, Literal(fields["type"])
    if node.kind == "source":
        yield from _source(iri, fields)
        yield from _author_list(iri, fields["authors"], iris)
    elif node.kind == "card":
        yield from _card(iri, fields)
    elif node.kind == "method":
        yield from _code(iri)
        yield iri, DCTERMS.description, Literal(methods()[fields["id"]].summary)


def _source(iri: URIRef, fields: dict[str, Any]) -> Iterator[Triple]:
    yield iri, RDF.type, SOURCE_CLASSES.get(fields["type"], BIBO.Document)
    if fields["year"]:
        yield iri, DCTERMS.issued, Literal(fields["year"])
    yield iri, BIBO.uri, Literal(fields["url"])
    doi = find_doi(fields["doi"] or fields["url"])
    yield iri, BIBO.doi, Literal(doi or fields["doi"])
    # These are the same in every library, so they are what joins two exports.
    if doi:
        yield iri, SDO.sameAs, URIRef(f"https://doi.org/{quote(doi.lower(), safe='/():;')}")
    if fields["arxiv"]:
        yield iri, SDO.sameAs, URIRef(f"https://arxiv.org/abs/{quote(fields['arxiv'])}")


def _author_list(iri: URIRef, authors: list[str], iris: dict[str, URIRef]) -> Iterator[Triple]:
    """dcterms:creator has no order, and authors care about theirs."""
    sequence = URIRef(f"{iri}/authors")
    if keys := [f"author:{name}" for name in map(author_name, authors) if name]:
        yield iri, BIBO.authorList, sequence
        yield sequence, RDF.type, RDF.Seq
        yield from ((sequence, RDF[f"_{n}"], iris[key]) for n, key in enumerate(keys, 1))


def _card(iri: URIRef, fields: dict[str, Any]) -> Iterator[Triple]:
    yield iri, RDF.type, SDO.Question
    yield iri, SDO.text, Literal(fields["question"])
    if fields["answer"]:
        answer = URIRef(f"{iri}/answer")
        yield iri, SDO.acceptedAnswer, answer
        yield answer, RDF.type, SDO.Answer
        yield answer, SDO.text, Literal(fields["answer"])
    if fields["code"]:
        code = URIRef(f"{iri}/code")
        yield iri, SDO.hasPart, code
        yield from _code(code)
        yield code, SDO.text, Literal(fields["code"])


def _code(iri: URIRef) -> Iterator[Triple]:
    yield iri, RDF.type, SDO.SoftwareSourceCode
    yield iri, SDO.programmingLanguage, Literal("Python")
