"""Processes that read PDFs, so that all cores work, and a crash or a stall costs one file."""

import os
import pickle
import resource
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from typing import Any

from kb.errors import KbError
from kb.formats import limits
from kb.formats.pdf.paper import CRASHED

MOST_WORKERS = 16


class Worker:
    """One process, started when it is first needed and again after it has died."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def call(self, task: str, *arguments: object) -> Any:
        """The result of `module:function`, or the KbError that says why there is none."""
        if self._process is None:
            # Not multiprocessing, which would fork a server's threads or rerun the user's script.
            # -P keeps the current folder, which may be a stranger's library, off the path.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                process_group=0,  # or Ctrl-C would look like a crash
            )
        process = self._process
        assert process.stdin and process.stdout
        try:
            pickle.dump((task, arguments, limits.PDF_SECONDS), process.stdin)
            process.stdin.flush()
            return pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.close()
        if process.returncode == -signal.SIGALRM:
            return KbError(f"took over the limit of {limits.PDF_SECONDS} s to read.")
        return KbError(CRASHED)

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def run(task: str, *arguments: object) -> Any:
    """The result of one call."""
    [result] = run_all(task, [arguments])
    if isinstance(result, KbError):
        raise result
    return result


def run_all(task: str, calls: Iterable[tuple[object, ...]]) -> Iterator[Any]:
    """Each call's result or KbError, in order. Only a few are held in memory at a time."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    cores = min(cores, MOST_WORKERS)
    workers: dict[int, Worker] = {}

    def call(arguments: tuple[object, ...]) -> Any:
        return workers.setdefault(threading.get_ident(), Worker()).call(task, *arguments)

    threads, waiting = ThreadPoolExecutor(cores), deque[Future[Any]]()
    try:
        for arguments in calls:
            waiting.append(threads.submit(call, arguments))
            if len(waiting) > 4 * cores:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in list(workers.values()):
            worker.close()


def _work() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing that a library prints is taken for a reply
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError, OSError):  # macOS refuses
        resource.setrlimit(resource.RLIMIT_DATA, (limits.PDF_MEMORY, limits.PDF_MEMORY))
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        task, arguments, seconds = pickle.load(sys.stdin.buffer)
        module, _, function = task.partition(":")
        signal.alarm(seconds)  # with no handler, it ends the process even inside C++
        try:
            result = getattr(import_module(module), function)(*arguments)
        except KbError as error:
            result = error
        signal.alarm(0)
        pickle.dump(result, replies)
        replies.flush()


if __name__ == "__main__":
    _work()
