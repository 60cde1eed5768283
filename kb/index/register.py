"""The index as the register that the commands which write consult."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from kb.errors import Problem
from kb.library.history import from_line
from kb.library.holdings import Holdings
from kb.markup.links import link_name
from kb.model import Event, Item

if TYPE_CHECKING:
    from kb.index.cache import Index

BROKEN = """
SELECT path, line, message FROM problems CROSS JOIN files USING (path)
WHERE path < 'reviews/' AND NOT shadowed
AND NOT EXISTS (SELECT 1 FROM items WHERE path = files.path)
"""
REFERRERS = """
SELECT start FROM edges WHERE end = :key AND relation IN ('FROM', 'REQUIRES')
UNION SELECT start FROM links WHERE name = :name AND target = :key
"""
SOURCES = "type NOT IN ('card', 'method')"
UNNUMBERED = "type = 'card' AND (idea OR id NOT GLOB '[0-9]*')"


@contextmanager
def holdings(index: "Index") -> Iterator[Holdings]:
    """Take the lock, and see what the library holds. Do not refresh the index meanwhile."""
    with index.library.lock():
        index.catch_up()
        yield Holdings(IndexRegister(index))


class IndexRegister:
    """See `kb.library.register.Register`."""

    def __init__(self, index: "Index") -> None:
        self.index, self.library, self.settings = index, index.library, index.settings
        self._clues: dict[bool, dict[str, list[str]]] = {}

    def paths(self) -> dict[str, str]:
        return dict(self.index.rows("SELECT key, path FROM items WHERE type != 'method'"))

    def files(self) -> list[str]:
        return self.index.column("SELECT path FROM files WHERE path < 'reviews/'")

    def broken(self) -> list[Problem]:
        return [Problem(*row) for row in self.index.rows(BROKEN)]

    def ids(self) -> list[str]:
        return self.index.column("SELECT id FROM items WHERE type != 'method'")

    def sources(self) -> list[str]:
        return self.index.column(f"SELECT key FROM items WHERE {SOURCES}")

    def referrers(self, name: str) -> list[str]:
        return self.index.column(REFERRERS, {"key": _text(name), "name": _text(link_name(name))})

    def called(self, name: str) -> list[str]:
        return self.index.column("SELECT key FROM names WHERE name = ?", [_text(link_name(name))])

    def namesakes(self, item: Item) -> Iterator[str]:
        from kb.model.identity import clues

        if item.is_card not in self._clues:
            found = self._clues.setdefault(item.is_card, defaultdict(list))
            where = UNNUMBERED if item.is_card else SOURCES
            sql = f"SELECT key, type, title, url, doi, arxiv FROM items WHERE {where}"
            for name, kind, title, url, doi, arxiv in self.index.rows(sql):
                for clue in clues(Item(name, kind, title, url=url, doi=doi, arxiv=arxiv)):
                    found[clue].append(name)
        if known := self._clues[item.is_card]:
            for clue in clues(item):
                yield from known.get(clue, ())
            if item.citekey:
                yield from self.called(item.citekey)
        if item.is_card and "{{" in item.title:  # the index has such titles with their blanks
            yield from self.index.column("SELECT key FROM items WHERE clozes != ''")

    def events(self, name: str) -> list[Event]:
        lines = self.index.column("SELECT line FROM events WHERE key = ?", [_text(name)])
        return list(map(from_line, lines))

    def moves(self) -> Iterator[Event]:
        return map(from_line, self.index.column("SELECT line FROM events WHERE kind = 'move'"))


def _text(name: str) -> str:
    """An argument or a file's name need not be valid Unicode, as SQLite's text must."""
    return name.encode(errors="replace").decode()
