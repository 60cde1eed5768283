"""Putting sources, cards and methods into the index."""

import re
from sqlite3 import Connection
from typing import TYPE_CHECKING

from kb.errors import FileError, Problem
from kb.index.concepts import CONFLICTED, all_concepts, update_concepts
from kb.index.edges import Subjects, edges_of, method_edges
from kb.index.links import add_links, forget_links, settle_links
from kb.index.methods import all_methods, update_own_methods
from kb.index.owners import add_uids, settle_uids
from kb.index.reviews import Reviews
from kb.library.document import Document
from kb.library.folder import OWN_METHODS, file_key, is_conflicted_copy
from kb.markup.cloze import blanked, numbers
from kb.markup.sections import Sections, split_card
from kb.model import Item, key, method_key, renamed_tags, tag_name
from kb.model.words import other_spellings
from kb.snippets.imports import imported_names

if TYPE_CHECKING:
    from kb.index.cache import Index

CODE_HEADING = re.compile(r"^[ #*_]*code[ #*_:]*$", re.IGNORECASE | re.MULTILINE)
SECTION_HEADING = re.compile(r"#+\s*(question|answer|code|notes)\s*:?\s*$", re.IGNORECASE)


def put_methods(index: "Index") -> None:
    """Index the methods afresh, with their tags as the user has renamed them."""
    db, renames = index.db, index.settings.renamed_tags
    db.execute("DELETE FROM method_names")
    db.execute("DELETE FROM words WHERE rowid IN (SELECT n FROM items WHERE type = 'method')")
    db.execute("DELETE FROM items WHERE type = 'method'")
    db.execute("DELETE FROM edges WHERE start GLOB 'method:*' AND relation = 'TAGGED'")
    for method in all_methods(index).values():
        method = method._replace(tags=renamed_tags(method.tags, renames))
        item = Item(method.id, "method", method.title, tags=method.tags, body=method.summary)
        names = (
            (tag_name(name), method_key(method.id), name in method.names)
            for name in (method.id, method.title, *method.names)
        )
        db.executemany("REPLACE INTO method_names VALUES (?, ?, ?)", names)
        _insert(db, method_key(method.id), None, item, runnable=True)
        db.executemany("REPLACE INTO edges VALUES (?, ?, ?)", method_edges(method))


def update_items(index: "Index", changes: dict[str, int | None]) -> set[str]:
    """Index these files again, by their new stamps; None marks one that is gone.

    Returns the keys of the cards whose history may now be another.
    """
    db, moves = index.db, Reviews(index).moves
    uids: set[str] = set()
    # Any change may free the id that a shadowed file is waiting for.
    changes = dict(db.execute("SELECT path, stamp FROM files WHERE shadowed")) | changes
    if concepts := [path for path in changes if path.startswith("concepts/")]:
        update_concepts(index, {path: changes.pop(path) for path in concepts})
    if OWN_METHODS in changes:
        linked = update_own_methods(index, changes.pop(OWN_METHODS))
        put_methods(index)
        stamps = db.execute("SELECT path, stamp FROM files")
        changes = {path: stamp for path, stamp in stamps if path in linked} | changes
    subjects = Subjects(all_methods(index).values(), all_concepts(index).values())
    for (path,) in db.execute("SELECT path FROM files").fetchall():
        if path in changes:
            uids |= _forget(db, path)
            db.execute("DELETE FROM files WHERE path = ?", [path])
    for path, stamp in changes.items():
        if stamp is not None:
            db.execute("INSERT INTO files (path, stamp) VALUES (?, ?)", [path, stamp])
            try:
                if is_conflicted_copy(path):
                    raise FileError(path, 1, CONFLICTED)
                document = index.library.document(path)
            except FileError as error:
                _report(db, error.problem)
                continue
            if _wins_its_id(db, document, uids):
                _add(db, document, subjects)
                uids.update(add_uids(db, document.item, moves, index.settings.format))
    cards, copies = settle_uids(db, uids)
    for problem in copies:
        _leave_out(db, problem)
    settle_links(db)
    return cards


def _wins_its_id(db: Connection, document: Document, uids: set[str]) -> bool:
    """Of two files with one id, the one that is named after it wins, and not its copy."""
    path, item_key = document.path, key(document.item.id)
    for (rival,) in db.execute("SELECT path FROM items WHERE key = ?", [item_key]).fetchall():
        winner, loser = sorted((path, rival), key=lambda file: (file_key(file) != item_key, file))
        message = f'has the id "{document.item.id}", as {winner} does, and is left out.'
        uids |= _leave_out(db, Problem(loser, 1, f"{message} Change its id."))
        names = [f", as {file} does," for file in (loser, winner)]  # for a third file that lost
        db.execute("UPDATE problems SET message = replace(message, ?, ?)", names)
        return winner == path
    return True


def _leave_out(db: Connection, problem: Problem) -> set[str]:
    uids = _forget(db, problem.path)
    db.execute("UPDATE files SET shadowed = 1 WHERE path = ?", [problem.path])
    _report(db, problem)
    return uids


