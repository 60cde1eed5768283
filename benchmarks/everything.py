"""Every command and every Python entry point. Usage: everything.py [ITEMS…]

Each cell is one run, after the index is built. Neo4j, PDFs and routes have benchmarks of their own.
"""

import sys
import tempfile
from pathlib import Path

from libraries import QUERIED_TAG, notes, write_library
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
    ("graph related 51", ""),  # the first infers which items are alike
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
    ("import {}/renumbered.md", ""),
    ("search kaplan", "search('kaplan')"),
    ("duplicates", "duplicates()"),
    ("merge 60 61", "merge(62, 63)"),
    ("rm 64", "remove(65)"),
    ("restore 64", "restore(65)"),
    ("tag list", "tags()"),
    ("tag add later tag:topic_150", "add_tag('sooner', 'tag:topic_150')"),
    ("tag remove later", "remove_tag('sooner')"),
    ("tag rename topic_000 first", "rename_tag('topic_001', 'second')"),
    ("add concept Kaplan", "add_concept('Brier')"),
    ("query concept:Kaplan", "concepts()"),
    ("highlights p7", "highlights('p7')"),
    ("trust", "update(70, title='Tides')"),
    ("run card runs", "answer(70, 'The moon.')"),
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
    for name, first in ("log", size), ("renumbered", size + 1):  # a hundred cards move up by one
        cards = (f"- {n}: {note.title}\n" for n, note in enumerate(notes(100, seed=1), first))
        (scratch / f"{name}.md").write_text("## Cards\n" + "".join(cards))
    env = ["env", f"--chdir={library}", "EDITOR=true", "VISUAL="]
    cells = [(str(once(Job([*env, "kb", "query", TAG]))), "")]

    def settle() -> None:
        """So that no row pays for indexing what the row before it wrote."""
        if written:
            once(Job([*env, "kb", "query", "id:1"]))

    written = False
    for command, call in WORK:
        written = written or command.startswith("add")
        if "renumbered" in command:
            once(Job([*env, "kb", "import", scratch / "log.md"]))
            (scratch / "renumbered.md").replace(scratch / "log.md")
        words = command.replace("renumbered", "log").replace("{}", str(scratch)).split()
        timing, python = once(Job([*env, "kb", *words], settle, keys="q\n")), ""
        if call:
            code = CALL.format(call.replace("{}", str(scratch)))
            process = once(Job([*env, sys.executable, "-c", code], settle))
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
