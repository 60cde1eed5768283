"""kb search"""

from typing import Annotated

import typer

from kb.errors import UsageError
from kb_cli.arguments import Format, completer
from kb_cli.context import reading
from kb_cli.render.hits import list_hits
from kb_cli.terminal import counted, remark


def search(
    expression: Annotated[
        list[str],
        typer.Argument(
            metavar="TEXT...",
            help="A question, or a few words.",
            autocompletion=completer("term"),
            show_default=False,
        ),
    ],
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="Show at most so many.")] = 10,
    form: Format = "table",
) -> None:
    """Ask in plain words, and see the passages that answer.

    The fields of kb query, such as tag:nlp or year:>2015, narrow the search.

    Example: kb search "why weight the Brier score? type:card"
    """
    for word in expression:
        if word.startswith("--") and word[2:3].isalpha() and " " not in word:
            raise UsageError(f"No such option: {word}. See --help.")
    text = " ".join(expression)
    with reading(label="Searching") as base:
        hits = base.search(text, limit)
    list_hits(hits, form)
    for hint in base.search_hints(text):
        remark(hint)
    if (waiting := base.waiting_passages()) is None:
        remark("This searched by words. To search by meaning too, run: kb embed")
    elif waiting:
        remark(
            f"Searched by words alone so far: {counted(waiting, 'passage')}. To finish: kb embed"
        )
