"""The worked example of a method."""

import ast
import warnings

from kb.errors import FileError
from kb.markup.sections import Snippet, python_in
from kb.methods.catalog import Method


def worked_example(method: Method) -> Snippet:
    """The example of one of kb's own methods."""
    path = f"{method.package.replace('.', '/')}/{method.path.name}"
    snippet = example_in(method.path.read_text(encoding="utf-8"), path)
    assert snippet
    return snippet


def example_in(source: str, path: str) -> Snippet | None:
    """The Python fence in a module's docstring, read without importing the module."""
    try:
        with warnings.catch_warnings(action="ignore"):  # they are for when the code runs
            module = ast.parse(source)
    except SyntaxError as error:
        raise FileError(path, error.lineno or 1, f"SyntaxError: {error.msg}") from None
    except (ValueError, RecursionError, MemoryError):
        raise FileError(path, 1, "cannot be read as Python.") from None
    docstring = ast.get_docstring(module, clean=False)
    return python_in(docstring, path, module.body[0].lineno) if docstring else None
