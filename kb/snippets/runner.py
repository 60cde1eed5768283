"""Run a snippet in a process of its own, under a time limit."""

import codecs
import json
import os
import select
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Self

from kb.errors import KbError, Problem
from kb.markup.sections import Snippet
from kb.snippets.environment import Environment
from kb.snippets.outcome import read_report
from kb.snippets.plotting import numbered

OUTPUT_LIMIT = 1_000_000  # characters
CUT_NOTICE = f"\n[The output passed {OUTPUT_LIMIT:,} characters, and the rest is not shown.]\n"


class Run:
    """One run of a snippet, which starts on entering the context and never outlasts it.

    Read `output()` to its end; `failure` and `saved` then say how it went. Without `charts`, plots
    are saved and not drawn in the output.
    """

    def __init__(
        self,
        snippet: Snippet,
        environment: Environment,
        *,
        timeout: float = 60,
        save: Path | None = None,
        width: int = 80,
        colour: bool = False,
        charts: bool = True,
    ) -> None:
        if not timeout > 0:
            raise KbError(f"The time limit must be more than 0 seconds, not {timeout:g}.")
        if save:
            _check_destination(save)
        self.failure: Problem | None = None
        self.saved: list[Path] = []
        self._snippet, self._environment = snippet, environment
        self._timeout, self._save = timeout, save
        self._width, self._colour, self._charts = width, colour, charts
        self._finished = False

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            place = self._environment
            scratch = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            self._report = stack.enter_context(open(f"{scratch}/report", "a+b"))
            job = {
                **self._snippet._asdict(),
                "timeout": self._timeout,
                "save": self._save and str(self._save.absolute()),
                "colour": self._colour,
                "charts": self._charts,
                "report": self._report.fileno(),
                "scratch": scratch,
                "modules": str(place.folder / "code") if place.trusted else "",
                "kbs_python": "" if place.is_kbs_own else sys.executable,
            }
            self._child = self._start()
            assert self._child.stdin and self._child.stdout
            self._lifeline: IO[bytes] = self._child.stdin
            self._pipe = stack.enter_context(self._child.stdout).fileno()
            stack.callback(self._finish)
            with suppress(BrokenPipeError):  # its output will say why it could not start
                self._lifeline.write(json.dumps(job).encode() + b"\n")
                self._lifeline.flush()
            self._cleanup = stack.pop_all()
        return self

    def _start(self) -> "subprocess.Popen[bytes]":
        place = self._environment
        try:
            return subprocess.Popen(
                [place.python, "-u", Path(__file__).with_name("start.py")],
                cwd=place.folder,
                env=place.variables(self._width, self._colour),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=[self._report.fileno()],
                start_new_session=True,
            )
        except OSError as error:
            advice = "Set KB_PYTHON to a Python that works."
            raise KbError(f"{place.python} does not start: {error.strerror}. {advice}") from None

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def output(self) -> Iterator[str]:
        """What the snippet writes to stdout and stderr, in order, in pieces as it comes."""
        room = OUTPUT_LIMIT
        for text in codecs.iterdecode(self._chunks(), "utf-8", "replace"):
            if room >= 0:
                yield text if len(text) <= room else text[:room] + CUT_NOTICE
            room -= len(text)
        self._finish()

    def _chunks(self) -> Iterator[bytes]:
        # A process that escaped the supervisor could hold the pipe open, so its end is not enough.
        last_reads = 32
        while last_reads and not self._finished:
            ended = self._child.poll() is not None
            last_reads -= ended
            if select.select([self._pipe], [], [], 0.05)[0]:
                if not (chunk := os.read(self._pipe, 65536)):
                    return
                yield chunk
            elif ended:
                return

    def _finish(self) -> None:
        if self._finished:
            return
        self._finished = True
        try:
            with suppress(BrokenPipeError):
                self._lifeline.close()  # tells the supervisor to stop everything
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(3)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
            self._child.wait()
        self._report.seek(0)
        report = self._report.read().decode(errors="replace")
        self.failure, saved = read_report(report, self._snippet, self._environment, self._timeout)
        if self._save:
            self.saved = [numbered(self._save, number + 1) for number in range(saved)]


def _check_destination(save: Path) -> None:
    if save.suffix.lower() not in (".png", ".svg"):
        raise KbError(f"{save}: plots are saved as PNG or SVG. End the name with .png or .svg.")
    if not os.path.isdir(save.parent):
        raise KbError(f"{save}: there is no folder {save.parent}. Make it, or choose another.")
    if os.path.isdir(save) or not os.access(save if os.path.exists(save) else save.parent, os.W_OK):
        raise KbError(f"{save}: a plot cannot be written there. Choose another name or folder.")
