"""kb gaps"""

from kb_cli.arguments import Expression, Format
from kb_cli.context import reading
from kb_cli.render import listing


def gaps(expression: Expression = None, form: Format = "table") -> None:
    """List what is unfinished.

    That is sources with no card, cards with no answer, ideas never written, and untagged items,
    with the tags that their neighbours suggest.

    Example: kb gaps type:paper
    """
    with reading(expression) as base:
        found = base.gaps(*expression or ())
    listing.list_noted(
        [gap.item for gap in found],
        form,
        {
            "gap": [gap.kind for gap in found],
            "suggested_tags": [gap.suggested_tags for gap in found],
        },
        nothing="No gaps.",
    )
