"""kb graph view"""

from pathlib import Path
from typing import Annotated

import typer

from kb_cli.arguments import Expression
from kb_cli.context import open_library, remark_on
from kb_cli.terminal import counted, say
from kb_cli.waiting import working


def view(
    expression: Expression = None,
    output: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the map.")] = Path(
        "kb-map.html"
    ),
) -> None:
    """Draw the graph as one HTML file, to search and read in a browser.

    The file holds your notes and how well you remember each card.

    Example: kb graph view tag:survival_analysis
    """
    from kb.graph.export_file import write_export
    from kb.graph.view.page import page

    base = open_library()
    with working("Drawing"):
        graph = base.elements(*expression or ())
        html = page(base.index, graph, base.today())
    remark_on(base, expression)
    write_export(base.library, output, html)
    say(f"Wrote a map of {counted(len(graph.nodes), 'node')} to {output.absolute()}")
