"""Work on the other cores, in copies of this process.

A fork starts at once, with everything imported. But it copies one thread alone, and a lock that
another thread held stays locked. So kb forks only where it has been allowed to, which is in the
`kb` command, and only while there is no other thread. Elsewhere the same functions run in turn.

The work must only read, leave SQLite alone, and return plain data: tuples, lists, dicts and text.
"""

import fcntl
import gc
import marshal
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

MOST_FORKS = 8
FEWEST_BATCHES = 4  # that repay the forks

allowed = False
_started: list[int] = []  # the forks that have not been seen to end


def cores() -> int:
    """How many forks can work at once; 1 where there may be none."""
    if not allowed:
        return 1
    try:
        if sys.platform == "linux":  # which also lists the threads of compiled libraries
            threads, count = len(os.listdir("/proc/self/task")), len(os.sched_getaffinity(0))
        else:
            import threading

            threads, count = threading.active_count(), os.cpu_count() or 1
    except OSError:
        return 1
    return min(count, MOST_FORKS) if threads == 1 else 1


class Fork:
    """A process that goes through `results`, which are lazy, and hands each one back."""

    def __init__(self, results: Iterable[Any]) -> None:
        _started[:] = filter(_is_running, _started)
        reading, writing = os.pipe()
        with suppress(AttributeError, OSError):  # room to work ahead, on Linux
            fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, 2**20)
        with suppress(OSError):  # with no process to be had, there are no results
            if (process := os.fork()) == 0:
                _work(results, reading, writing)
            _started.append(process)
        os.close(writing)
        self._pipe = open(reading, "rb")  # noqa: SIM115

    def result(self) -> Any:
        """The next one. None if the work failed, so that the caller does it and meets the error."""
        try:
            size = int.from_bytes(self._pipe.read(8))
            return marshal.loads(self._pipe.read(size))
        except (EOFError, ValueError):
            return None

    def close(self) -> None:
        """It ends when it next has a result. Nothing waits for that."""
        self._pipe.close()


def _is_running(process: int) -> bool:
    try:
        return os.waitpid(process, os.WNOHANG)[0] == 0
    except ChildProcessError:
        return False


def _work(results: Iterable[Any], reading: int, writing: int) -> None:
    try:
        gc.disable()  # the garbage may hold the parent's connections
        os.close(reading)
        os.closerange(0, 3)  # so that nobody who reads the command's output waits for this
        with open(writing, "wb") as pipe:
            for result in map(marshal.dumps, results):
                pipe.write(len(result).to_bytes(8) + result)
                pipe.flush()
    finally:
        os._exit(0)


def in_batches(work: Callable[[Sequence[T]], R], items: Sequence[T], size: int) -> Iterator[R]:
    """The result for each run of `size` items, in order."""
    batches = [items[start : start + size] for start in range(0, len(items), size)]
    if len(batches) < FEWEST_BATCHES or (count := cores()) == 1:
        yield from map(work, batches)
        return
    forks = [Fork(map(work, batches[first::count])) for first in range(count)]
    try:
        for number, batch in enumerate(batches):
            result = forks[number % count].result()
            yield work(batch) if result is None else result
    finally:
        for fork in forks:
            fork.close()
