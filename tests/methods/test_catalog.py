"""methods.toml describes code that exists, and every worked example holds."""

from importlib import import_module

import pytest

from kb.methods.catalog import methods
from kb.snippets.examples import worked_example

each_method = pytest.mark.parametrize(
    "method",
    [
        pytest.param(m, id=m.id, marks=[pytest.mark.slow] * bool(m.extra))
        for m in methods().values()
    ],
)


@each_method
def test_exports_exist(method):
    package = import_module(method.package)
    assert [name for name in method.exports if not hasattr(package, name)] == []


@each_method
def test_the_worked_example_shows_its_working_and_holds(method, capsys):
    code = worked_example(method).code
    assert "assert " in code
    exec(code, {})
    assert capsys.readouterr().out
