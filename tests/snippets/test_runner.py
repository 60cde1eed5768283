import os
import select
import subprocess
import sys
from pathlib import Path

import pytest

from kb.errors import KbError, Problem
from kb.markup.sections import Snippet
from kb.snippets.environment import Environment
from kb.snippets.runner import CUT_NOTICE, OUTPUT_LIMIT, Run

CARD = "cards/é.md"
PLOT = "from kb.snippets import plot\nplot({'up $^$': ([0, 1], [0, 1])})\n"


@pytest.fixture
def run(tmp_path):
    def run(code, **options):
        with Run(Snippet(code, CARD, 10), Environment(tmp_path), **options) as result:
            return "".join(result.output()), result

    return run


@pytest.fixture
def witness(tmp_path):
    """A named pipe, which reaches its end once every process that opened it is gone."""
    os.mkfifo(tmp_path / "witness")
    with open(os.open(tmp_path / "witness", os.O_RDONLY | os.O_NONBLOCK), "rb", 0) as pipe:
        yield pipe


def leaves_a_child(daemon=False):
    return (
        "from subprocess import Popen\n"
        f"Popen(['sleep', '60'], stdin=open('witness', 'w'), start_new_session={daemon})\n"
        "print('started')\n"
    )


def all_gone(witness):
    select.select([witness], [], [], 10)
    return witness.read(1) == b""


def test_output_comes_in_order(run):
    text, result = run(
        f"import sys\nprint('é')\nprint(2, file=sys.stderr)\n{PLOT}print(3)", width=44
    )
    assert text.startswith("é\n2\n") and text.endswith("3\n")
    assert max(map(len, text.split("\n"))) == 44
    assert "\x1b" not in text
    assert (result.failure, result.saved) == (None, [])


@pytest.mark.parametrize(("code", "line", "message"), [
    ("x = 1\nassert x == 2, 'no'", 11, "AssertionError: no\n    assert x == 2, 'no'"),
    ("def f():\n    1 / 0\nf()", 11, "ZeroDivisionError: division by zero\n    1 / 0"),
    ("\nx = (", 11, "SyntaxError: '(' was never closed\n    x = ("),
    ("import sys\nsys.exit(3)", 11, "exited with status 3\n    sys.exit(3)"),
    ("import os\nos._exit(4)", 10, "exited with status 4"),
    ("input()", 10, "EOFError: EOF when reading a line\n    input()"),
])  # fmt: skip
def test_failures_point_into_the_card(run, monkeypatch, code, line, message):
    monkeypatch.setenv("PYTHONOPTIMIZE", "1")
    assert run(code)[1].failure == Problem(CARD, line, message)


def test_a_crash_is_a_failure(run):
    code = "import os, resource\nresource.setrlimit(resource.RLIMIT_CORE, (0, 0))\nos.abort()"
    failure = run(code)[1].failure
    assert failure.line == 12 and failure.message.startswith("crashed")


def test_a_clean_exit_is_no_failure(run):
    assert run("raise SystemExit(0)")[1].failure is None


def test_the_library_shadows_no_module(run, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", ".")
    (tmp_path / "mine.py").touch()
    assert "ModuleNotFoundError" in run("import mine")[1].failure.message


def test_time_limit_stops_a_call_into_c_and_the_children(run, witness):
    text, result = run(leaves_a_child() + "sum(range(10**15))", timeout=1)
    assert text == "started\n"
    assert result.failure == Problem(CARD, 13, "stopped after 1 s\n    sum(range(10**15))")
    assert all_gone(witness)


@pytest.mark.parametrize("daemon", {False, sys.platform == "linux"})
def test_a_background_child_ends_with_the_snippet(run, witness, daemon):
    assert run(leaves_a_child(daemon))[1].failure is None
    assert all_gone(witness)


def test_an_interrupt_stops_everything(tmp_path, witness):
    result = Run(Snippet(leaves_a_child() + "while True: pass", CARD, 1), Environment(tmp_path))
    with pytest.raises(KeyboardInterrupt), result:
        next(result.output())
        assert witness.read(1) is None  # still held open
        raise KeyboardInterrupt
    assert all_gone(witness)
    assert result.failure.message == "stopped before it finished"


def test_killing_the_caller_stops_everything(tmp_path, witness):
    caller = (
        "import sys; from kb.snippets.runner import Environment, Path, Run, Snippet\n"
        "with Run(Snippet(sys.argv[1], 'a.md', 1), Environment(Path())) as run:\n"
        "    for text in run.output(): print(text, flush=True)"
    )
    command = [sys.executable, "-c", caller, leaves_a_child() + "sum(range(10**15))"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"started\n"
        process.kill()
    assert all_gone(witness)


def test_endless_output_is_cut(run):
    text, result = run("while True: print('x' * 9999)", timeout=1)
    assert text[OUTPUT_LIMIT:] == CUT_NOTICE
    assert result.failure.message.startswith("stopped after")


def test_plots_are_saved_beside_the_caller(run, tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    _, result = run(PLOT * 2, save=Path("a.PNG"))
    assert result.saved == [Path("a.PNG"), Path("a-2.PNG")]
    assert all(path.read_bytes().startswith(b"\x89PNG") for path in result.saved)


def test_matplotlib_figures_are_drawn_and_saved(run, tmp_path):
    code = (
        "import matplotlib\nmatplotlib.use('TkAgg')\nimport matplotlib.pyplot as plt\n"
        "plt.step([0, 1], [1, 0], label='falls'); plt.axhline(0.5); plt.scatter([0.5], [0.2])\n"
        "plt.show()\nprint('between')\nplt.hist([1, 2, 2]); plt.title('left open')"
    )
    text, result = run(code, save=tmp_path / "a.svg")
    assert result.failure is None
    assert text.index("falls") < text.index("between") < text.index("left open")
    assert "•" * 30 in text
    assert ["<svg" in path.read_text("utf-8") for path in result.saved] == [True, True]


@pytest.mark.parametrize(("name", "cause"), [("a.pdf", "PNG or SVG"), ("no/a.png", "no folder")])
def test_a_bad_destination_is_refused_at_once(tmp_path, name, cause):
    with pytest.raises(KbError, match=cause):
        Run(Snippet("", CARD, 1), Environment(tmp_path), save=tmp_path / name)
