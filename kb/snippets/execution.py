"""Execute a snippet as if it were a script made of its card's file."""

from __future__ import annotations

import json
import linecache
import os
import sys
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from kb.snippets.library_code import hidden_modules, make_importable
from kb.snippets.plotting import Display, numbered

if TYPE_CHECKING:
    from collections.abc import Callable

LONGEST_MESSAGE = 2000


def record(report: int, **facts: object) -> None:
    """Tell the runner something, apart from the snippet's output."""
    os.write(report, f"\n{json.dumps(facts)}\n".encode())


def execute(job: dict[str, Any]) -> int:
    """Run the job's code in this process, and return the exit status."""
    name = job["path"] or "<snippet>"
    source = "\n" * (job["line"] - 1) + job["code"]
    Display.colour, Display.charts = job["colour"], job["charts"]
    Display.kbs_python = job["kbs_python"]
    if job["save"]:
        Display.format = Path(job["save"]).suffix[1:].lower()
        Display.save = _saver(Path(job["save"]), job["report"])
    if job["language"] == "r":
        from kb.snippets.r import execute_r

        return execute_r(job, source)
    if modules := job["modules"] if os.path.isdir(job["modules"]) else "":
        make_importable(modules)
    linecache.cache[name] = (len(source), None, [f"{line}\n" for line in source.split("\n")], name)
    sys.argv = [name]
    sys.modules["__main__"] = script = ModuleType("__main__")
    try:
        _run(source, name, script)
    except BaseException as error:
        message = _describe(error, name) + (_in_library_code(error, modules) if modules else "")
        record(job["report"], error=message, line=_line(error, name))
        if isinstance(error, ModuleNotFoundError):
            record(job["report"], missing=error.name)
        return 1
    return 0


def _run(source: str, name: str, script: ModuleType) -> None:
    code = compile(source, name, "exec", dont_inherit=True, optimize=0)
    if "matplotlib" in source and "use(" in source:
        import matplotlib

        # Scripts often choose a backend, which would open a window or show nothing.
        vars(matplotlib)["use"] = lambda *args, **kwargs: None
    try:
        exec(code, vars(script))
    except SystemExit as request:
        if request.code not in (0, None):
            raise
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.show()  # as a notebook does with the figures left open


def _saver(path: Path, report: int) -> Callable[[bytes], None]:
    numbers = count(1)

    def save(image: bytes) -> None:
        numbered(path, number := next(numbers)).write_bytes(image)
        record(report, saved=number)

    return save


def _describe(error: BaseException, name: str) -> str:
    import traceback

    if isinstance(error, SystemExit) and isinstance(error.code, int):
        return f"exited with status {error.code}"
    if isinstance(error, SyntaxError) and error.filename == name:
        return f"{type(error).__name__}: {error.msg}"
    text = "".join(traceback.format_exception_only(type(error), error)).strip()
    return text if len(text) <= LONGEST_MESSAGE else f"{text[:LONGEST_MESSAGE]}…"


def _in_library_code(error: BaseException, folder: str) -> str:
    """Words to add, if the error comes from a module in `code/` or from one that hides it."""
    import traceback

    for name in hidden_modules(folder) if isinstance(error, (ImportError, AttributeError)) else ():
        if f"'{name}'" in str(error):
            return f". Python has a module {name} already, so rename code/{name}.py."
    places = [
        f", at code{frame.f_code.co_filename[len(folder) :]}:{line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename.startswith(f"{folder}/")
    ]
    return places[-1] if places else ""


def _line(error: BaseException, name: str) -> int | None:
    """The innermost of the snippet's own lines on the way to the error."""
    import traceback

    if isinstance(error, SyntaxError) and error.filename == name:
        return error.lineno
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == name]
    return lines[-1] if lines else None
