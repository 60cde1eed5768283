"""The embedded graph is the reference for every answer."""

import json
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kb.api import clock
from kb.graph.neo4j.search import search
from kb.graph.neo4j.sync import sync

pytestmark = pytest.mark.slow

IDS = ["1", "2", "10", "A.b", "é", "p1", "p2", "p+"]
TAGS = ["a", "a/b", "a/b/c", "ab", "Time Series", "c++", "read", "[x]?", "\\E", "日本😀"]
AUTHORS = ["Lee, C.", "C. Lee", "Ann Leeds", "É. Graf", "O'Neil"]
TITLES = [
    *("plain words", "Brier score", "Kaplan-Meier and IBS", "C++ words words", "see [[p1]]"),
    "Assessment and comparison of prognostic classification schemes for survival data",
]
SNIPPET = "## Code\n```python\nfrom kb.methods.survival import kaplan_meier\n```\n"
VALUES = {
    "tag:": [*TAGS, "a*", "*b", "*", "a/*/c", "time-series", "survival_analysis", "?"],
    "author:": ["lee", "lee*", "c lee", "graf", "*", "o'neil", "*e*e*", "."],
    "id:": [*IDS, "1*", "*", "a.B", "p.", "brier*"],
    "near:": [*IDS, "ghost", "p*", "*", "brier*", "kaplan*"],
    "from:": [*IDS, "ghost", "p*", "key1"],
    "status:": ["done", "struck-out", "*", "É*"],
    "read:": ["2026", ">2025-06", "*"],
    "method:": ["brier*", "km", "*", "none"],
    "type:": ["card", "paper", "book", "source", "method", "*", "p*"],
    "is:": ["due", "new", "idea", "suspended", "runnable"],
    "": ["words", "plain words", "C++", "wor*", "brier"],
}


def some(values):
    return st.lists(st.sampled_from(values), max_size=3, unique=True)


shared = {"title": st.sampled_from(TITLES), "tags": some(TAGS), "links": some([*IDS, "ghost"])}
shared["status"] = st.sampled_from(["", "done", "Struck out", "été"])
papers = st.fixed_dictionaries(
    shared
    | {"type": st.sampled_from(["paper", "book"]), "authors": some(AUTHORS)}
    | {"year": st.sampled_from(["", "1999", "2020"])}
    | {
        "read": st.sampled_from(["", "2025", "2026-03-01"]),
        "citekey": st.sampled_from(["", "key1"]),
    }
)
cards = st.fixed_dictionaries(
    shared
    | {"from": some([*IDS, "ghost"]), "requires": some([*IDS, "ghost"])}
    | {"idea": st.booleans(), "runs": st.booleans(), "graded": st.booleans()}
)
terms = st.one_of(
    *(st.sampled_from([f'{field}"{value}"' for value in VALUES[field]]) for field in VALUES),
    st.sampled_from(["year:1999", "year:>2000", "year:<2020", "year:..9999"]),
)
expressions = st.recursive(
    terms,
    lambda inner: st.builds(
        str.format, st.sampled_from(["({} {})", "({} or {})", "({} -{})", "(not {})"]), inner, inner
    ),
    max_leaves=4,
)


def fill(desk, library):
    for folder in ("cards", "papers", "reviews"):
        shutil.rmtree(desk.root / folder, ignore_errors=True)
    for name, item in library.items():
        header = "\n".join(f"{k}: {json.dumps(v, ensure_ascii=False)}" for k, v in item.items())
        if "type" in item:
            desk.paper(name, header)
        else:
            desk.card(name, header, "## Question\nq\n## Answer\na\n" + SNIPPET * item["runs"])
            if item["graded"] and not item["idea"]:
                desk.base.grade(name, "again", clock().replace(year=2020, day=1))


def assert_same(desk, expression):
    expected = desk.base.query(expression)
    assert search(desk.base.index, (expression,), clock()) == expected, expression
    return expected


@settings(
    derandomize=True,
    database=None,
    max_examples=25,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(
    st.dictionaries(st.sampled_from(IDS), papers | cards, min_size=4),
    st.lists(expressions, min_size=8, max_size=8, unique=True),
)
def test_any_query_on_any_library(ask, desk, library, queries):
    """Each library is synced over the one before."""
    fill(desk, library)
    sync(desk.base.index)
    for expression in queries:
        assert_same(desk, expression)


def test_each_term_alone_beside_another_library(ask, desk, new_desk):
    other = new_desk("other")
    other.card("ghost", "title: Brier score\ntags: [a]\nlinks: [1]")
    other.card("1", "tags: [ab]")
    sync(other.base.index)
    desk("init", "--starter")
    desk.paper("p1", f"tags: {json.dumps(TAGS, ensure_ascii=False)}\nauthors: {AUTHORS}")
    desk.paper("p2", "status: done\nread: 2026-03-01")
    desk.card("1", "title: plain words\nfrom: [p1, ghost]\nrequires: [2]")
    desk.card("2", "title: Kaplan-Meier\nfrom: [1]\nlinks: [ghost]")
    sync(desk.base.index)
    for field, values in VALUES.items():
        answers = [assert_same(desk, f'{field}"{value}"') for value in values]
        assert any(answers), field
    for expression in ("", "type:method near:2", "type:method method:km", "type:method tag:s*"):
        assert assert_same(desk, expression)


def test_a_query_of_many_terms(ask, shelf):
    sync(shelf.base.index)
    terms = (f"tag:t{n} or near:n{n}" for n in range(15))
    assert len(assert_same(shelf, " or ".join([*terms, "tag:a"]))) == 2


def test_the_command_prints_the_same(ask, shelf):
    shelf("neo4j", "sync")
    shelf.base.grade("1", "good")  # history is not in the copy, which therefore stays fresh
    for form in ("table", "json", "csv", "ids"):
        arguments = "query", "tag:a", "-tag:xx", "--format", form
        ours, theirs = shelf(*arguments), shelf(*arguments, "--backend", "neo4j")
        assert "graf" in ours.stdout
        assert (theirs.stdout, theirs.stderr) == (ours.stdout, ours.stderr)


def test_a_stale_copy_is_refused(ask, shelf):
    assert "no copy" in shelf("query", "--backend", "neo4j", status=1).stderr
    shelf("neo4j", "sync")
    shelf.card("2", "title: Two\ntags: [x]")
    done = shelf("query", "tag:x", "--backend", "neo4j", status=1)
    assert (done.stdout, "out of date" in done.stderr) == ("", True)
