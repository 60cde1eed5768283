import pytest

from kb.markup.sections import Sections, Snippet, split_card
from kb.methods.catalog import methods
from kb.snippets.examples import worked_example
from kb.snippets.imports import imported_names


def test_headings_in_any_case_and_level():
    body = "intro\n# QUESTION:\nq\n### Hint\nh\n\nanswer\n------\na\n#### Notes\nn\n"
    assert split_card(body) == Sections("q\n### Hint\nh", "a", "intro\n\nn", None)


def test_leading_text_is_the_question_only_before_an_answer():
    assert split_card("why?\n## Answer\nso") == Sections("why?", "so", "", None)
    assert split_card("just notes") == Sections("", "", "just notes", None)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_fences_join_with_true_line_numbers(newline):
    body = "## Code\n```py\na = 1\n```\nprose\n```r\nx\n```\n~~~Python\nb = 2\n~~~\n"
    card = split_card(body.replace("\n", newline), "cards/a.md", 5)
    assert card.snippet == Snippet("a = 1\n\n\n\n\n\n\nb = 2\n", "cards/a.md", 7)
    assert card.notes == "prose\n```r\nx\n```"


@pytest.mark.parametrize("body", [
    "- note\n  ## Code\n  ```python\n  x\n  ```\n",
    "## Code\n- note\n  ```python\n  x\n  ```\n",
    "> ## Code\n\n```python\nx\n```\n",
    "## Code\n> ```python\n> x\n> ```\n",
    "````\n## Code\n```python\nx\n```\n````\n",
    "## Code\n## Answer\n```python\nx\n```\n",
    "## Code\n```python\n```\n",
])  # fmt: skip
def test_what_is_no_snippet(body):
    assert split_card(body).snippet is None


@pytest.mark.parametrize("method", methods().values(), ids=lambda method: method.id)
def test_worked_example_points_into_its_module(method):
    example = worked_example(method)
    lines = example.code.splitlines()
    assert method.path.read_text("utf-8").splitlines()[example.line - 1 :][: len(lines)] == lines


@pytest.mark.parametrize("code", [
    "from kb.methods.survival import brier_score as b",
    "from kb.methods import survival\nsurvival.brier_score()",
    "import kb.methods.survival as s\ns.brier_score.__doc__",
    "import kb.methods.survival\nkb.methods.survival.brier_score()",
    "from kb.methods.survival import *\nx = brier_score()\nprint(x)",
    "from kb.methods.survival.brier import brier_score",
])  # fmt: skip
def test_every_import_style(code):
    assert imported_names(code) == {"kb.methods.survival.brier_score"}


@pytest.mark.parametrize("code", ["import kb.methods\nkb.a.b.c", "def (", "'\\d'", "\0"])
def test_code_that_imports_no_method(code):
    assert imported_names(code) == set()
