"""Showing a snippet, running it and showing its output."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from kb.errors import KbError, Problem
from kb.markup.sections import Snippet
from kb.methods.catalog import Method
from kb.snippets.examples import worked_example
from kb.snippets.runner import Run
from kb_cli.terminal import accent, coloured, console, printable, remark, say, width
from kb_cli.waiting import working

if TYPE_CHECKING:
    from kb.api import KnowledgeBase


def run_card(
    base: "KnowledgeBase", card_id: str, timeout: float, save: Path | None = None
) -> Problem | None:
    """Run a card's snippet, or else the worked example of its method. Returns any failure."""
    with working():
        card = base.get(card_id)
    if snippet := base.sections(card_id).snippet:
        return _run(f"{card.id}  {card.title}", snippet, base.library.root, timeout, save)
    from kb.graph.neighbours import linked_methods

    methods = linked_methods(base.index, card)
    if not methods:
        raise KbError(
            f"{card.id} has no snippet and names no method. "
            f'Put code under "## Code" in {card.path}, in a fence that starts with ```python.'
        )
    if len(methods) == 1:
        remark(f"{card.id} has no snippet. This is the worked example of its method.")
        return run_method(methods[0], timeout, save)
    say(f"{card.id} has no snippet, and names several methods. Choose one:")
    for method in methods:
        say(f"  kb run method {method.id}")
    return None


def run_method(method: Method, timeout: float, save: Path | None = None) -> Problem | None:
    return _run(f"{method.id}  {method.title}", worked_example(method), Path.cwd(), timeout, save)


def _run(
    title: str, snippet: Snippet, folder: Path, timeout: float, save: Path | None
) -> Problem | None:
    colour = coloured(sys.stdout)
    with Run(snippet, cwd=folder, timeout=timeout, save=save, width=width(), colour=colour) as run:
        from kb_cli.render import render_code  # while the child starts

        print(accent(title), end="\n\n")
        console().print(render_code(snippet.code, snippet.line))
        print(flush=True)
        for text in run.output():
            print(text if colour else printable(text), end="", flush=True)
    for path in run.saved:
        remark(f"Saved {path}")
    if save and not run.saved and not run.failure:
        raise KbError(f"The snippet drew no plot, so {save} was not written.")
    return run.failure
