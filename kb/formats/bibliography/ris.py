"""Reading RIS, which EndNote, Zotero, Mendeley and most databases write."""

import re
from collections.abc import Iterator
from typing import Any

from rispy.config import TAG_KEY_MAPPING
from rispy.parser import RisParser

from kb.errors import KbError, Problem
from kb.formats.bibliography import sources
from kb.formats.bibliography.sources import plain
from kb.formats.contents import Contents
from kb.model import Entry, Item
from kb.model.identifiers import BARE_DOI

TAGGED = re.compile(r"\ufeff?\s*([A-Za-z][A-Za-z0-9])\s{1,2}[-–—](?:\s|$)(.*)")
TAGS = {*TAG_KEY_MAPPING, "ED", "BT", "CT", "PU", "PI", "JI", "J9", "L3"}
LISTS = ["AU", "A1", "A2", "ED", "KW", "L1", "N1", "UR"]
# Web of Science has PU, PI, JI, J9 and, with Scopus, C7. EBSCO, as for CINAHL, puts the DOI in L3.
FIELDS = {
    "title": ("TI", "T1", "CT", "BT"),
    "series": ("T3",),
    "volume": ("VL",),
    "issue": ("IS",),
    "edition": ("ET",),
    "publisher": ("PB", "PU"),
    "place": ("CY", "PI"),
    "citekey": ("ID",),
}


def read_ris(text: str, path: str) -> Contents:
    parser = RisParser(
        mapping={tag: tag for tag in TAGS},
        list_tags=LISTS,
        delimiter_tags_mapping={},
        skip_unknown_tags=True,
    )
    entries, problems, files = [], [], {}
    for line, lines in _records(text):
        try:
            if not lines[0].startswith("TY"):
                if not any(line[:2] in ("TI", "T1", "AU", "A1") for line in lines):
                    continue  # what a database writes between its records
                raise KbError("it does not start with a line like `TY  - JOUR`. Add one.")
            if not lines[-1].startswith("ER  -"):
                raise KbError("it never ends. Close it with the line `ER  -`.")
            entries.append(Entry(line, _item(record := parser.parse("\n".join(lines))[0])))
            local = (url for url in record.get("UR", ()) if url.startswith("file:"))
            if field := "\n".join((*record.get("L1", ()), *local)):
                files[len(entries) - 1] = field
        except KbError as error:
            problems.append(sources.refused(path, line, error))
    if not entries and not problems and text.strip():
        problems.append(Problem(path, 1, "holds no RIS entry. One starts like `TY  - JOUR`."))
    return Contents(entries, problems, files=files)


def _records(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each record and its line. Given them all, rispy would join one without an end to the next."""
    start, lines = 0, list[str]()
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        found = TAGGED.match(line)
        tag = found[1].upper() if found and (found[1].isupper() or found[1].upper() in TAGS) else ""
        if lines and tag == "TY":
            yield start, lines
            lines = []
        if found and tag:
            start = start if lines else number
            lines.append(f"{tag}  - {found[2]}")
        elif lines and line.strip():
            lines.append(line)
        if tag == "ER":
            yield start, lines
            lines = []
    if lines:
        yield start, lines


def _item(record: dict[str, Any]) -> Item:
    def text(*tags: str) -> str:
        return next((plain(record[tag]) for tag in tags if record.get(tag)), "")

    def listed(*tags: str) -> list[str]:
        return [sources.one_line(plain(value)) for tag in tags for value in record.get(tag, ())]

    named = record["TY"].upper()
    entry_type = next((t for t, k in sources.KINDS.items() if named in k[2].split()), "misc")
    values: dict[str, Any] = {name: text(*tags) for name, tags in FIELDS.items()}
    container = text("T2", "JF", "JO", "BT", "JA", "J2", "JI", "J9")
    if container != values["title"]:
        values["series" if entry_type == "book" and container else "container"] = container
    values["issn" if re.match(r"\d{4}-?\d{3}[\dX]\b", text("SN")) else "isbn"] = text("SN")
    values["doi"] = text("DO") or next(filter(BARE_DOI.fullmatch, (text("L3"), text("M3"))), "")
    year, month = sources.year_and_month(text("PY", "Y1", "DA"))
    # In A2, Ovid lists on one line the authors whom the work cites. An article has no editor there.
    secondary = [name for name in listed("A2") if name.count(",") < 3 and entry_type != "article"]
    authors, editors = listed("AU", "A1"), secondary + listed("ED")
    item = Item(
        type=sources.kind(entry_type)[0],
        entry_type=entry_type,
        authors=tuple(name.rstrip(",") for name in authors),
        editors=tuple(name.rstrip(",") for name in editors),
        year=year,
        month=month or sources.year_and_month(text("DA"))[1],
        pages="-".join(filter(None, (text("SP"), text("EP")))) or text("C7"),
        url=re.split(r";\s*(?=https?:)", record.get("UR", [""])[0])[0],
        tags=sources.keywords(";".join(listed("KW"))),
        protected=tuple(name.rstrip(",") for name in authors + editors if _is_organisation(name)),
        body=sources.as_notes(text("AB", "N2"), listed("N1")),
        **values,
    )
    return sources.finished(item._replace(url="" if item.url.startswith("file:") else item.url))


def _is_organisation(name: str) -> bool:
    """People are `Family, Given`. EndNote ends an organisation's name with a comma."""
    return name.endswith(",") or ("," not in name and name.count(" ") > 1 and "." not in name)
