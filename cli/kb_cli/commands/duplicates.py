"""kb duplicates"""

from kb_cli.arguments import Expression, Format
from kb_cli.context import reading
from kb_cli.render.listing import show
from kb_cli.terminal import remark

FIELDS = ("keep", "other", "reason", "title", "other_title")


def duplicates(expression: Expression = None, form: Format = "table") -> None:
    """List the pairs of items that are probably one.

    Example: kb duplicates type:source
    """
    with reading(expression) as base:
        pairs = base.duplicates(*expression or ())
    values = ((keep.id, other.id, why, keep.title, other.title) for keep, other, why in pairs)
    rows = [dict(zip(FIELDS, row, strict=True)) for row in values]
    columns = {
        "id": [item.id for pair in pairs for item in pair[:2]],
        "title": [item.title for pair in pairs for item in pair[:2]],
        "reason": [text for pair in pairs for text in (pair.reason, "")],
    }
    show(rows, form, FIELDS, lambda: columns, "No two items look alike.")
    if pairs and form == "table":
        remark(f"To join a pair: kb merge {pairs[0].keep.id} {pairs[0].other.id}")
