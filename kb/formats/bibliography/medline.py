"""Reading MEDLINE, which PubMed saves under the name "PubMed format" and as `.nbib`."""

import re
from collections import defaultdict

from kb.errors import KbError
from kb.formats.bibliography import sources
from kb.formats.contents import Contents
from kb.model import Entry, Item

START = re.compile(r"^(?=\ufeff?PMID-)", re.MULTILINE)
TAGGED = re.compile(r"^\ufeff?([A-Z]{2,4})[ \xa0]{0,2}[-–—](?:[ \xa0]|$)", re.MULTILINE)
FIELDS = {
    "container": ("JT", "TA", "BTI"),
    "series": ("CTI",),
    "volume": ("VI",),
    "issue": ("IP",),
    "edition": ("EN",),
    "publisher": ("PB",),
    "isbn": ("ISBN",),
}


def read_medline(text: str, path: str) -> Contents:
    above, *records = START.split(re.sub(r"\r\n?", "\n", text))
    entries, problems, line = [], [], 1 + above.count("\n")
    if TAGGED.search(above) or (above.strip() and not records):
        cause = "it does not start with a line like `PMID- 123`. Save it in PubMed's own format."
        problems.append(sources.refused(path, 1, cause))
    for record in records:
        parts = TAGGED.split(record)
        try:
            entries.append(Entry(line, _item([*zip(parts[1::2], parts[2::2], strict=True)])))
        except KbError as error:
            problems.append(sources.refused(path, line, error))
        line += record.count("\n")
    return Contents(entries, problems)


def _item(lines: list[tuple[str, str]]) -> Item:
    record: dict[str, list[str]] = defaultdict(list)
    for tag, value in lines:
        record[tag].append(sources.one_line(value))

    def text(*tags: str) -> str:
        return next((value for tag in tags for value in record[tag]), "")

    def identifier(kind: str) -> str:
        ids = (value.rpartition(f" [{kind}]")[0] for value in record["LID"] + record["AID"])
        return next(filter(None, ids), "")

    entry_type = "article" if not record["BTI"] else "incollection" if record["TI"] else "book"
    people = "FAU" if record["FAU"] else "AU"  # records from before 2002 may have initials alone
    year, month = sources.year_and_month(text("DP"))
    # Without pages, the publisher's own id of the place is the article's number.
    numbers = (value.removesuffix(" [pii]") for value in record["LID"])
    number = next((number for number in numbers if re.fullmatch(r"[a-z]*\d{1,8}", number)), "")
    item = Item(
        type=sources.kind(entry_type)[0],
        entry_type=entry_type,
        title=re.sub(r"(?<!\.\w)\.$", "", text("TI", "BTI", "TT")),  # PubMed adds the full stop
        authors=tuple(
            name if tag == "CN" else _name(name) for tag, name in lines if tag in (people, "CN")
        ),
        editors=tuple(map(_name, record["FED"] or record["ED"])),
        year=year,
        month=month,
        pages=text("PG") or number,
        place=text("PL") if record["BTI"] else "",
        issn=text("IS").partition(" ")[0],
        doi=identifier("doi"),
        url=f"https://pubmed.ncbi.nlm.nih.gov/{text('PMID')}/" * text("PMID").isdecimal(),
        # `Carcinoma, Renal Cell/*therapy` is one heading, with a qualifier.
        tags=tuple(tag.partition("/")[0].replace(",", "") for tag in record["MH"] + record["OT"]),
        protected=tuple(record["CN"]),
        body=sources.as_notes(text("AB", "OAB")),
    )
    item = item._replace(**{name: text(*tags) for name, tags in FIELDS.items()})  # type: ignore[arg-type]
    return sources.finished(item._replace(container="") if entry_type == "book" else item)


def _name(name: str) -> str:
    """`de Hoon MJL` as `de Hoon, MJL`."""
    name = sources.one_line(name)
    return name if "," in name else re.sub(r" (?=[A-Z]{1,4}(?: Jr| Sr| \d\w\w)?$)", ", ", name)
