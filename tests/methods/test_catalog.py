"""methods.toml describes code that exists, and every worked example holds."""

from importlib import import_module

import pytest

from kb.methods.catalog import methods
from kb.snippets.examples import worked_example

each_method = pytest.mark.parametrize("method", methods().values(), ids=methods())


@each_method
def test_exports_are_public(method):
    assert set(method.exports) <= set(import_module(method.package).__all__)


@pytest.mark.parametrize(
    "method",
    [
        pytest.param(m, id=m.id, marks=[pytest.mark.slow] * bool(m.extra))
        for m in methods().values()
    ],
)
def test_the_worked_example_shows_its_working_and_holds(method, capsys):
    code = worked_example(method).code
    assert "assert " in code
    exec(code, {})
    assert capsys.readouterr().out
