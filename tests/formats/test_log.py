import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from kb.errors import FileError
from kb.formats.log.reading import read_log
from kb.model import Item

LOG = """\
## Papers
- [Tides of the inner sea](https://doi.org/10.1234/tide(19)7)
  - Authors: Lee, C. et al.
  - tags: Ocean Physics, tides
  - Venue: a workshop
  - The moon does *most* of it.
    - and the sun the rest

## Cards
- 7: spring tides (done)
"""
TIDES = Item(
    type="paper",
    title="Tides of the inner sea",
    authors=("Lee, C.",),
    et_al=True,
    url="https://doi.org/10.1234/tide(19)7",
    doi="10.1234/tide(19)7",
    tags=("ocean_physics", "tides"),
    body="- Venue: a workshop\n- The moon does *most* of it.\n  - and the sun the rest\n",
)


def items(text):
    return [entry.item for entry in read_log(text)[0]]


def indented(unit):
    return lambda text: re.sub(r"(?m)^(  )+", lambda m: unit * (len(m[0]) // 2), text)


SAVED = {
    "clean": str,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "dots": lambda text: text.replace("- ", "• "),
    "dots with no space": lambda text: text.replace("- ", "◦"),
    "tabs": indented("\t"),
    "eight spaces": indented(" " * 8),
    "no-break spaces": indented("\xa0\xa0"),
    "all indented": lambda text: re.sub(r"(?m)^(?= *-)", "      ", text),
    "numbered": lambda text: re.sub(r"(?m)^- ", "1. ", text),
    "bare headings": lambda text: text.replace("## ", ""),
    "bare headings, no gaps": lambda text: text.replace("## ", "").replace("\n\n", "\n"),
    "bold headings": lambda text: re.sub(r"## (.*)", lambda m: f"**{m[1].upper()}:**", text),
    "underlined headings": lambda text: re.sub(r"## (.*)", r"\1\n-----", text),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "bold keys": lambda text: text.replace("Authors:", "**Authors:**"),
    "slipped field": lambda text: text.replace("  - Authors", "- Authors"),
    "fields with no bullet": lambda text: re.sub("- (Authors|tags)", r"\1", text),
    "dated": lambda text: text.replace("## Papers\n", "## Papers\n## Week 3\n"),
    "title as heading": lambda text: text.replace("- [Tides", "### [Tides"),
    "reference link": lambda text: re.sub(r"(?s)\((http\S+)\)\n(.*)", r"[t]\n\2\n[t]: \1\n", text),
}


@pytest.mark.parametrize("name", SAVED)
def test_ways_to_type_a_log_give_one_result(name):
    entries, problems = read_log(SAVED[name](LOG))
    expected = [TIDES, Item(id="7", title="spring tides", status="done")]
    found = [entry.item for entry in entries]
    assert (found, problems) == (expected, [])


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        ("Waves (pdf: https://arxiv.org/pdf/2101.00001v2.pdf)", {"arxiv": "2101.00001"}),
        ("Waves (arXiv:2101.00001)", {"arxiv": "2101.00001", "url": ""}),
        ("Waves (doi:10.1234/a.b)", {"doi": "10.1234/a.b"}),
        ("**Waves** ([pdf](https://example.org/w))", {"url": "https://example.org/w"}),
        ("Waves - https://example.org/w.", {"url": "https://example.org/w"}),
        ("Waves (1987)", {"year": "1987"}),
        ("Waves (Roe et al., 1987)", {"year": "1987", "authors": ("Roe",)}),
        ("[Waves](w.pdf) by Roe and Doe", {"authors": ("Roe", "Doe"), "url": "w.pdf"}),
        ("Roe, J. (1987). Waves. https://doi.org/10.1234/a", {"doi": "10.1234/a", "year": "1987"}),
        ("Roe & Doe (1987). Waves. Tides 3.", {"authors": ("Roe", "Doe"), "body": "- Tides 3.\n"}),
        ("[x] Waves #sea", {"status": "read", "tags": ("sea",)}),
        ("~~Waves~~", {"status": "struck out"}),
        ("[Waves]() - too long", {"url": "", "body": "- too long\n"}),
        ("Waves\n  - doi: 10.1234/a\n  - Year: 1987", {"doi": "10.1234/a", "year": "1987"}),
        ("Waves\n  - Tags:\n    - sea\n    - wind", {"tags": ("sea", "wind")}),
        ("Waves\n  - cites doi:10.1234/a", {"doi": "", "body": "- cites doi:10.1234/a\n"}),
        (
            "**Waves** - extends https://doi.org/10.1234/a",
            {"doi": "", "body": "- extends https://doi.org/10.1234/a\n"},
        ),
        ("Waves\n  - Author: Roe (Oslo)", {"authors": ("Roe",), "body": "- Author: Roe (Oslo)\n"}),
    ],
)
def test_a_source_line(line, fields):
    (item,) = items(f"# Books\n- {line}\n")
    expected = {"title": "Waves", "body": ""} | fields
    assert {name: getattr(item, name) for name in expected} == expected


