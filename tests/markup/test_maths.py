"""Every reader and writer agrees on what is a formula."""

import pytest

from kb.formats.anki_fields.to_html import FieldRenderer
from kb.formats.log.inline import read_line
from kb.markup.cloze import blanked
from kb.markup.html import HtmlRenderer
from kb.markup.maths import masked, split_formulas


def verdicts(text):
    return {
        'class="math' in HtmlRenderer().render(text),
        "\\" in FieldRenderer(None).render(text),
        "\0" in masked(text),
        len(split_formulas(text)) > 1,
        r"\text" in blanked(text.replace("x", "{{c1::x}}"), 1),
    }


@pytest.mark.parametrize(
    "text", ["$x$", "$ x^2 $", "$$x$$", r"\(x\)", r"\[x^2\]", "$$a $b$ x$$", "$a\nx$"]
)
def test_formulas(text):
    assert verdicts(f"so {text} holds") == {True}


@pytest.mark.parametrize(
    "text",
    ["$x/$USER", "$x:$PATH", "$5 x $10", r"\$x\$", "$a\n\nx$", r"\[[x](https://a.org)\]"],
)
def test_text(text):
    assert verdicts(f"so {text} holds") == {False}


def test_a_logs_title_keeps_its_formula_and_loses_its_escapes():
    assert read_line(r"\[C++\] $a*b*c$ \(1999\)").text == "[C++] $a*b*c$ (1999)"