def _add(db: Connection, document: Document, subjects: Subjects) -> None:
    path, item = document.path, document.item
    item_key = key(item.id)
    for problem in document.remarks():
        _report(db, problem)
    sections = Sections("", "", "", None)
    # Parsing every card would double the time.
    if item.is_card and ("{{" in item.body or CODE_HEADING.search(item.body)):
        sections = split_card(item.body, path, document.body_line)
    if sections.idle_code_line:
        message = "nothing here will run. A card has fences of one kind: ```python or ```r."
        _report(db, Problem(path, sections.idle_code_line, message, serious=False))
    snippet = sections.snippet
    _insert(db, item_key, path, item, snippet is not None, sections.question)
    db.executemany("REPLACE INTO groups VALUES (?, ?)", ((item_key, key(g)) for g in item.groups))
    if item.pdf:
        db.execute("INSERT INTO attachments (key, pdf) VALUES (?, ?)", [item_key, item.pdf])
    imported = imported_names(snippet.code) if snippet and snippet.language == "python" else set()
    edges = list(edges_of(item, imported, subjects))
    add_links(db, item, (edge.end for edge in edges if edge.relation == "LINKS_TO"))
    db.executemany("INSERT OR IGNORE INTO edges VALUES (?, ?, ?)", edges)


def _insert(
    db: Connection, item_key: str, path: str | None, item: Item, runnable: bool, question: str = ""
) -> None:
    year = re.search(r"\b[0-9]{3,4}(?![0-9])", item.year)
    hidden = numbers(f"{item.title}\n{question}") if item.is_card else []

    def title(*blanks: int) -> str:
        text = item.title or (" ".join(question.split()) if hidden else _first_line(item))
        return (blanked(text, *blanks) if hidden else text)[
            : None if item.title else 200
        ] or item.id

    row = (
        *(item_key, path, _position(item), item.id, item.type, title(*hidden)),
        *("\n".join(item.tags), "\n".join(item.authors), year and int(year[0])),
        *(item.url, item.doi, item.arxiv, item.status, item.idea, runnable),
        *(_read_date(item.read), item.drill, " ".join(map(str, hidden))),
    )
    n = db.execute(f"INSERT INTO items VALUES (NULL{', ?' * len(row)})", row).lastrowid
    if item.type != "method":
        db.execute("INSERT OR IGNORE INTO unsplit VALUES (?)", [n])
    db.executemany("INSERT INTO clozes VALUES (?, ?, ?)", ((n, c, title(c)) for c in hidden))
    names = "\n".join((item.id, item.citekey, *item.authors, *item.tags))
    labels = "\n".join((names, item.url, item.doi, item.arxiv))
    spellings = other_spellings(f"{item.title}\n{names}\n{item.body}")
    db.execute(
        "INSERT INTO words (rowid, title, labels, body, spellings) VALUES (?, ?, ?, ?, ?)",
        [n, item.title, labels, item.body, spellings],
    )


def _read_date(written: str) -> str:
    """`2021-03-04`, `2021-03` or `2021`, however the header has it."""
    if not written or re.fullmatch(r"\d{4}(-\d\d){0,2}", written):
        return written
    from kb.formats.log.dates import read_date

    return read_date(written)


def _position(item: Item) -> str:
    """Sorts sources, then cards, then ideas, then methods; and 64 before 178."""
    group = 3 if item.type == "method" else item.is_card + item.idea
    return f"{group}{re.sub(r'[0-9]+', lambda digits: digits[0].zfill(16), key(item.id))}"


def _first_line(item: Item) -> str:
    """What stands for a missing title. Titles are shared, so a source's notes never do."""
    if not item.is_card and not item.body.lstrip().startswith("# "):
        return ""
    for line in item.body.splitlines():
        if (heading := SECTION_HEADING.match(line)) and heading[1].lower() != "question":
            break
        if not heading and (words := line.lstrip("#").split()):
            return " ".join(words)
    return ""


def _forget(db: Connection, path: str) -> set[str]:
    """Returns the uids that the file gave."""
    uids: set[str] = set()
    db.execute("DELETE FROM problems WHERE path = ?", [path])
    for n, item_key in db.execute("SELECT n, key FROM items WHERE path = ?", [path]).fetchall():
        db.execute("DELETE FROM items WHERE n = ?", [n])
        db.execute("INSERT OR IGNORE INTO unsplit VALUES (?)", [n])
        forget_links(db, item_key)
        db.execute("DELETE FROM clozes WHERE n = ?", [n])
        uids.update(uid for (uid,) in db.execute("SELECT uid FROM uids WHERE key = ?", [item_key]))
        for table in ("groups", "uids", "schedules", "attachments"):
            db.execute(f"DELETE FROM {table} WHERE key = ?", [item_key])
        db.execute("DELETE FROM words WHERE rowid = ?", [n])
        db.execute("DELETE FROM edges WHERE start = ?", [item_key])
        db.execute("DELETE FROM edges WHERE end = ? AND relation = 'DESCRIBED_IN'", [item_key])
    return uids


def _report(db: Connection, problem: Problem) -> None:
    db.execute("INSERT INTO problems VALUES (?, ?, ?, ?)", problem[:4])
