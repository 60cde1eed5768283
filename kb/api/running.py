"""Checking a library, and running its code."""

from typing import TYPE_CHECKING

from kb.api.reading import Reading
from kb.errors import Problem

if TYPE_CHECKING:
    pass


class Running(Reading):
    def check(self) -> list[Problem]:
        """What is wrong with the files, links and history. No code is run."""
        from kb.check import problems

        self.index.refresh()
        return problems(self.index)
