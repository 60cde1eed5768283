"""Search by words and by meaning, and embedding. Usage: search.py [ITEMS] [PEER'S PYTHON]

The libraries are of English sentences, cut from the documentation that comes with Python, since a
model takes several tokens for each made-up word. The peer is sentence-transformers, with the same
model and the same passages. It brings PyTorch, so it gets an environment of its own.
Times are processor time, with PyTorch on one thread, so that neither gains from idle cores.
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from pydoc_data.topics import topics
from statistics import median

from libraries import QUERIED_TAG, notes
from timing import Job, Timing, head, isolate, once, row, side_by_side

import kb
from kb.search.store import embedded_text

PEERS = Path(__file__).parent / "peers"
QUESTION = "when is an exception raised by a generator?"


def write_library(root: Path, size: int) -> None:
    """Nine cards of about three sentences to each paper of about fifteen."""
    dice, text = random.Random(0), " ".join(" ".join(topics.values()).split())
    sentences = sorted(set(re.findall(r"(?<=\. )[A-Z][A-Za-z ,’-]{30,200}\.", text)))

    def prose(count: int) -> str:
        return " ".join(dice.choices(sentences, k=1 + int(dice.expovariate(1 / count))))

    for folder in ("cards", "papers"):
        (root / folder).mkdir(parents=True)
    (root / "kb.yaml").write_text("format: 1\n")
    for number, note in enumerate(notes(size, seed=0)):
        title = " ".join(dice.choice(sentences).split()[1:7])
        header = f"---\ntitle: {json.dumps(title)}\ntags: [{', '.join(note.tags)}]\n---\n"
        if number % 10:
            body = f"## Question\n{dice.choice(sentences)}\n## Answer\n{prose(2)}\n"
        else:
            body = prose(15)
        (root / ("cards" if number % 10 else "papers") / f"{note.id}.md").write_text(header + body)


def peer_python() -> Path:
    folder = Path(__file__).parent / ".peers" / "sentence-transformers"
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/pip", "install", "--quiet", "sentence-transformers"], check=True)
    return folder / "bin/python"


def warm(library: Path) -> list[str]:
    """The median and the slowest call in a running process, as the question is typed."""
    base = kb.open(library)
    base.search(QUESTION)
    times = []
    for end in range(1, len(QUESTION) + 1):
        start = time.process_time()
        base.search(QUESTION[:end], prefix=True, refresh=False)
        times.append((time.process_time() - start) * 1000)
    return [f"{median(times):.1f} ms", f"{max(times):.1f} ms"]


def spent(timing: Timing) -> Timing:
    return timing._replace(seconds=timing.cpu)


def compare(work: str, ours: Timing, peer: str, theirs: Timing, goal: float) -> None:
    ratio = theirs.cpu / ours.cpu
    verdict = f"{goal:.2g}x" + ", **missed**" * (ratio < goal)
    row(work, spent(ours), peer, spent(theirs), f"{ratio:.2f}x", verdict)


def main(scratch: Path, size: int, python: Path) -> None:
    library, texts, vectors = scratch / "library", scratch / "texts.json", scratch / "vectors.npy"
    write_library(library, size)
    time.sleep(3)  # until the files have settled
    command: list[object] = ["kb", "--library", library]
    query, search = (
        Job([*command, "query", f"tag:{QUERIED_TAG}"]),
        Job([*command, "search", QUESTION]),
    )

    first_index, first_search = once(query), once(search)
    head(f"{size:,} items", "kb", "peer", "peer's time", "ratio", "goal")
    row(
        "first search, after the first index",
        spent(first_search),
        "first index",
        spent(first_index),
        "",
        "",
    )
    ours, theirs = side_by_side(search, query)
    compare("search by words", ours, "tag query", theirs, 1 / 1.5)
    typing = {"words": warm(library)}

    # Both download their model outside the time.
    texts.write_text('["a text"]')
    peer_embed = Job([python, PEERS / "st_embed.py", texts, vectors])
    once(peer_embed)
    subprocess.run(["kb", "init", scratch / "empty"], check=True, capture_output=True)
    once(Job(["kb", "--library", scratch / "empty", "embed"]))
    base = kb.open(library)
    passages = base.index.rows(
        "SELECT title, text FROM passages JOIN words ON words.rowid = n WHERE digest"
    )
    texts.write_text(json.dumps([embedded_text(*passage) for passage in passages]))
    ours, theirs = once(Job([*command, "embed"])), once(peer_embed)
    work, peer = f"embedding {len(passages):,} passages", "sentence-transformers"
    compare(work, ours, peer, theirs, 2)
    ours, theirs = side_by_side(
        search, Job([python, PEERS / "st_search.py", vectors, QUESTION]), runs=3
    )
    compare("search by meaning", ours, peer, theirs, 10)
    typing["meaning"] = warm(library)
    head("as one types, by", "median", "slowest")
    for name, cells in typing.items():
        row(name, *cells)


if __name__ == "__main__":
    items = int(sys.argv[1]) if sys.argv[1:] else 10_000
    peer = Path(sys.argv[2]) if sys.argv[2:] else peer_python()
    with tempfile.TemporaryDirectory() as folder:
        isolate(folder)
        os.environ["OMP_NUM_THREADS"] = "1"
        main(Path(folder), items, peer)
