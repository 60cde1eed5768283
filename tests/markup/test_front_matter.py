import pytest

from kb.errors import FileError
from kb.markup.front_matter import join_front_matter, split_front_matter


@pytest.mark.parametrize(
    "header", ["title: x\n", "# mine\nPaper title: a: b\n# old\ntags:\n- c\n", 'name = "x"\n']
)
def test_a_block_of_keys_is_a_header(header):
    lines = header.count("\n")
    assert split_front_matter(f"\n---\n{header}--- \ntext") == (header, "text", 3, lines + 4)


@pytest.mark.parametrize(
    "block",
    [
        "Some words\n",
        "Q: why\nA: so\n",
        "question::answer\n",
        "Define: odds\n?\np/(1-p)\n",
        "Updated: May\n## Papers\n- Tides\n",
        "Last updated: May\n\n- Tides\n",
    ],
)
def test_text_between_two_rules_stays_text(block):
    text = f"---\n{block}---\nmore\n"
    assert split_front_matter(text) == ("", text, 1, 1)
    assert split_front_matter(text, strict=True).header == block
    assert split_front_matter(join_front_matter("", text), strict=True).body == text


def test_a_header_that_never_ends():
    assert split_front_matter("---\na: b\n").body == "---\na: b\n"
    with pytest.raises(FileError, match=r"a\.md:2: the header never ends"):
        split_front_matter("\n---\na: b\n", "a.md", strict=True)
