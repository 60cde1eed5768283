"""Keeping the index's passages true to its items.

The index only notes which items have changed. Their passages are made here, when a search first
needs them.
"""

from sqlite3 import Connection

from kb.index import Index
from kb.index.cache import healing
from kb.search.passages import Text, of_markdown
from kb.search.words import terms


@healing
def update(index: Index) -> None:
    """Call this after `Index.refresh`, and before reading passages."""
    if not index.rows("SELECT 1 FROM unsplit LIMIT 1"):
        return
    with index.writing() as db:
        gone = "SELECT id FROM passages WHERE n IN unsplit"
        db.execute(f"DELETE FROM passage_terms WHERE rowid IN ({gone})")
        db.execute("DELETE FROM passages WHERE n IN unsplit")
        changed = db.execute(
            "SELECT n, words.title, labels, body FROM items JOIN words ON words.rowid = n"
            " WHERE n IN unsplit AND type != 'method'"
        )
        for n, title, labels, body in changed:
            _add(db, n, title, labels, of_markdown(body, title) or [Text("")])
        db.execute("DELETE FROM unsplit")


def _add(db: Connection, n: int, title: str, labels: str, texts: list[Text]) -> None:
    heading = " ".join(terms(f"{title}\n{labels}"))
    for text, kind, page in texts:
        row = (n, kind, page, text)
        passage = db.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
        db.execute(
            "INSERT INTO passage_terms (rowid, title, body) VALUES (?, ?, ?)",
            (passage, heading, " ".join(terms(text))),
        )
