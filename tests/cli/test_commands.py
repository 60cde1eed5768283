import csv
import io
import os
import re
import subprocess
import sys

import pytest

import kb

SNIPPET = "## Question\nq\n## Code\n```python\n{}\n```\n"


def test_the_starter_has_no_broken_file_or_link(desk):
    desk("init", "--starter")
    assert desk.base.check() == []


@pytest.mark.slow
def test_with_all_extras_every_snippet_of_the_starter_passes(desk):
    desk("init", "--starter")
    assert re.fullmatch(
        r"\d+ items, (\d+) of \1 snippets passed, 0 problems.\n", desk("check").stdout
    )


def test_a_snippet_that_lacks_an_extra_neither_passes_nor_fails(desk):
    desk.card("a", body=SNIPPET.format("import sys; sys.modules['torch'] = None\nimport torch"))
    assert 'pip install ".[deep]"' in desk("run", "card", "a", status=1).stderr
    assert "0 of 1 snippet passed, 1 not run, 0 problems" in desk("check").stdout


def test_the_four_formats_list_the_same_items(desk):
    desk.paper("p", "title: '=1+1'\nauthors: [A, B]\ntags: [x]")
    desk.card("010", 'title: "a\\e[2J, b"\ntags: [x]')
    paper, card = desk.json("query", "tag:x", "-tag:y")
    assert (paper["title"], paper["authors"]) == ("=1+1", ["A", "B"])
    assert [card[name] for name in ("id", "idea", "reviews", "due")] == ["010", False, 0, None]
    rows = list(csv.DictReader(io.StringIO(desk("query", "--format", "csv").stdout)))
    assert [row["title"] for row in rows] == ["'=1+1", "a\ufffd[2J, b"]
    assert desk("query", "--format", "ids").stdout == "p\n010\n"
    assert desk("query").stdout.splitlines() == [
        "id   type   title     tags",
        "p    paper  =1+1      x",
        "010  card   a\ufffd[2J, b  x",
    ]


def test_remarks_stay_off_standard_output(desk):
    desk.card("a", "tags: [survival]")
    desk.card("bad", "tags: [")
    done = desk("query", "tag:survivl", "--format", "json")
    assert done.stdout == "[]\n"
    assert "Did you mean survival?" in done.stderr
    assert "cards/bad.md:" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("query (", 2),
        ("grade a fine", 2),
        ("grade a good --at soon", 2),
        ("show b", 1),
        ("undo", 1),
    ],
)
def test_exit_status(desk, arguments, status):
    desk.card("a")
    assert desk(*arguments.split(), status=status).stderr


def test_library_stands_before_or_after_the_command(desk, new_desk):
    other = new_desk("other")
    other.card("a")
    assert desk.json("--library", other.root, "query") == desk.json(
        "query", "--library", other.root
    )
    assert len(desk.json("query", "--library", other.root)) == 1


def test_add_edit_and_show(desk):
    desk.paper("graf", "tags: [metrics]")
    added = desk(
        "add", "card", "Odds", "--answer", "[red]p[/blue]", "--from", "graf", "--tag", "a,b"
    )
    assert added.stdout == "odds\n"
    desk("edit", "odds", EDITOR="echo zebra >>")
    desk("grade", "odds", "good", "--at", "2026-03-01T12:00")
    shown = desk("show", "odds").stdout
    for part in ("a, b, metrics (inherited)", "[red]p[/blue]", "zebra", "2026-03-01 12:00  good"):
        assert part in shown
    assert "source of  odds" in desk("show", "graf").stdout


def test_a_failure_points_at_the_line_in_the_card(desk):
    desk.card("a", "title: t", SNIPPET.format("print(6 * 7)\nassert 1 == 2"))
    done = desk("run", "card", "a", status=1)
    assert "42" in done.stdout
    assert "cards/a.md:9" in done.stderr
    assert "cards/a.md:9" in desk("check", status=1).stdout
    assert "1 snippet not run" in desk("check", "--no-run").stdout


def test_a_card_with_no_snippet_borrows_its_method(desk):
    desk.card("one", "title: Kaplan-Meier")
    desk.card("two", "title: Kaplan-Meier and MTLR")
    desk.card("none")
    done = desk("run", "card", "one")
    assert "worked example" in done.stderr
    assert done.stdout == desk("run", "method", "KM").stdout
    assert desk("run", "card", "two").stdout.count("kb run method") == 2
    assert "## Code" in desk("run", "card", "none", status=1).stderr


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("show o", "odds"), ("query tag:su", "tag:survival_analysis"), ("run card o", "odds")],
)
def test_completion(desk, typed, offered):
    desk.card("odds", "tags: [survival_analysis]")
    words = {"COMP_WORDS": f"kb {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert desk(_KB_COMPLETE="complete_bash", **words).stdout.split() == [offered]


def test_version(desk):
    assert desk("--version").stdout == f"kb {kb.__version__}\n"


@pytest.mark.parametrize(
    "command",
    ["query", "show a", "grade a good", "--version", "check", "stats", "suspend a", "export json"],
)
def test_a_closed_pipe_is_quiet(desk, command, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)  # it would hide a failure at exit
    desk.card("a")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        ["kb", *command.split()], cwd=desk.root, stdout=writer, stderr=subprocess.PIPE, check=False
    )
    os.close(writer)
    assert done.stderr == b""


def test_a_query_imports_nothing_heavy(desk):
    desk.card("a")
    for _ in range(3):  # until the new file has settled in the index
        loaded = subprocess.run(
            [sys.executable, "-X", "importtime", "-m", "kb_cli", "query"],
            cwd=desk.root,
            capture_output=True,
            text=True,
            check=True,
        ).stderr.split()
    assert "sqlite3" in loaded
    assert not {"yaml", "numpy", "rich.console", "networkx", "markdown_it"} & set(loaded)


def test_show_gives_the_whole_citation(desk):
    desk.paper("p", "authors: [Roe]\net_al: true\ncontainer: Biometrika\npages: 1-9\ncitekey: r99")
    facts = dict(line.split(maxsplit=1) for line in desk("show", "p").stdout.splitlines()[1:])
    wanted = {"authors": "Roe et al.", "container": "Biometrika", "pages": "1-9", "citekey": "r99"}
    assert wanted.items() <= facts.items()


def test_a_lapse_leads_to_prose_and_not_to_an_address_with_the_same_words(desk):
    notes = "- See https://example.org/why-zebras-have-stripes\n- Stripes deter flies.\n"
    desk.paper("p", body=notes)
    desk.card("a", "title: Why zebras have stripes\nfrom: [p]")
    assert "Stripes deter flies." in desk("grade", "a", "again").stdout
