"""Checking a library, and running its code."""

import re
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from kb.api.handle import Id
from kb.api.reading import Reading
from kb.errors import KbError, Problem, did_you_mean

if TYPE_CHECKING:
    from kb.api.types import Found, Method, Run, Snippet

TIME_LIMIT = 60.0


class Program(NamedTuple):
    """A card's snippet or a method's worked example."""

    id: str
    title: str
    snippet: "Snippet"
    folder: Path | None  # the library, for a card

    def start(self, timeout: float = TIME_LIMIT, **options: Any) -> "Run":
        """A context whose `output()` comes as it is written. `Run` has the options."""
        from kb.snippets.runner import Run

        return Run(self.snippet, cwd=self.folder or Path.cwd(), timeout=timeout, **options)


def methods() -> "dict[str, Method]":
    """The reference implementations, by id."""
    from kb.methods import catalog

    return catalog.methods()


def example(name: str) -> Program:
    """The worked example of the method with this id or name."""
    from kb.query.values import method_keys
    from kb.snippets.examples import worked_example

    named = [name] if name in methods() else [key.partition(":")[2] for key in method_keys(name)]
    if len(named) != 1:
        hint = f" Choose from {', '.join(named)}." if named else did_you_mean(name, methods())
        raise KbError(f'No one method is called "{name}".{hint or " See: kb methods"}')
    method = methods()[named[0]]
    return Program(method.id, method.title, worked_example(method), None)


class Running(Reading):
    methods = staticmethod(methods)

    def programs(self, item_id: Id) -> list[Program]:
        """A card's snippet, or else the examples of the methods that it names; a method's own."""
        from kb.graph.neighbours import linked_methods

        item = self.get(item_id)
        if item.type == "method":
            return [example(item.id)]
        if snippet := self.sections(item_id).snippet:
            return [Program(item.id, item.title, snippet, self.library.root)]
        if linked := linked_methods(self.index, item):
            return [example(method.id) for method in linked]
        raise KbError(
            f"{item.id} has no snippet and names no method. "
            f'Put code under "## Code" in {item.path}, in a fence that starts with ```python.'
        )

    def run(
        self, item_id: Id, *, timeout: float = TIME_LIMIT, save: str | PathLike[str] | None = None
    ) -> str:
        """Run a card or a method, and return what it printed. Its plot is written to `save`."""
        program, *others = self.programs(item_id)
        if others:
            names = ", ".join(other.id for other in (program, *others))
            raise KbError(f"{item_id} has no snippet, and names several methods: {names}.")
        with program.start(timeout, save=self.plot_file(save) if save else None) as run:
            output = "".join(run.output())
        if run.failure:
            raise KbError(str(run.failure))
        return output

    def plot_file(self, save: str | PathLike[str]) -> Path:
        """The path, if plots may go there and to its sequels: name-2.png, name-3.png …"""
        from kb.exporting.output import check_output

        first = Path(save)
        sequel = re.compile(rf"{re.escape(first.stem)}-\d+{re.escape(first.suffix)}")
        for path in (first, *(p for p in first.parent.glob("*-*") if sequel.fullmatch(p.name))):
            check_output(self.library, path, ".svg" if first.suffix.lower() == ".svg" else ".png")
        return first

    def check(self) -> list[Problem]:
        """What is wrong with the files, links and history. No code is run."""
        from kb.check import problems

        self.index.refresh()
        return problems(self.index)

    def check_snippets(
        self, cards: "Iterable[Found]", timeout: float = TIME_LIMIT
    ) -> Iterator[Problem | None]:
        """Run the snippet of each of these cards, and give its failure or None."""
        for card in cards:
            if not self.library.trusted:
                raise KbError("This library's snippets wait for you to read them and run: kb trust")
            with self.programs(card.id)[0].start(timeout) as run:
                for _ in run.output():
                    pass
            yield run.failure