@pytest.mark.parametrize(
    "title",
    ["1984", "Waves: a history", "The $a_i * b_j * c$ rule", "Vec<T> (and why)", "C# in depth"],
)
def test_titles_that_stay_whole(title):
    assert items(f"Books\n- {title}\n  - good\n") == [
        Item(type="book", title=title, body="- good\n")
    ]


@pytest.mark.parametrize(
    ("typed", "authors"),
    [
        ("C. Roe at al.", ("C. Roe",)),
        ("Roe et. al.", ("Roe",)),
        ("Roe, J. K., Doe, A., & Poe, E.", ("Roe, J. K.", "Doe, A.", "Poe, E.")),
        ("Roe, Jane and Doe, Al", ("Roe, Jane", "Doe, Al")),
        ("Roe, Doe and Poe", ("Roe", "Doe", "Poe")),
        ("Li, Wu, Ng", ("Li", "Wu", "Ng")),
    ],
)
def test_authors(typed, authors):
    assert items(f"Papers\n- Waves\n  - Authors: {typed}\n")[0].authors == authors


def test_headings_give_types_and_topics():
    found = items(
        "# My log\n## Papers\n### Sea Ice\n- a\n### May 2020\n- b\n"
        "## Blog posts/Videos/Slides\n- c\n\n**Wind**\n- d\n## Talks\n- 2020-05-01\n  - e\n"
    )
    assert [(item.title, item.type, item.tags) for item in found] == [
        ("a", "paper", ("sea_ice",)),
        ("b", "paper", ()),
        ("c", "post", ()),
        ("d", "post", ("wind",)),
        ("e", "talk", ()),
    ]


def test_lines_outside_any_entry_are_reported_by_number():
    entries, problems = read_log("Hello there.\n## Papers\n- a\n## Shopping\n- milk\n  - oat\n")
    assert len(entries) == 1
    assert [(p.line, p.serious) for p in problems] == [(n, False) for n in (1, 4, 5, 6)]


def test_a_file_with_no_section_is_a_serious_problem():
    assert any(problem.serious for problem in read_log("- a\n- b\n")[1])


def test_an_open_fence_is_a_serious_problem():
    entries, problems = read_log("## Papers\n- a\n\n```\n- b\n")
    assert (len(entries), [(p.line, p.serious) for p in problems]) == (1, [(4, True)])


def test_a_note_keeps_its_fence_and_its_reference_link():
    text = (
        "Books\n- a\n  - see [this][1]\n    ```python\n    # x\n      - y\n    ```\n\n[1]: u.pdf\n"
    )
    assert items(text)[0].body == (
        "- see [this][1]\n  - ```python\n    # x\n      - y\n    ```\n- [1]: u.pdf\n"
    )


def test_deep_nesting_is_refused_with_its_line():
    with pytest.raises(FileError, match="log:32: lists nest at most 30"):
        read_log("Papers\n" + "".join("  " * depth + "- a\n" for depth in range(200)))


STARTS = ["", "- ", "- ", "• ", "1. ", "> ", "- > ", "- # ", "- 5: ", "- xx: y ", "- - ", "> " * 90]
SHAPES = ["W", "**W**", "[W](u)", "x - see W", "Authors: W", "tags: W", "url: W", "x (W, 1999)"]
BREAKS = ["", "", "## Papers", "Cards", "```", "---", "-", "- --", "===", "<div>", "## Code"]
LINES = st.tuples(st.integers(0, 7), st.sampled_from(STARTS), st.sampled_from(SHAPES))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(["Papers", "Cards"]), st.lists(LINES | st.sampled_from(BREAKS), max_size=12))
def test_every_line_is_kept_or_reported_and_notes_are_only_a_list(section, parts):
    lines = [f"## {section}"]
    for part in parts:
        word = f"w{len(lines) + 1}w"
        lines.append(
            part if isinstance(part, str) else " " * part[0] + part[1] + part[2].replace("W", word)
        )
    text = "\n".join(lines)
    entries, problems = read_log(text)
    reported = {problem.line for problem in problems}
    last = min((p.line for p in problems if p.serious), default=len(lines) + 1)
    for number in map(int, re.findall(r"w(\d+)w", text)):
        assert f"w{number}w" in str(entries) or number in reported or number > last
    for entry in entries:
        top = {token.type for token in MarkdownIt().parse(entry.item.body) if token.level == 0}
        assert all("_list_" in kind for kind in top)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_log_with_a_merge_conflict_is_refused(end):
    lines = ["Cards", "- 1: a", "<<<<<<< HEAD", "- 2: b", "=======", "- 2: c", ">>>>>>> theirs"]
    with pytest.raises(FileError, match="log:3: has an unresolved merge conflict"):
        read_log(end.join(lines))
