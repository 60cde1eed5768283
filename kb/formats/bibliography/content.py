"""Telling a bibliography by its text, whatever its file is called. No parser is loaded for it."""

import re

MEDLINE = re.compile(r"\s*PMID-\s*\d+\s*\n[A-Z]")
RIS = re.compile(r"^\W{0,4}TY\s{1,2}[-–—] ", re.MULTILINE)
RIS_END = re.compile(r"^\W{0,4}ER\s{1,2}[-–—]|\Z", re.MULTILINE)
BIBTEX = re.compile(r"^[ \t]*@[a-zA-Z]+\s*\{", re.MULTILINE)
CSL = re.compile(r'\s*\[\s*\{(?=[\s\S]*?"title"\s*:)(?=[\s\S]*?"(?:issued|container-title)"\s*:)')
MARKDOWN = re.compile(r"^(?:```|~~~|#+ )", re.MULTILINE)


def format_of(text: str) -> str:
    """The name of its kind of file; nothing for a text that only quotes some entries."""
    text = text.replace("\r", "\n")
    if MEDLINE.match(text):
        return "medline"
    if CSL.match(text):
        return "csl-json"
    for name, start, share, end in (
        ("ris", RIS, 0.3, _end_of_record),  # Ovid puts long links between its records
        ("bibtex", BIBTEX, 0.8, lambda entry: entry.rfind("}")),
    ):
        above, *entries = start.split(text)
        if entries:
            ends = list(map(end, entries))
            between = "\n".join([above, *(e[at:] for e, at in zip(entries, ends, strict=True))])
            others = len(" ".join(re.sub("%.*", "", between).split()))
            if sum(ends) >= share * (sum(ends) + others) and not MARKDOWN.search(between):
                return name
    return ""


def _end_of_record(record: str) -> int:
    found = RIS_END.search(record)
    return found.start() if found else 0
