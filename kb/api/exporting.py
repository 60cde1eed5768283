"""Writing a library for other programs."""

from os import PathLike
from pathlib import Path

from kb.api.graph import Graph
from kb.api.handle import clock
from kb.api.reading import Reading
from kb.errors import KbError, UsageError, did_you_mean
from kb.model import Item


def export_formats() -> list[str]:
    from kb.exporting.writers import WRITERS

    return list(WRITERS)


def import_kinds() -> dict[str, str]:
    """What each kind of file that kb imports is called in a sentence."""
    from kb.formats.readers import KINDS

    return {name: kind.noun for name, kind in KINDS.items()}


class Exporting(Graph, Reading):
    def export(
        self, form: str, *expression: str, output: str | PathLike[str] | None = None
    ) -> bytes:
        """What matches, in one of the `export_formats`. It is also written to `output`."""
        from kb.exporting.output import write_output
        from kb.exporting.writers import WRITERS, Selection

        if form not in WRITERS:
            hint = did_you_mean(form, WRITERS)
            raise UsageError(f'"{form}" is not one of the formats: {", ".join(WRITERS)}.{hint}')
        items, writer = self.query(*expression), WRITERS[form]
        if output and expression and not items and Path(output).is_file():
            refusal = f"Nothing matches, so {output} is left as it is."
            raise KbError(" ".join([*self.hints(*expression), refusal]))
        written = writer.write(Selection(self.index, items, bool(expression), clock()))
        content = written.encode() if isinstance(written, str) else written
        if output:
            write_output(self.library, Path(output), content, writer.suffixes, writer.opening)
        return content

    def bibliography(self, *expression: str) -> list[Item]:
        """The sources that match, with all their fields and a `citekey` that no other has."""
        from kb.exporting.writers import Selection

        return Selection(self.index, self.query(*expression), bool(expression), clock()).sources()

    def map_page(self, *expression: str) -> str:
        """The page that `view` writes."""
        from kb.graph.view.page import page

        return page(self.index, self.elements(*expression), self.today())

    def view(self, *expression: str, output: str | PathLike[str] = "kb-map.html") -> int:
        """Write the graph as one HTML file, and return how many nodes it has."""
        from kb.exporting.output import write_output
        from kb.graph.view.page import page

        graph = self.elements(*expression)
        html = page(self.index, graph, self.today()).encode()
        write_output(self.library, Path(output), html, ".html .htm", rb"(?i)<!doctype html")
        return len(graph.nodes)
