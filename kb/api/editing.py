"""Changing a library."""

from collections.abc import Iterable
from os import PathLike, fspath
from typing import TYPE_CHECKING

from kb.api.handle import Handle, Id, texts
from kb.model import Item

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from kb.library.add_paper import Added
    from kb.library.holdings import Holdings
    from kb.library.merge import Progress, Report


class Editing(Handle):
    def add_card(
        self,
        title: str = "",
        question: str = "",
        answer: str = "",
        *,
        id: Id = "",
        tags: Id | Iterable[Id] = (),
        sources: Id | Iterable[Id] = (),
        requires: Id | Iterable[Id] = (),
    ) -> str:
        """Write a new card, and return its id."""
        from kb.library.add import add, card_body

        card = Item(
            str(id), "card", " ".join((title or question).split()), body=card_body(question, answer)
        )
        linked = card._replace(tags=texts(tags), sources=texts(sources), requires=texts(requires))
        with self._holdings() as holdings:
            return add(holdings, linked, keep_title=bool(title))

    def add_paper(self, text: str, *, tags: Iterable[str] = (), offline: bool = False) -> "Added":
        """Add a source by title, URL, DOI or arXiv id. The last two are looked up online."""
        from kb.library.add_paper import add_paper

        return add_paper(self._holdings, text, texts(tags), offline)

    def import_files(
        self,
        *paths: str | PathLike[str],
        dry_run: bool = False,
        kind: str = "",
        progress: "Progress | None" = None,
    ) -> "Report":
        """Merge outside files or folders into the library; with none, those imported before."""
        from kb.library.merge import import_files

        with self._holdings() as holdings:
            return import_files(holdings, [fspath(path) for path in paths], dry_run, kind, progress)

    def move(self, old: Id, new: Id) -> int:
        """Change an id, with its links and history. Returns how many files' links followed."""
        from kb.library.move import move

        with self._holdings() as holdings:
            return move(holdings, str(old), str(new))

    def bibliography(self, *expression: str) -> list[Item]:
        """The sources that match, with all their fields and a `citekey` that no other has."""
        from kb.library.citing import cited

        keys = [found.key for found in self.query(*expression)]
        with self._holdings() as holdings:
            return cited(holdings, keys)

    def _holdings(self) -> "AbstractContextManager[Holdings]":
        from kb.index.register import holdings

        return holdings(self.index)
