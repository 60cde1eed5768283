import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb import KbError
from kb.markup.cloze import blanked, numbers


@pytest.mark.parametrize(
    ("text", "first_blank", "filled"),
    [
        ("{{c1::a}} {{c2::b}} {{c1::c::why}}", "[…] b [why]", "a b c"),
        ("{{c2::a {{c1::b}} c}}", "a […] c", "a b c"),
        (r"{{c1::$\frac{a}{b^{2}}$}}!", "[…]!", r"$\frac{a}{b^{2}}$!"),
        (r"$x^{{c1::\frac{a}{b^{2}}}}$", r"$x^{\text{[…]}}$", r"$x^{\frac{a}{b^{2}}}$"),
        (r"$x^{{{c1::2}}}$", r"$x^{{\text{[…]}}}$", "$x^{{2}}$"),
        (r"{{c1::\{a\}}} and {{c2::{a::b}}}", "[…] and {a::b}", r"\{a\} and {a::b}"),
        ("{{c1::a { b}} c", "[…] c", "a { b c"),
        ("$5 or {{c1::ten}} $10", "$5 or […] $10", "$5 or ten $10"),
        ("{{c2,1::a}} {{c0::b}} {{c2,::c}}", "[…] b c", "a b c"),
        ("{{c1::`std::map`}} {{c1::$a::b$::why}}", "[…] [why]", "`std::map` $a::b$"),
        ("`{{c1::a::why}}`", "`[why]`", "`a`"),
        ("{{c1::image-occlusion:rect}}{{c2::image-occlusion:rect}}", "[…]", ""),
        ("{{c1::never closed", "{{c1::never closed", "{{c1::never closed"),
    ],
)
def test_blanks(text, first_blank, filled):
    assert (blanked(text, 1), blanked(text)) == (first_blank, filled)


pieces = st.sampled_from(["{{c1::", "{{c2::", "{", "}", "}}", "::", "\\", "$", "a", " "])


@settings(derandomize=True, database=None, max_examples=500)
@given(st.lists(pieces, max_size=14).map("".join))
def test_a_blank_is_drawn_for_each_number_that_is_found(text):
    for number in (1, 2):
        assert (blanked(text, number) != blanked(text)) == (number in numbers(text))


def test_each_deletion_is_a_card_that_survives_edits_and_moves(desk):
    desk.card("n", body="{{c1::Paris}} is in {{c2::France}}")
    assert [(card.id, card.title) for card in desk.base.query()] == [
        ("n#c1", "[…] is in France"),
        ("n#c2", "Paris is in […]"),
    ]
    desk.base.grade("n#c2", "good")
    with pytest.raises(KbError, match="n#c1, n#c2"):
        desk.base.grade("n", "good")
    desk.card("n", body="## Question\n{{c3::Now}}, {{c2::France}} holds {{c1::Paris}}")
    desk.base.move("n", "m")
    assert [card.reviews for card in desk.base.query("id:m")] == [0, 1, 0]
    assert desk.ids("is:new -id:m#c3") == ["m#c1"]
    desk.base.undo()
    assert desk.base.get("m").reviews == 0


def test_a_card_that_gains_a_deletion_keeps_its_history(desk):
    desk.card("n")
    due = desk.base.grade("n", "good").due
    desk.card("n", body="{{c1::a}} {{c2::b}}")
    assert [card.due for card in desk.base.query()] == [due, None]


def test_the_question_never_shows_its_deletion(desk):
    desk("add", "card", "--question", r"The {{c1::zebra}} has $\frac{ {{c2::n^{2}}} }{2}$ stripes")
    question, answer = desk("review", keys="\nq\n").stdout.split("────", 1)
    assert "zebra" not in question
    assert "n²" in question
    assert "The zebra has" in answer


def test_code_holds_no_deletions(desk):
    desk.card("a", body="## Question\nq\n## Code\n```python\nprint('{{c1::x}}')\n```\n")
    assert desk.ids() == ["a"]


def test_show_fills_in_deletions_but_not_in_code(desk):
    question = r"{{c1::Odds}} are ${{c2::\frac{p}{1-p}::in terms of p}}$"
    desk.card("a", body=f"## Question\n{question}\n## Code\n```python\n'{{{{c1::x}}}}'\n```\n")
    shown = desk("show", "a").stdout
    assert "Odds are p/(1-p)\n" in shown
    assert "'{{c1::x}}'" in shown
