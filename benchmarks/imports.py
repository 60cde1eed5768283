"""Importing BibTeX: kb beside papis, and ten times the input.

Usage: imports.py [PAPIS_ENTRIES]. papis gets that many (300), and its time for 10,000 is scaled
from them. The entries are simulated. One in twenty repeats an earlier paper under another key.
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import Job, head, isolate, once, row, side_by_side

SIZE = 10_000
SYLLABLES = "ba co di fen gra hu jo ka lin mor ne pa qui ros sa tu ven wa xi zel".split()


def bibliography(count: int) -> str:
    chance = random.Random(0)

    def words(number: int) -> str:
        return " ".join("".join(chance.choices(SYLLABLES, k=3)) for _ in range(number))

    papers: list[str] = []
    for n in range(count):
        names = [f"{words(1).title()}, {words(1).title()}" for _ in range(3)]
        fields = {
            "author": " and ".join(names + [rf"M{{\"u}}ller, {words(1).title()}"] * (n % 5 == 0)),
            "title": words(8).capitalize() + " with {LSTM}" * (n % 4 == 0),
            "journal": f"Journal of {words(2).title()}",
            "year": chance.randint(1980, 2025),
            "volume": chance.randint(1, 90),
            "pages": f"{n}--{n + 9}",
            "doi": f"10.5555/{n}",
            "keywords": ", ".join(chance.sample(SYLLABLES, 2)),
            "abstract": words(100) + r" in 95\% of cases." * (n % 10 == 0),
        }
        text = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
        papers.append(chance.choice(papers) if n % 20 == 19 else text)
    return "".join(f"@article{{key{n},\n{text}}}\n\n" for n, text in enumerate(papers))


def saved(scratch: Path, count: int) -> Path:
    path = scratch / f"{count}.bib"
    path.write_text(bibliography(count))
    return path


def kb_job(scratch: Path, count: int) -> Job:
    library = scratch / f"kb-{count}"

    def empty() -> None:
        shutil.rmtree(library, ignore_errors=True)
        subprocess.run(["kb", "init", library], check=True, capture_output=True)

    return Job(["kb", "--library", library, "import", saved(scratch, count)], empty)


def papis_job(scratch: Path, count: int) -> Job:
    """`papis bibtex read … import` adds the entries as they are, and looks nothing up."""
    library, config = scratch / "papis", scratch / ".config/papis/config"
    config.parent.mkdir(parents=True, exist_ok=True)
    config.write_text(f"[settings]\ndefault-library = papers\n[papers]\ndir = {library}\n")

    def empty() -> None:
        for folder in (library, scratch / ".cache/papis"):
            shutil.rmtree(folder, ignore_errors=True)
        library.mkdir()

    read = ["papis", "bibtex", "read", saved(scratch, count)]
    return Job(["timeout", 1800, *read, "import", "--all", "--batch"], empty)


def stamps(folder: Path) -> dict[Path, int]:
    return {path: os.stat(path).st_ctime_ns for path in folder.rglob("*")}


def main(scratch: Path, few: int) -> None:
    small, large = kb_job(scratch, SIZE // 10), kb_job(scratch, SIZE)
    tenth, whole = side_by_side(small, large, runs=3)
    library = scratch / f"kb-{SIZE}"
    before = stamps(library)
    indexing, again = once(Job(large.command)), once(Job(large.command))
    written = len(stamps(library).items() - before.items())
    start, papis = once(papis_job(scratch, 1)), once(papis_job(scratch, few))
    scaled = start.seconds + (papis.seconds - start.seconds) * (SIZE - 1) / (few - 1)

    head("import", "entries", "sources made", "time and memory")
    for count, timing in ((SIZE // 10, tenth), (SIZE, whole)):
        row("kb", f"{count:,}", f"{len(list(scratch.glob(f'kb-{count}/papers/*.md'))):,}", timing)
    row("kb, the same file again, with the first index", f"{SIZE:,}", "", indexing)
    row("kb, the same file again", f"{SIZE:,}", f"{written} files written", again)
    row("papis, one run", f"{few:,}", f"{len(list(scratch.glob('papis/*/info.yaml'))):,}", papis)
    head("ratio", "value")
    how = "" if few == SIZE else f" (scaled linearly from {few:,} to {scaled:,.0f} s)"
    row(f"papis{how} to kb, at {SIZE:,} entries", f"{scaled / whole.seconds:.1f}")
    row("kb's first import to the same file again", f"{whole.seconds / again.seconds:.1f}")
    row(f"kb at {SIZE:,} to kb at {SIZE // 10:,}", f"{whole.seconds / tenth.seconds:.1f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        isolate(folder)
        main(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 300)
