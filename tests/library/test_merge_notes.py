import pytest

from kb.importing.notes import merge_notes

FENCE = "- ```\n  - {}\n\n  end\n  ```\n"


@pytest.mark.parametrize(
    ("body", "base", "said", "merged"),
    [
        ("- a\n- mine\n- c\n", "- a\n- c\n", "- a\n- b\n- c\n", "- a\n- b\n- mine\n- c\n"),
        ("- a\n  - mine\n", "- a\n", "- a\n- b\n", "- a\n  - mine\n- b\n"),
        ("prose\n\n- b\n", "- b\n", "- a\n- b\n", "prose\n\n- a\n- b\n"),
        ("prose", "", "- a\n", "prose\n\n- a\n"),
        ("- the tide is hihg\n", "- the tide is hihg\n", "- the tide is high\n", None),
        ("- a\n- b\n", "- a\n- b\n", "- a\n  - b\n", None),
        ("- a\n- b\n", "- a\n- b\n", "- a\n", "- a\n- b\n"),
        ("- a\n- b\n", "- a\n- b\n", "- b\n- a\n", "- a\n- b\n"),
        ("- ebb\n", "- ebb\n", "- storm\n", "- ebb\n- storm\n"),
        ("- a\n", "- a\n- b\n", "- a\n- b\n- c\n", "- a\n- c\n"),
        ("", "- a\n  - b\n", "- a\n  - b\n    - c\n", "- c\n"),
        ("* a\n", "", "- a\n", "* a\n"),
        ("- a\n  - x\n- b\n", "- a\n  - x\n- b\n", "- a\n  - x\n- b\n  - x\n", None),
        (FENCE.format("one"), FENCE.format("one"), FENCE.format("one") + "- b\n", None),
        (FENCE.format("one"), FENCE.format("one"), FENCE.format("ones"), None),
    ],
)
def test_notes(body, base, said, merged):
    merged = said if merged is None else merged
    assert merge_notes(body, base, said) == (merged, [])
    assert merge_notes(merged, base, said)[0] == merged  # as after a killed import


def test_a_note_that_both_changed_stays_the_users():
    body, base, said = (f"- the tide is {word}\n" for word in ("low, I think", "hihg", "high"))
    assert merge_notes(body, base, said) == (body, ["the tide is high"])
