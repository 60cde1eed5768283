"""Keeping the index true to the sources' PDFs, and the CITES edges that come from them.

`Index.refresh` never looks at a PDF, so a query or a grade takes no longer for them. Whatever needs
their text or their edges calls `update` after it.
"""

from collections.abc import Mapping
from contextlib import suppress
from sqlite3 import Connection

from kb.errors import KbError
from kb.index.cache import Index, healing
from kb.index.citations import Sought, Work
from kb.index.pdfs import PdfCache, pdf_cache
from kb.library.attachments import Attachments

WORKS = "SELECT key, iif(title = id, '', title), authors, doi, arxiv, url FROM items"


@healing
def update(index: Index, most: int | None = None) -> None:
    """With `most`, only so many PDFs are looked at, of those that the index has not yet seen."""
    unseen = f"WHERE digest IS NULL LIMIT {most}" if most is not None else ""
    if not (rows := index.rows(f"SELECT key, pdf, digest FROM attachments {unseen}")):
        return
    with pdf_cache(index.library) as cache:
        digests = _digests(index, cache, {key: pdf for key, pdf, _ in rows})
        changed = {key: digests.get(key, "") for key, _, was in rows if was != digests.get(key, "")}
        if changed or index.rows("SELECT 1 FROM unsought LIMIT 1"):
            with index.writing() as db:
                db.executemany("UPDATE attachments SET digest = ?2 WHERE key = ?1", changed.items())
                _update_citations(db, cache, changed)


def _digests(index: Index, cache: PdfCache, named: Mapping[str, str]) -> dict[str, str]:
    """Of the PDFs that are here, may be opened and can be read."""
    attachments, files = Attachments(index.library), {}
    for key, pdf in named.items():
        with suppress(KbError):
            files[key] = str(attachments.locate(pdf))
    found = zip(files, cache.read(list(files.values())), strict=True)
    return {key: digest for key, digest in found if isinstance(digest, str)}


def _update_citations(db: Connection, cache: PdfCache, changed: Mapping[str, str]) -> None:
    """A changed PDF is searched for every source, and the others for the sources that changed."""
    known, works = dict(db.execute("SELECT * FROM sought")), {}
    for row in db.execute(f"{WORKS} WHERE type NOT IN ('card', 'method')"):
        works[row[0]] = Work(*row)
    new = [work for key, work in works.items() if known.get(key) != repr(work)]
    stale = [(key,) for key in known if key not in works] + [(work.key,) for work in new]
    db.executemany("DELETE FROM edges WHERE end = ? AND relation = 'CITES'", stale)
    db.executemany("DELETE FROM edges WHERE start = ? AND relation = 'CITES'", zip(changed))
    db.executemany("DELETE FROM sought WHERE key = ?", stale)
    db.executemany("INSERT INTO sought VALUES (?, ?)", ((work.key, repr(work)) for work in new))
    db.execute("DELETE FROM unsought")
    every, recent = Sought(works.values() if changed else ()), Sought(new)
    for key, digest in db.execute("SELECT key, digest FROM attachments WHERE digest != ''"):
        if key in changed or new:
            cited = (every if key in changed else recent).cited_in(cache.references(digest))
            edges = ((key, end) for end in cited if end != key)
            db.executemany("INSERT OR IGNORE INTO edges VALUES (?, 'CITES', ?)", edges)
