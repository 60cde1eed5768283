"""Search in plain words."""

from typing import TYPE_CHECKING

from kb.api.handle import Handle

if TYPE_CHECKING:
    from kb.api.types import Hit


class Searching(Handle):
    def search(
        self, text: str, limit: int = 10, *, prefix: bool = False, refresh: bool = True
    ) -> "list[Hit]":
        """The items that best answer a question, each with the passage that does.

        For a search as one types, `prefix` lets the last word be unfinished, and `refresh=False`
        spares the look at every file, which is most of the time in a large library.
        """
        from kb.search.hits import search

        if refresh or not self.index.is_open:
            self.index.refresh()
        return search(self.index, text, self.today(), limit, prefix)
