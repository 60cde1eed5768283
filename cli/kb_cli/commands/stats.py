"""kb stats"""

from typing import Annotated, Literal

import typer

from kb_cli.arguments import Expression
from kb_cli.context import reading
from kb_cli.render.listing import print_json


def stats(
    expression: Expression = None,
    form: Annotated[
        Literal["table", "json"], typer.Option("--format", help="How to print the figures.")
    ] = "table",
) -> None:
    """Show how your reviews are going.

    That is retention, coming workload, memory by tag and the scheduler's accuracy.

    Example: kb stats tag:survival_analysis
    """
    from kb_cli.render.statistics import draw

    with reading(expression) as base:
        figures = base.stats(*expression or ())
    if form == "json":
        print_json(_named(figures))
    else:
        draw(figures)


def _named(value: object) -> object:
    """Named tuples as objects, where JSON would make arrays of them."""
    if hasattr(value, "_asdict"):
        return {name: _named(part) for name, part in value._asdict().items()}
    return list(map(_named, value)) if isinstance(value, list) else value
