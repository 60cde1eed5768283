"""kb's commands beside their peers, as whole processes. Usage: against_peers.py [CARDS…]"""

import os
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from libraries import QUERIED_TAG, write_anki, write_library, write_papis
from timing import Job, head, isolate, output, row, side_by_side

PEERS = Path(__file__).parent / "peers"
SIZES = [100, 1_000, 10_000, 100_000]


def compare(work: str, ours: Job, peers: dict[str, Job], runs: int = 7) -> None:
    kb, *others = side_by_side(ours, *peers.values(), runs=runs)
    for peer, other in zip(peers, others, strict=True):
        row(work, kb, peer, other, f"{other.seconds / kb.seconds:.2f}x")


def script(name: str, *arguments: object) -> Job:
    return Job([sys.executable, PEERS / f"{name}.py", *arguments])


def completing(program: str, words: str, job: Job) -> Job:
    shell = f"_{program.upper()}_COMPLETE=complete_bash", f"COMP_WORDS={program} {words}"
    return Job(["env", *shell, f"COMP_CWORD={len(words.split())}", *job.command])


def at_size(scratch: Path, size: int) -> None:
    library, collection = scratch / "kb", scratch / "peer.anki2"
    write_library(library, size, reviews=size)
    write_anki(collection, size)
    listing = ["list", "--all"]  # folders only: printing titles too takes papis ten times as long
    papis = {
        index: Job(
            ["env", f"PAPIS_CONFIG_DIR={settings}", "papis", *listing, f"tags:{QUERIED_TAG}"]
        )
        for index, settings in write_papis(scratch / "papis", size).items()
    }
    os.environ["KB_HOME"] = str(library)
    query = Job(["kb", "query", f"tag:{QUERIED_TAG}"])
    peers = {"anki": script("anki_query", collection, QUERIED_TAG), "papis": papis["papis"]}
    peers["papis, SQLite"] = papis["sqlite"]
    found = {name: len(output(job).splitlines()) for name, job in peers.items()}
    if set(found.values()) != {len(output(query).splitlines()) - 1}:  # kb adds a heading
        raise SystemExit(f"The peers do not find what kb finds: {found}")
    compare(f"tag query, {size:,}", query, peers, runs=5)
    if size == 10_000:
        compare(
            f"tag query, {size:,}", query, {"trivial Typer": script("trivial_typer", "you")}, 21
        )
    grade = Job(["kb", "grade", "1", "good"])
    compare(f"grade, {size:,}", grade, {"anki": script("anki_grade", collection)})
    if size == 10_000:
        trivial = {"trivial Typer": completing("trivial", "--he", script("trivial_typer"))}
        tag = completing("kb", "query tag:topic_00", Job(["kb"]))
        compare(f"completing a tag, {size:,}", tag, trivial)
        forget = partial(shutil.rmtree, ignore_errors=True)
        shutil.rmtree(library / "reviews")  # papis has none to replay
        ours = query._replace(before=partial(forget, Path.home() / ".cache" / "research-kb"))
        theirs = papis["papis"]._replace(before=partial(forget, scratch / "papis" / "papis"))
        compare(f"first index, {size:,}", ours, {"papis": theirs}, runs=3)
    del os.environ["KB_HOME"]


def main(scratch: Path, sizes: list[int]) -> None:
    head("work", "kb", "peer", "peer's time", "ratio")
    compare(
        "`kb --help`", Job(["kb", "--help"]), {"trivial Typer": script("trivial_typer", "--help")}
    )
    trivial = {"trivial Typer": completing("trivial", "--he", script("trivial_typer"))}
    compare("completing a command", completing("kb", "qu", Job(["kb"])), trivial)
    run = Job(["kb", "run", "card", "427"])
    compare("`kb run card 427`", run, {"scikit-survival": script("sksurv_brier")})
    for size in sizes:
        at_size(scratch / f"peers-{size}", size)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        isolate(folder)
        main(Path(folder), [int(size) for size in sys.argv[1:]] or SIZES)
