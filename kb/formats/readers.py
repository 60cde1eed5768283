"""Which reader takes which file. Each loads its parser when it is called."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from kb.formats import limits
from kb.formats.contents import Contents

ReadText = Callable[[int], str]  # the file's text, if it is within so many bytes
TEXT = (".md", ".markdown", ".txt")  # these do not say what a file is, nor does an unknown suffix


class Kind(NamedTuple):
    noun: str  # as in "read as a reading log"
    read: Callable[[Path, ReadText], Contents]
    suffixes: tuple[str, ...] = TEXT
    # The module whose `recognises(text)` must agree; without one, the suffix is enough.
    recogniser: str = ""


def _log(path: Path, text: ReadText) -> Contents:
    from kb.formats.log.reading import read_log

    return Contents(*read_log(text(limits.FILE_BYTES), str(path)))


def _anki_package(path: Path, _: ReadText) -> Contents:
    from kb.formats.anki.reading import read_package

    return read_package(path)


def _deck(path: Path, text: ReadText) -> Contents:
    from kb.formats.decks import read_deck

    return read_deck(text(limits.FILE_BYTES), str(path))


def _deck_table(path: Path, text: ReadText) -> Contents:
    from kb.formats.decks.table import read_table

    return read_table(text(limits.FILE_BYTES), str(path))


def _review_history(path: Path, text: ReadText) -> Contents:
    from kb.formats.review_csv import read_reviews

    return read_reviews(text(limits.HISTORY_BYTES), str(path))


def _bibtex(path: Path, text: ReadText) -> Contents:
    from kb.formats.bibliography.bibtex import read_bibtex

    return read_bibtex(text(limits.BIBLIOGRAPHY_BYTES), str(path))


def _ris(path: Path, text: ReadText) -> Contents:
    from kb.formats.bibliography.ris import read_ris

    return read_ris(text(limits.BIBLIOGRAPHY_BYTES), str(path))


def _medline(path: Path, text: ReadText) -> Contents:
    from kb.formats.bibliography.medline import read_medline

    return read_medline(text(limits.BIBLIOGRAPHY_BYTES), str(path))


def _csl_json(path: Path, text: ReadText) -> Contents:
    from kb.formats.bibliography.csl import read_csl

    return read_csl(text(limits.BIBLIOGRAPHY_BYTES), str(path))


def _note(path: Path, text: ReadText) -> Contents:
    from kb.formats.documents.paper_note import read_note

    return read_note(text(limits.FILE_BYTES), path)


def _notebook(path: Path, text: ReadText) -> Contents:
    from kb.formats.documents.text import read_notebook

    return read_notebook(text(limits.PAGE_BYTES), path)


def _page(path: Path, text: ReadText) -> Contents:
    from kb.formats.documents.text import read_page

    return read_page(text(limits.PAGE_BYTES), path)


def _document(path: Path, text: ReadText) -> Contents:
    from kb.formats.documents.text import read_document

    return read_document(text(limits.FILE_BYTES), path)


# By the names that `--as` takes. The first that fits a file reads it, so for text the order is:
# deck, note on one paper, reading log or list, any other document.
KINDS = {
    "bibtex": Kind("a BibTeX file", _bibtex, (".bib", ".bibtex", ".biblatex")),
    "ris": Kind("a RIS file", _ris, (".ris",)),
    "medline": Kind("a MEDLINE file", _medline, (".nbib", ".medline")),
    "csl-json": Kind("a CSL-JSON file", _csl_json, (".json",)),
    "anki": Kind("an Anki package", _anki_package, (".apkg", ".colpkg")),
    "table": Kind("a table of cards", _deck_table, (".csv", ".tsv"), "kb.formats.decks.table"),
    "deck": Kind("a deck", _deck, TEXT, "kb.formats.decks"),
    "reviews": Kind("a review history", _review_history, (".csv", ".tsv")),
    "notebook": Kind("a notebook", _notebook, (*TEXT, ".ipynb"), "kb.formats.documents.notebook"),
    "page": Kind("an HTML page", _page, (*TEXT, ".html", ".htm"), "kb.formats.documents.page"),
    "note": Kind("a note on one paper", _note, TEXT, "kb.formats.documents.paper_note"),
    "log": Kind("a reading log", _log, TEXT, "kb.formats.log.works"),
    "document": Kind("a document", _document, (*TEXT, ".rst", ".org", ".tex", ".qmd", ".rmd")),
}
SUFFIXES = {suffix for kind in KINDS.values() for suffix in kind.suffixes}
BIBLIOGRAPHIES = {s for name in ("bibtex", "ris", "medline") for s in KINDS[name].suffixes}


def _is_note_with_cards(path: Path, text: str) -> bool:
    from kb.formats.documents.paper_note import recognises

    return path.name.startswith("@") or recognises(text, has_cards=True)


def kind_of(path: Path, text: ReadText) -> str:
    """A bibliography is known by its text. Else each kind that has the suffix is asked in turn."""
    from kb.formats.bibliography.content import format_of

    suffix = path.suffix.lower() if path.suffix.lower() in SUFFIXES else ".txt"
    if suffix in (*TEXT, *BIBLIOGRAPHIES) and (kind := format_of(text(limits.BIBLIOGRAPHY_BYTES))):
        return kind
    limit = limits.HISTORY_BYTES if suffix in KINDS["reviews"].suffixes else limits.FILE_BYTES
    *asked, last = (name for name, kind in KINDS.items() if suffix in kind.suffixes)
    for name in asked:
        if name == "note" and path.name.startswith("@"):  # named after its citation key
            return name
        module = KINDS[name].recogniser
        if not module or import_module(module).recognises(text(limit)):
            return "note" if name == "deck" and _is_note_with_cards(path, text(limit)) else name
    return last
