import csv
import io
import json

import pytest

from kb.errors import KbError
from kb.graph.neo4j import reading
from kb.graph.neo4j.reading import run_cypher
from kb.graph.neo4j.sync import sync

pytestmark = pytest.mark.slow

STATE = [
    "MATCH (n) RETURN labels(n), properties(n) ORDER BY n.key",
    "SHOW INDEXES YIELD name",
    "SHOW USERS YIELD user",
    "CALL db.propertyKeys()",
]


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:Scribble)",
        "MATCH (n) SET n.title = 'x' RETURN n",
        "MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS",
        "CALL db.createProperty('scribble')",
        "CALL db.clearQueryCaches()",
        "CALL db.stats.stop('QUERIES')",
        "RETURN CASE WHEN rand() < 2 THEN COLLECT"
        " { CALL db.stats.stop('QUERIES') YIELD section RETURN section } END",
        "CREATE INDEX scribble FOR (n:Scribble) ON n.x",
        "DROP CONSTRAINT kb_key",
        "CREATE USER scribble SET PASSWORD 'long enough'",
        "TERMINATE TRANSACTIONS 'neo4j-transaction-0'",
    ],
)
def test_only_reading_is_allowed(ask, shelf, query):
    sync(shelf.base.index)
    before = list(map(ask, STATE))
    with pytest.raises(KbError, match="only those that read"):
        run_cypher(shelf.base.library, query)
    assert list(map(ask, STATE)) == before


def test_the_server_refuses_a_write_by_itself(ask, desk, monkeypatch):
    monkeypatch.setattr(reading, "_check_reads", lambda *_: None)
    with pytest.raises(KbError, match="read access mode"):
        run_cypher(desk.base.library, "CREATE (:Scribble)")
    assert ask("MATCH (n) RETURN n") == []


def test_reading_procedures_and_words_in_text_are_allowed(ask, desk):
    query = "CALL db.ping() YIELD success RETURN success, 'CREATE db.createLabel(' AS text"
    assert desk.json("cypher", query) == [{"success": True, "text": "CREATE db.createLabel("}]


def test_graph_and_time_values_in_each_format(ask, desk):
    ask("CREATE (:A {on: date('2020-01-02')})-[:R {w: 1}]->(:B)")
    query = """MATCH p = (b:B)<-[r]-(a) RETURN a, r, p, duration('P1DT2H') AS span,
        datetime('2020-01-02T03:04Z') AS at, point({x: 1, y: 2}) AS xy, 0.0 / 0.0 AS nan,
        null AS nothing, '=1' + '\\u001b' AS text"""
    a, b = (
        {"labels": ["A"], "properties": {"on": "2020-01-02"}},
        {"labels": ["B"], "properties": {}},
    )
    r = {"type": "R", "properties": {"w": 1}}
    assert desk.json("cypher", query) == [
        {"a": a, "r": r, "p": {"nodes": [b, a], "relationships": [r | {"forward": False}]}}
        | {"span": "P1DT2H", "at": "2020-01-02T03:04:00.000000000+00:00", "nan": "nan"}
        | {"xy": {"srid": 7203, "coordinates": [1, 2]}, "nothing": None, "text": "=1\x1b"}
    ]
    (row,) = csv.DictReader(io.StringIO(desk("cypher", query, "--format", "csv").stdout))
    assert (json.loads(row["a"]), row["span"], row["text"]) == (a, "P1DT2H", "'=1\ufffd")
    assert json.loads(desk("cypher", query, "--format", "ids").stdout) == a
    table = desk("cypher", query).stdout
    assert ("P1DT2H" in table, "2020-01-02" in table, "\x1b" in table) == (True, True, False)


@pytest.mark.parametrize("form", ["table", "json", "csv", "ids"])
def test_no_rows_no_columns_and_no_notifications(ask, desk, form):
    for query in ("MATCH (n:Unknown), (m) RETURN id(n)", "CALL db.awaitIndexes()"):
        done = desk("cypher", query, "--format", form)
        assert done.stderr == ("No rows, or only empty ones.\n" if form == "table" else "")


def test_a_syntax_error_is_one_line_with_its_place(ask, desk):
    said = desk("cypher", "MATCH (n) RETURN m", status=1).stderr
    assert said.endswith("`m` not defined (line 1, column 18)\n")


def test_the_time_limit(ask, desk):
    slow = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN sum(a % b)"
    assert "over 0.5 s" in desk("cypher", slow, "--timeout", "0.5", status=1).stderr
