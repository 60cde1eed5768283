"""nDCG@10 on judged questions. Usage: search_quality.py FOLDER, of a data set in BEIR's layout

The folder has corpus.jsonl, queries.jsonl and qrels/test.tsv. kb's settings were chosen on the
first, third, fifth … of SciFact's questions, so the other half is the one to quote.
"""

import csv
import json
import sys
import tempfile
from math import log2
from pathlib import Path
from statistics import mean

from timing import head, isolate, row

from kb.api import KnowledgeBase, init


def ndcg(ranked: list[str], relevant: set[str]) -> float:
    gain = sum(1 / log2(rank + 2) for rank, name in enumerate(ranked) if name in relevant)
    return gain / sum(1 / log2(rank + 2) for rank in range(min(10, len(relevant))))


def records(file: Path) -> dict[str, dict[str, str]]:
    with file.open(encoding="utf-8") as lines:
        return {record["_id"]: record for record in map(json.loads, lines)}


def main(library: Path, data: Path) -> None:
    init(library, starter=False)
    (library / "papers").mkdir(exist_ok=True)
    corpus, questions = records(data / "corpus.jsonl"), records(data / "queries.jsonl")
    names = list(corpus)
    for number, paper in enumerate(corpus.values()):
        text = f"---\ntitle: {json.dumps(paper['title'])}\n---\n{paper['text']}\n"
        (library / "papers" / f"d{number}.md").write_text(text, encoding="utf-8")
    relevant: dict[str, set[str]] = {}
    with (data / "qrels" / "test.tsv").open(encoding="utf-8") as lines:
        for judged in csv.DictReader(lines, delimiter="\t"):
            if int(judged["score"]):
                relevant.setdefault(judged["query-id"], set()).add(judged["corpus-id"])
    base = KnowledgeBase(library)
    head("search by", "first half", "other half", "all")
    for mode in ("words", "meaning"):
        if mode == "meaning":
            base.embed()
        scores = [
            ndcg([names[int(hit.id[1:])] for hit in base.search(questions[name]["text"])], wanted)
            for name, wanted in relevant.items()
        ]
        row(mode, *(f"{mean(part):.3f}" for part in (scores[::2], scores[1::2], scores)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        isolate(folder)
        main(Path(folder) / "library", Path(sys.argv[1]))
