import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.errors import FileError
from kb.library.document import Document, new_text
from kb.model import Item


def read(text, path="cards/a.md"):
    return Document(text, path).item


def test_values_mean_what_was_typed():
    item = read("---\nid: 010\ntitle: 1e3\ntags: [no, 2020-01-01, null]\n---\n")
    assert (item.id, item.title, item.tags) == ("010", "1e3", ("no", "2020-01-01", "null"))


@pytest.mark.parametrize("text", ["", "words\n", "---\n---\n", "---\ntitle:\ntags:\n---\n"])
def test_every_part_is_optional(text):
    assert read(text)._replace(body="") == Item(id="a")


@pytest.mark.parametrize(
    "header", ["tags: x, y z", "Tags:\n  - x\n  - y z", "tag: [x, 'y z']", "tags: #x #y z  # why"]
)
def test_ways_to_write_a_list(header):
    assert read(f"---\n{header}\n---\n").tags == ("x", "y z")


@pytest.mark.parametrize(
    ("typed", "authors"),
    [
        ("Lee, C.", ("Lee, C.",)),
        ("Lee, Changhee", ("Lee, Changhee",)),
        ("Roe, J. and Doe, K.", ("Roe, J.", "Doe, K.")),
        ("Kaplan and Meier", ("Kaplan", "Meier")),
        ("Erika Graf, Claudia Schmoor", ("Erika Graf", "Claudia Schmoor")),
    ],
)
def test_authors_on_one_line(typed, authors):
    assert read(f"---\nauthors: {typed}\n---\n", "papers/a.md").authors == authors


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("---\nid: a\ntags: [unclosed\n---\n", 3, "broken YAML"),
        ("---\nid: a\ntitle: DeepHit: a model\n---\n", 3, "quotes"),
        ("---\ntitle: a\ntitle: b\n---\n", 3, "twice"),
        ("---\ntitle: a\n", 1, "never ends"),
        ("---\ntitle: [a]\n---\n", 2, "one value"),
        ("---\ntags: &a [*a]\n---\n", 2, "plain list"),
        ("---\ntitle: \x1b\n---\n", 2, "control character"),
        ("---\nx: " + "[" * 50_000 + "\n---\n", 2, "brackets"),
        ("q\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> theirs\n", 2, "merge conflict"),
    ],
    ids=range(9),
)
def test_a_broken_file_says_where_and_why(text, line, cause):
    with pytest.raises(FileError, match=rf"^cards/a\.md:{line}: .*{cause}"):
        read(text)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_rewrite_keeps_all_that_it_does_not_change(end):
    before = "---\n# mine\ntitle: old  # why\ntags:\n  - a\n  - b\n# rating\nstars: 05\n---\nbody\n"
    after = (
        "---\nid: 7\n# mine\ntitle: 'new: one'  # why\ntags: [c]\n# rating\nstars: 05\n---\nbody\n"
    )
    document = Document(before.replace("\n", end), "cards/a.md")
    item = document.item._replace(title="new: one", tags=("c",), id="7")
    assert document.saying(item) == after.replace("\n", end)


lines = st.text(st.characters(exclude_categories=["Cs", "Cc"])).map(lambda t: " ".join(t.split()))


@settings(derandomize=True, database=None, max_examples=200)
@given(lines, lines, st.lists(lines.filter(bool), max_size=3))
def test_any_text_comes_back_as_written(first, second, tags):
    item = Item("a", title=first, tags=tuple(tags), body="---\nrule\n")
    document = Document(new_text(item), "cards/a.md")
    assert document.item == item
    assert read(document.saying(item._replace(title=second))) == item._replace(title=second)


def test_a_hash_inside_a_title_is_text():
    document = Document("---\ntitle: Zoë's problem #3 # hard\n---\n", "cards/a.md")
    assert document.item.title == "Zoë's problem #3"
    assert document.saying(document.item._replace(title="b")) == "---\ntitle: b  # hard\n---\n"
