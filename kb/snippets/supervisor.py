"""The process that stands between kb and a snippet, and outlives neither.

It reads its job from stdin and forks the snippet. When the snippet ends, its time is up or stdin
closes (as it does however kb dies), it kills all that the snippet started. A thread in the
snippet's own process could not do this: one long call into C would keep it from running.
"""

from __future__ import annotations

import faulthandler
import gc
import json
import os
import select
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

from kb.snippets.execution import execute, record

PR_SET_CHILD_SUBREAPER = 36


def main() -> None:
    caller, job = os.getppid(), json.loads(sys.stdin.buffer.readline())
    # On this signal the snippet writes down where it is, then dies.
    faulthandler.register(signal.SIGUSR1, job["report"], all_threads=False, chain=True)
    faulthandler.enable(job["report"], all_threads=False)
    record(job["report"], started=True)
    _adopt_orphans()
    gc.set_threshold(50_000)  # importing NumPy makes many objects and no garbage
    if (snippet := os.fork()) == 0:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        sys.exit(execute(job))
    try:
        record(job["report"], status=_watch(snippet, job["timeout"]))
        _kill_descendants()
        if os.getppid() != caller:  # kb was killed, and cannot clear up
            from shutil import rmtree

            rmtree(job["scratch"], ignore_errors=True)
    finally:
        os.killpg(0, signal.SIGKILL)


def _watch(snippet: int, timeout: float) -> int | str | None:
    """The snippet's exit status, "late" past the time limit, or None if kb has gone."""
    status = _wait(snippet, timeout)
    if status == "late":
        os.kill(snippet, signal.SIGUSR1)
        _wait(snippet, 0.5)
    return status


def _wait(snippet: int, seconds: float) -> int | str | None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        if select.select([sys.stdin], [], [], 0.005)[0]:
            return None
        ended, status = os.waitpid(snippet, os.WNOHANG)
        if ended:
            return os.waitstatus_to_exitcode(status)
    return "late"


def _adopt_orphans() -> None:
    """On Linux, become the parent even of daemons, which leave the process group."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _kill_descendants() -> None:
    """Each child that dies hands its own children to this process, until there are none."""
    while True:
        try:
            os.waitpid(-1, os.WNOHANG)
        except ChildProcessError:
            return
        if not (children := _children()):
            return
        for child in children:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def _children() -> list[int]:
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):  # the process has just ended
            if int(stat.read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                found.append(int(stat.parent.name))
    return found
