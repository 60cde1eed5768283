"""What the formats share: kinds of entry, months, the abstract, and a source's final form."""

import html
import re
import unicodedata
from collections.abc import Iterable

from kb.errors import KbError, Problem
from kb.formats import limits
from kb.model import Item, tag_name
from kb.model.identifiers import find_arxiv, find_doi

MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
ABSTRACT = re.compile(r"^[-*+] Abstract: (.*(?:\n +[^-*+\s].*)*)", re.MULTILINE)
# A publisher's tags: those within a line, a section's heading, and those that part the text.
INLINE = re.compile(
    r"</?(?:mml:[\w-]+|(?:jats:)?(?:i|b|em|strong|italic|bold|su[bp]|scp?|span))(?: [^<>]*)?>"
)
HEADING = re.compile(r"<((?:jats:)?title|h[1-6])(?: [^<>]*)?>([^<]*)</\1>")
BLOCK = re.compile(r"</?(?:jats:)?(?:p|sec|title|br|list|list-item)(?: [^<>]*)?/?>")
OTHER = re.compile(r"</?jats:[\w-]+(?: [^<>]*)?/?>")
# Before an abstract, also where a program has dropped the tags and left `AbstractWe study`.
LABEL = re.compile(r"^(?:Abstract|ABSTRACT|Summary|SUMMARY)(?:[:.] +|(?=[A-Z][a-z ]))")
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")

# BibTeX's or BibLaTeX's entry type: kb's type, CSL's types and RIS's. The first to fit is taken.
KINDS = {
    "article": ("paper", "article-journal article-magazine article-newspaper", "JOUR EJOUR MGZN"),
    "inproceedings": ("paper", "paper-conference", "CONF CPAPER"),
    "conference": ("paper", "paper-conference", ""),
    "incollection": ("paper", "chapter entry-encyclopedia", "CHAP ECHAP ENCYC"),
    "inbook": ("paper", "chapter", ""),
    "book": ("book", "book", "BOOK EBOOK EDBOOK"),
    "mvbook": ("book", "book", ""),
    "collection": ("book", "book", ""),
    "proceedings": ("book", "book", ""),
    "manual": ("book", "book", ""),
    "booklet": ("book", "pamphlet", "PAMP"),
    "phdthesis": ("paper", "thesis", "THES"),
    "mastersthesis": ("paper", "thesis", ""),
    "thesis": ("paper", "thesis", ""),
    "techreport": ("paper", "report", "RPRT"),
    "report": ("paper", "report", ""),
    "unpublished": ("paper", "manuscript", "UNPB MANSCPT"),
    "online": ("post", "webpage post post-weblog", "ELEC WEB BLOG"),
    "electronic": ("post", "webpage", ""),
    "software": ("software", "software", "COMP"),
    "dataset": ("dataset", "dataset", "DATA"),
    "patent": ("paper", "patent", "PAT"),
    "misc": ("paper", "document article", "GEN"),
}


def kind(entry_type: str) -> tuple[str, str, str]:
    return KINDS.get(entry_type, KINDS["misc"])


def entry_type_of(item: Item) -> str:
    """The type to cite a source as. A plain `misc` is the one that needs no further field."""
    named = item.entry_type.lower()
    if re.fullmatch("[a-z]+", named) and named not in ("string", "comment", "preamble"):
        return named
    if item.type == "book":
        return "book"
    return "article" if item.type == "paper" and item.container else "misc"


def one_line(text: str) -> str:
    text = re.sub("ı(?=[\u0300-\u036f])", "i", text)  # TeX takes the dot off to make room
    return " ".join(unicodedata.normalize("NFC", UNPRINTABLE.sub(" ", text)).split())


def plain(text: str) -> str:
    """Text without the tags and entities that publishers put in it."""
    if "<" in text:
        text = HEADING.sub(lambda found: f" {found[2].strip(' :.')}: ", INLINE.sub("", text))
        text = OTHER.sub("", BLOCK.sub(" ", text)).strip()
    return re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), text)


def month_number(text: str) -> str:
    """`3` for March, mar and 03. Anything else, such as a season, stays."""
    name = text.lower().rstrip(".")
    if name.isalpha() and name[:3] in MONTHS:
        return str(MONTHS.index(name[:3]) + 1)
    return name.lstrip("0") if name.isdecimal() else text


def year_and_month(date: str) -> tuple[str, str]:
    """From 2024, 2024-03-01, 2024/03// or 2024 Mar 1."""
    found = re.search(r"(\d{4})(?:[-/](1[0-2]|0?[1-9])(?!\d))?", date)
    named = re.search(rf"(?i)\b(?:{'|'.join(MONTHS)})", date)
    month = (found and found[2]) or (named and named[0]) or ""
    return found[1] if found else date.strip("/"), month_number(month)


def keywords(text: str) -> tuple[str, ...]:
    return tuple(re.split("[;,]", text))


def as_notes(abstract: str, others: Iterable[str] = ()) -> str:
    """One line each, so that no note can be a heading or a fence."""
    abstract = LABEL.sub("", one_line(abstract))
    notes = [("Abstract", abstract), *(("Note", other) for other in others)]
    return "".join(f"- {label}: {line}\n" for label, text in notes if (line := one_line(text)))


def abstract_of(item: Item) -> str:
    found = ABSTRACT.search(item.body)
    return one_line(found[1]) if found else ""


def finished(item: Item) -> Item:
    """A source in the form in which its file will say it. A KbError if it cannot have a file."""
    item = item._replace(
        **{
            name: one_line(value) if isinstance(value, str) else _lines(value)  # type: ignore[arg-type]
            for name, value in zip(item._fields, item, strict=True)
            if value and name != "body" and isinstance(value, str | tuple)
        }
    )
    if not any((item.title, item.authors, item.editors, item.url, item.doi, item.arxiv)):
        raise KbError("it has no title, author, DOI or address. Give it one.")
    header = repr(item[:-1])
    if (
        len(header.encode()) > limits.CITATION_BYTES
        or header.count("[") + header.count("{") > limits.CITATION_BRACKETS
        or len(item.body) > limits.CITATION_NOTES
    ):
        raise KbError("its fields are too long for one source. Shorten them.")
    tags = (tag_name(tag.replace("*", "")) for tag in item.tags)  # MeSH stars its main topics
    return item._replace(
        type=item.type.lower() if item.type.lower() not in ("", "card", "method") else "paper",
        doi=find_doi(item.doi) or ("" if find_arxiv(item.doi) else item.doi),
        arxiv=find_arxiv(f"arxiv:{item.arxiv} {item.doi} {item.url} {item.container}"),
        pages=re.sub(r" ?[-\u2010-\u2015\u2212]+ ?", "-", item.pages),
        month=month_number(item.month),
        tags=tuple(dict.fromkeys(filter(None, tags))),
        protected=tuple(dict.fromkeys(item.protected)),
    )


def _lines(values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(filter(None, map(one_line, values)))


def refused(path: str, line: int, cause: object) -> Problem:
    return Problem(path, line, f"entry not imported: {cause}")
