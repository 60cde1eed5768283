import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console

from kb_cli.render.markdown import render, render_code


def shown(renderable, width=80, colour=False):
    system = "standard" if colour else None
    console = Console(file=io.StringIO(), width=width, color_system=system, no_color=False)
    console.print(renderable)
    return console.file.getvalue().removesuffix("\n")


@pytest.mark.parametrize("text", [
    "[bold]x[/bold]", "[red]q[/blue]", "[[1, J]]", "<b>", "<div>\u00e9</div>", "a<b", ":smile:",
    "t* … t*=60", "S_hat(t*) and S_hat(t*)", "2*3*4", "2**3**4", "(a+b)*(c+d)*(e)", "__init__.py",
    "$5 and $10", "$5-$10", "$ 5 and $ 10", "$HOME/$USER", "S[i](t)", "[1]: Graf", "~~struck~~",
    "<!-- remark -->", "> 60 days", "7. seventh", "https://example.org/a_b_c",
])  # fmt: skip
def test_text_stays_as_typed(text):
    assert shown(render(text)) == text


@pytest.mark.parametrize(("source", "expected"), [
    (r"$x_i^2$ and \(\beta_0\)", "xᵢ² and β₀"),
    (r"$\frac{a+b}{2n}$", "(a+b)/(2n)"),
    (r"$\frac{1}{n} x$", "(1/n) x"),
    (r"$\frac{a}{b}^2$", "(a/b)²"),
    (r"$a/\frac{b}{c}$", "a/(b/c)"),
    (r"$1-\frac{d_i}{n_i}$", "1-dᵢ/nᵢ"),
    (r"$\frac{1}{\hat G(t)}$", "1/Ĝ(t)"),
    (r"$\widehat{ab}$", "hat(ab)"),
    (r"$e^{-\lambda t}$", "e^(-λt)"),
    (r"$\sum_{i=1}^n x_i$", "∑ᵢ₌₁ⁿ xᵢ"),
    (r"$x_{b}y$", "x_b y"),
    (r"$\sqrt{x+1}$", "√(x+1)"),
    (r"$\log x \in \mathbb{R}$", "log x ∈ ℝ"),
    (r"$\mystery{a}{b} + 95% c$", r"\mystery{a}{b} + 95% c"),
    (r"$\frac{a$", r"\frac{a"),
    (r"$\begin{cases} 1 & \text{if } x \\ 0 & \text{a_b} \end{cases}$", "{1, if x; 0, a_b}"),
    ("so\n$$\na\n- b\n$$", "so\n\n  a - b"),
    (r"so \[ a^2 \] holds", "so\n  a²\nholds"),
    ("`$a_1$`", "$a_1$"),
])  # fmt: skip
def test_formulas_keep_their_meaning(source, expected):
    assert shown(render(source)) == expected


def test_markup_becomes_style():
    text = "# Head\n\n**bold** and *slanted*\n\n- a\n  - b"
    assert shown(render(text)) == "Head\n\nbold and slanted\n\n• a\n  • b"
    assert "\x1b[1mbold\x1b[0m" in shown(render(text), colour=True)


def test_link_targets_are_visible():
    assert shown(render("[Graf](https://example.org/é)")) == "Graf (https://example.org/é)"


@pytest.mark.parametrize("text", [
    "\x1b[2J", "&#27;[2J", "&#13;", "&#x202e;", "[a](x.org/&#13;)", "`\x9b`", "$\x07$",
    "```\n\x1b\n```",
])  # fmt: skip
def test_control_characters_are_replaced(text):
    assert "\ufffd" in shown(render(text))
    assert not re.search("[\x1b\r\x9b\x07\u202e]", shown(render(text)) + shown(render_code(text)))


def test_tables_lose_no_cell():
    assert shown(render("|a|b|\n|-|-|\n|one|2|")) == "a    b\n───  ─\none  2"
    assert "extra" in shown(render("|a|b|\n|-|-|\n|1|2|extra|"))
    wide = f"|a|b|\n|-|-|\n|{'1' * 30}|{'2' * 30}|"
    assert shown(render(wide), 40) == f"a: {'1' * 30}\nb: {'2' * 30}"


def test_code_is_numbered_and_wrapped():
    code = "if a:\n    total = first_long_name + second_long_name\n"
    expected = " 9 if a:\n10     total = first_long_name +\n ↪     second_long_name"
    assert shown(render_code(code, 9), 40) == expected
    assert "\x1b[36mif\x1b[0m" in shown(render_code(code), colour=True)


PIECES = [
    *"${}^_&|*`[]()<>#-\\ \n", "$$", "\n\n", "- ", "```", "word", "漢", "x" * 50, r"\frac", r"\hat",
    r"\sqrt", r"\text", r"\left", r"\alpha ", r"\begin{cases}", r"\end{cases}", "|-|-|\n",
]  # fmt: skip


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_any_text_fits_without_padding(text):
    for source in (text, f"$${text}$$"):
        output = shown(render(source), 40)
        assert all(cell_len(line) <= 40 and not line.endswith(" ") for line in output.split("\n"))
        assert output.count("漢") == text.count("漢") or "```" in text


@pytest.mark.parametrize("text", ["> " * 200 + "end", "*a " * 300 + "end" + " a*" * 300])
def test_deep_nesting_loses_nothing(text):
    assert "end" in shown(render(text))
