"""Keeping the index's passages true to its items.

The index only notes which items have changed. Their passages are made here, when a search first
needs them.
"""

from hashlib import blake2b
from sqlite3 import Connection

from kb.index import Index
from kb.index.cache import healing
from kb.markup.cloze import filled_in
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
            _add(db, n, title, labels, of_markdown(body, title))
        db.execute("DELETE FROM unsplit")
        db.execute("REPLACE INTO meta VALUES ('passages', random())")


def version(index: Index) -> int:
    """A number that changes whenever the passages do."""
    return sum(index.column("SELECT value FROM meta WHERE name = 'passages'"))


def embedded_text(title: str, passage: str) -> str:
    """What the model reads. The title tells it what the passage is about."""
    return f"{filled_in(title)}\n{passage}".strip()


def _digest(text: str) -> int | None:
    digest = blake2b(text.encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True) if text else None


def _add(db: Connection, n: int, title: str, labels: str, texts: list[Text]) -> None:
    heading = " ".join(terms(f"{title}\n{labels}"))
    for text, kind, page in texts:
        digest = None if kind == "code" else _digest(embedded_text(title, text))
        row = (n, kind, page, digest, text)
        passage = db.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid
        db.execute(
            "INSERT INTO passage_terms (rowid, title, body) VALUES (?, ?, ?)",
            (passage, heading, " ".join(terms(text))),
        )
