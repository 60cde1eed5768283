"""The worked example of a method."""

import ast

from kb.errors import KbError
from kb.markup.sections import Snippet, python_in
from kb.methods.catalog import Method


def worked_example(method: Method) -> Snippet:
    """The Python fence in a method's docstring, read without importing the method."""
    module = ast.parse(method.path.read_text(encoding="utf-8"))
    docstring = ast.get_docstring(module, clean=False) or ""
    path = f"{method.package.replace('.', '/')}/{method.path.name}"
    snippet = python_in(docstring, path, module.body[0].lineno)
    if snippet is None:
        raise KbError(f"{path}: the docstring has no worked example in a Python fence.")
    return snippet
