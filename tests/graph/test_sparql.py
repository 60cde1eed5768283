"""SPARQL answers from the library, and reaches nothing else."""

import json
import socketserver
import threading

import pytest
from pyoxigraph import Store
from rdflib import DCTERMS, Graph, Literal

from kb.errors import UsageError
from kb.graph.sparql import check_without_service

YEARS = """SELECT * { ?paper a bibo:AcademicArticle ; dcterms:title ?title
    OPTIONAL { ?paper dcterms:issued ?year } } ORDER BY ?paper"""
OUTSIDE = [
    "SELECT * { SERVICE <URL> { ?s ?p ?o } }",
    "SELECT * { service silent <URL> { ?s ?p ?o } }",
    "SELECT * { \\u0053ERVICE <URL> { ?s ?p ?o } }",
    "SELECT * { BIND(<URL> AS ?u) SERVICE ?u { ?s ?p ?o } }",
    "SELECT * { { SELECT ?s { OPTIONAL { SERVICE <URL> { ?s ?p ?o } } } } }",
    "ASK { FILTER NOT EXISTS { SERVICE <URL> { ?s ?p ?o } } }",
    "SELECT (IF(EXISTS { SERVICE <URL> { ?s ?p ?o } }, 1, 0) AS ?x) {}",
    "SELECT * {} ORDER BY (EXISTS { SERVICE <URL> { ?s ?p ?o } })",
    "SELECT (COUNT(*) AS ?n) {} HAVING (EXISTS { SERVICE <URL> { ?s ?p ?o } })",
    "CONSTRUCT { ?s ?p ?o } { {} UNION { SERVICE <URL> { ?s ?p ?o } } }",
    "DESCRIBE ?s { SERVICE <URL> { ?s ?p ?o } }",
    "SELECT * FROM <URL> { ?s ?p ?o }",
    "SELECT * FROM NAMED <URL> { GRAPH ?g { ?s ?p ?o } }",
    "CONSTRUCT FROM <URL> WHERE { ?s ?p ?o }",
    "LOAD <URL>",
    "INSERT { ?s ?p ?o } WHERE { SERVICE <URL> { ?s ?p ?o } }",
]


@pytest.fixture
def papers(desk):
    desk.paper("A-1", "title: =SERVICE\nyear: 1999")
    desk.paper("b", "title: Second")
    return desk


@pytest.fixture
def server(monkeypatch):
    """A loopback server that counts its connections."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    class Count(socketserver.BaseRequestHandler):
        def handle(self):
            self.server.connections += 1
            self.request.recv(65536)

    with socketserver.TCPServer(("127.0.0.1", 0), Count) as running:
        running.connections, running.url = 0, f"http://127.0.0.1:{running.server_address[1]}/"
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield running
        running.shutdown()


def test_select_in_four_formats(papers):
    rows = papers.json("sparql", YEARS)
    assert [list(row) for row in rows] == [["paper", "title", "year"]] * 2
    assert [(row["title"], row["year"]) for row in rows] == [("=SERVICE", 1999), ("Second", None)]
    assert papers("sparql", YEARS, "--format", "ids").stdout == "A-1\nb\n"
    assert ",'=SERVICE,1999\n" in papers("sparql", YEARS, "--format", "csv").stdout
    table = papers("sparql", "-", keys=YEARS).stdout.splitlines()
    assert table[1].split() == ["item:a-1", "=SERVICE", "1999"]


def test_ask_construct_and_describe(papers):
    assert papers("sparql", 'ASK { ?s dcterms:title "=SERVICE" } # SERVICE').stdout == "true\n"
    assert papers.json("sparql", "ASK { ?s a bibo:Book }") is False
    construct = "CONSTRUCT WHERE { item:b dcterms:title ?t }"
    for query in (construct, "DESCRIBE item:b", 'DESCRIBE * { ?s dcterms:title "Second" }'):
        graph = Graph().parse(data=papers("sparql", query).stdout, format="turtle")
        assert list(graph.objects(None, DCTERMS.title)) == [Literal("Second")]
    assert '"dcterms:title": "Second"' in json.dumps(papers.json("sparql", construct))


def test_own_prefixes_leave_the_bound_ones_alone(papers):
    query = (
        f"PREFIX d: <{DCTERMS}> ASK {{ ?s d:title ?t FILTER EXISTS {{ ?s dcterms:issued ?y }} }}"
    )
    assert papers("sparql", query).stdout == "true\n"


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT * {\n  ?s ?p ?o }\nLIMT 3", "Line 3, column 1"),
        ("SELECT * {\n  ?s dcterm:title ?o }", "Line 2, column 6"),
        ('SELECT * { ?s ?p ?o FILTER regex(?o, "(") }', "cannot be answered"),
        ("ASK " + "{" * 500 + "}" * 500, "deeply nested"),
        ("ASK {}" + " " * 100_000, "at most 100,000"),
        ("SELECT ?s (COUNT(*) AS ?n) { ?s ?p ?o }", "cannot be answered"),
        ("DELETE WHERE { ?s ?p ?o }", "Updates are refused"),
        ("", "Line 1, column 1"),
    ],
    ids=["syntax", "prefix", "regex", "depth", "length", "grouping", "update", "empty"],
)
def test_errors(papers, query, message):
    assert message in papers("sparql", query, status=2).stderr


def test_nothing_connects(server, papers):
    for query in OUTSIDE:
        with pytest.raises(UsageError, match="refused"):
            papers.base.sparql(query.replace("URL", server.url))
    papers("sparql", OUTSIDE[0].replace("URL", server.url), status=2)
    papers("sparql", f"DESCRIBE <{server.url}>")
    assert server.connections == 0
    # The server would have noticed: Oxigraph by itself does connect.
    with pytest.raises(OSError):
        list(Store().query(OUTSIDE[0].replace("URL", server.url)))
    assert server.connections == 1


def test_the_engine_itself_is_asked_whether_it_sees_a_service(server):
    for query in OUTSIDE[:11]:
        with pytest.raises(SyntaxError):
            check_without_service(query.replace("URL", server.url), {})
    check_without_service('PREFIX service: <x:> ASK { ?service service:a "Service" } # SERVICE', {})
    assert server.connections == 0


def test_the_kept_triples_follow_every_edit(papers):
    def labels():
        query = "SELECT ?t { { ?s dcterms:title ?t } UNION { ?s skos:altLabel ?t } } ORDER BY ?t"
        return [str(row.t) for row in papers.base.sparql(query)]

    assert labels() == labels() == ["=SERVICE", "Second"]
    papers.paper("b", "title: Other")
    assert labels() == ["=SERVICE", "Other"]
    for alias in ("x", "y"):
        papers.write("concepts/c.md", f"---\naliases: [{alias}]\n---\n")
        assert labels() == ["=SERVICE", "Other", alias]
    (folder,) = (papers.base.library.cache / "triples").iterdir()
    (folder / "CURRENT").write_text("damaged")
    assert labels() == ["=SERVICE", "Other", "y"]
