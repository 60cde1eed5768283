"""Every command and every Python entry point, then the peers. Usage: everything.py [ITEMS…]

Each cell is one run, after the index is built. The Neo4j rows are in neo4j_sync.py.
"""

import sys
import tempfile
from pathlib import Path

import against_peers
from libraries import QUERIED_TAG, write_library
from timing import Job, head, isolate, once, row

SIZES = [100, 10_000, 100_000]
TAG = f"tag:{QUERIED_TAG}"
# The command, with {} for a scratch folder, and the same work from Python. Order matters.
WORK = [
    (f"query {TAG}", f"query('{TAG}')"),
    ("query kaplan", "query('kaplan')"),
    ("query --format json", "frame()"),
    ("show 50", "get(50), base.sections(50), base.history(50)"),
    ("due", "due()"),
    ("review", "review()"),
    ("grade 50 good", "grade(51, 'good')"),
    ("undo", "undo()"),
    ("suspend 50", "suspend(51)"),
    ("resume 50", "resume(51)"),
    ("stats", "stats()"),
    ("optimize --dry-run", "optimize(dry_run=True)"),
    ("check --no-run", "check()"),
    ("gaps", "gaps()"),
    ("graph related 50", "related(50)"),
    ("graph plan 50", "plan(50)"),
    ("graph path 50 p7", "path(50, 'p7')"),
    ("graph topics", "topics()"),
    (f"graph view {TAG} --output {{}}/map.html", "graph()"),
    (f"export turtle {TAG}", f"rdf('{TAG}')"),
    ("export graphml", "elements()"),
    ("export bibtex", ""),
    ("export reviews", ""),
    ("sparql ASK{?s?p?o}", "sparql('ASK {?s ?p ?o}')"),
    ("add card Odds", "add_card('Risk')"),
    ("add paper Tides --offline", "add_paper('Waves', offline=True)"),
    ("edit 50", ""),
    ("mv 50 fifty", "move(51, 'fifty-one')"),
    ("import {}/one.md", "import_files('{}/two.md')"),
    ("run card runs", ""),
    ("run method kaplan_meier", ""),
    ("methods", ""),
    ("init", ""),
]
# A call is timed in a new process, so its imports count, but not Python's start.
CALL = """
import time, kb
base = kb.open()
start = time.perf_counter()
base.{}
open("../seconds", "w").write(str(time.perf_counter() - start))
"""


def measure(scratch: Path, size: int) -> list[tuple[str, str]]:
    library = scratch / "library"
    write_library(library, cards=size * 9 // 10, papers=size // 10, reviews=2 * size, seed=size)
    (library / "cards" / "runs.md").write_text("## Code\n```python\nprint(1)\n```\n")
    for name in ("one", "two"):
        (scratch / f"{name}.md").write_text(f"## Papers\n- Paper {name}\n  - Authors: Writer\n")
    env = ["env", f"--chdir={library}", "EDITOR=true", "VISUAL="]
    cells = [(str(once(Job([*env, "kb", "query", TAG]))), "")]
    for command, call in WORK:
        words = command.replace("{}", str(scratch)).split()
        timing, python = once(Job([*env, "kb", *words], keys="q\n")), ""
        if call:
            code = CALL.format(call.replace("{}", str(scratch)))
            process = once(Job([*env, sys.executable, "-c", code]))
            python = str(process._replace(seconds=float((scratch / "seconds").read_text())))
        cells.append((str(timing), python))
    return cells


def main(scratch: Path, sizes: list[int]) -> None:
    columns = [measure(scratch / str(size), size) for size in sizes]
    for side, what in enumerate(("command", "Python call")):
        head(what, *(f"{size:,} items" for size in sizes))
        for names, *cells in zip([("query, with no index yet", ""), *WORK], *columns, strict=True):
            if name := names[side].replace("{}/", ""):
                row(f"`{name}`", *(cell[side] for cell in cells))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        isolate(folder)
        chosen = [int(size) for size in sys.argv[1:]] or SIZES
        main(Path(folder), chosen)
        against_peers.main(Path(folder), chosen)
