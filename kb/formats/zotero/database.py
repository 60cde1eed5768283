"""A copy of one of Zotero's databases.

A running Zotero holds an exclusive lock, and its latest changes are only in the write-ahead log.
So the database cannot be opened where it is, and `immutable=1` would silently miss them.
"""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from kb.errors import FileError

TRIES = 5


@contextmanager
def copy_of(path: Path) -> Iterator[sqlite3.Connection]:
    with TemporaryDirectory(prefix="kb-zotero-") as scratch:
        try:
            with closing(sqlite3.connect(_copied(path, Path(scratch)))) as db:
                db.text_factory = lambda text: text.decode(errors="replace")
                db.execute("PRAGMA trusted_schema = OFF")
                yield db
        except OSError as error:
            raise FileError(path, 1, f"cannot be read: {error.strerror}.") from None
        except sqlite3.DatabaseError as error:
            message = f"is damaged, or is no database of Zotero 5 or later ({error})."
            raise FileError(path, 1, message) from None


def _copied(path: Path, scratch: Path) -> Path:
    real = os.path.realpath(path)

    def states() -> dict[str, tuple[int, int]]:
        ends = ("", *(end for end in ("-wal", "-journal") if os.path.isfile(real + end)))
        return {end: ((s := os.stat(real + end)).st_mtime_ns, s.st_size) for end in ends}

    for attempt in range(TRIES):
        before, copy = states(), scratch / f"{attempt}.sqlite"
        for end in before:
            shutil.copyfile(real + end, f"{copy}{end}")
        if states() == before:
            return copy
    raise FileError(path, 1, "keeps changing. Import it again when Zotero has finished syncing.")
