"""Timing whole processes side by side."""

import os
import resource
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple


class Timing(NamedTuple):
    """The median of several runs, and the most memory that any took."""

    seconds: float
    megabytes: float
    cpu: float = 0.0  # seconds, summed over the processes that it waited for

    def __str__(self) -> str:
        return f"{self.seconds * 1000:,.0f} ms, {self.megabytes:.0f} MB"


class Job(NamedTuple):
    """A command. `before` runs ahead of each run, outside the time."""

    command: Sequence[object]
    before: Callable[[], object] = lambda: None
    keys: str = ""


def once(job: Job) -> Timing:
    job.before()
    # GNU time, because a child that this large process starts would inherit its peak memory.
    command = ["time", "--format=%M", *map(str, job.command)]
    start, before = time.perf_counter(), _cpu_of_children()
    done = subprocess.run(command, input=job.keys, capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - start
    if done.returncode:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stdout[-2000:]}{done.stderr}")
    return Timing(seconds, int(done.stderr.split()[-1]) / 1024, _cpu_of_children() - before)


def _cpu_of_children() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def output(job: Job) -> str:
    command = list(map(str, job.command))
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def side_by_side(*jobs: Job, runs: int = 11) -> list[Timing]:
    """One warm-up each, then turns, so that a busy moment slows all of them alike."""
    rounds = [[once(job) for job in jobs] for _ in range(runs + 1)][1:]
    return [
        Timing(
            statistics.median(t.seconds for t in timings),
            max(t.megabytes for t in timings),
            statistics.median(t.cpu for t in timings),
        )
        for timings in zip(*rounds, strict=True)
    ]


def row(*cells: object) -> None:
    """A row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def head(*names: str) -> None:
    print()
    row(*names)
    row(*["---"] * len(names))


def isolate(scratch: str) -> None:
    """Keep kb and its peers out of the real home folder."""
    for name in [name for name in os.environ if name.startswith(("XDG_", "KB_HOME"))]:
        del os.environ[name]
    os.environ["HOME"] = scratch
