"""kb add"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kb_cli.arguments import DryRun, completer
from kb_cli.context import changing, open_library
from kb_cli.terminal import counted, remark, say
from kb_cli.waiting import working

app = typer.Typer(help="Add an item by hand.", rich_markup_mode=None)

Tags = Annotated[
    list[str] | None,
    typer.Option("--tag", metavar="TAG", help="May be repeated.", autocompletion=completer("tag")),
]


@app.command()
def card(
    title: Annotated[str, typer.Argument(metavar="[TITLE]", help="By default, the question.")] = "",
    question: Annotated[str, typer.Option(metavar="TEXT", help="Markdown, with $LaTeX$.")] = "",
    answer: Annotated[str, typer.Option(metavar="TEXT", help="Markdown, with $LaTeX$.")] = "",
    card_id: Annotated[
        str, typer.Option("--id", metavar="ID", help="By default, words from the title.")
    ] = "",
    tags: Tags = None,
    sources: Annotated[
        list[str] | None,
        typer.Option(
            "--from",
            metavar="ID",
            help="The source that it comes from.",
            autocompletion=completer("source"),
        ),
    ] = None,
    requires: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="A card to learn first.", autocompletion=completer("card")),
    ] = None,
    image: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A figure or a photograph, for the answer.")
    ] = None,
    highlight: Annotated[
        str, typer.Option(metavar="ID", help="Make it of this highlight of the source.")
    ] = "",
    hide: Annotated[
        list[str] | None, typer.Option(metavar="WORDS", help="Of the highlight, for a cloze.")
    ] = None,
    dry_run: DryRun = False,
) -> None:
    """Write a new card, or the idea that has this title, and print its id.

    Example: kb add card "Hazard" --question "What is h(t)?" --answer "The event rate among
    those still at risk."
    """
    if highlight or hide:
        if not (highlight and sources) or sources[1:] or card_id or requires or image or dry_run:
            raise typer.BadParameter(
                "give --highlight with one --from, "
                "and without --id, --requires, --image or --dry-run."
            )
        make, source = open_library().card_from_highlight, sources[0]
        say(make(source, highlight, question or title, answer, hide=hide or (), tags=_listed(tags)))
        return
    if not (title or question).strip():
        raise typer.BadParameter("give a title or a --question.")
    with changing(dry_run) as base:
        with working():
            new_id = base.add_card(
                title,
                question,
                answer,
                id=card_id,
                tags=_listed(tags),
                sources=sources or (),
                requires=requires or (),
                image=image,
                dry_run=dry_run,
            )
        say(new_id)
    if not (answer or image or dry_run) and "{{c" not in title + question and sys.stderr.isatty():
        remark(f"To write its answer: kb edit {new_id}")


@app.command()
def paper(
    text: Annotated[list[str], typer.Argument(metavar="TITLE|URL|DOI|ARXIV-ID|FILE.pdf")],
    tags: Tags = None,
    authors: Annotated[
        list[str] | None, typer.Option("--author", metavar="NAME", help="May be repeated.")
    ] = None,
    year: Annotated[str, typer.Option("--year", metavar="YEAR", help="Of publication.")] = "",
    offline: Annotated[bool, typer.Option("--offline", help="Open no connection.")] = False,
    copy: Annotated[bool, typer.Option("--copy", help="Put the PDF into media/.")] = False,
) -> None:
    """Add a source, and print its id. A DOI or an arXiv id is looked up online.

    Example: kb add paper arXiv:1706.03762 --tag transformers
    """
    base = open_library()
    with working("Adding"):
        added = base.add_paper(
            " ".join(text),
            tags=_listed(tags),
            offline=offline,
            copy=copy,
            authors=authors or (),
            year=year,
        )
    say(added.id)
    remark(f"{'Added' if added.new else 'Already in the library'}: {added.title}")
    if added.failure:
        remark(f"{added.failure} What you typed is saved; add it again to repeat the look-up.")


@app.command()
def concept(
    name: Annotated[list[str], typer.Argument(metavar="NAME")],
    aliases: Annotated[
        list[str] | None,
        typer.Option("--alias", metavar="NAME", help="Another name for it. May be repeated."),
    ] = None,
    broader: Annotated[
        list[str] | None, typer.Option(metavar="CONCEPT", help="A concept that it is part of.")
    ] = None,
) -> None:
    """Name a subject of your own, and print its id. Items that use one of its names are linked.

    Example: kb add concept maintenance --alias mx
    """
    base = open_library()
    with working():
        added = base.add_concept(" ".join(name), _listed(aliases), broader=broader or ())
        items = {item.key for item in base.query(f'concept:"{added.id}"')}
    say(added.id)
    remark(f"{' or '.join(added.names)}: named in {counted(len(items), 'item')}. See {added.path}.")


@app.command()
def method(name: Annotated[list[str], typer.Argument(metavar="NAME")]) -> None:
    """Start a method of your own in the library's code/, and print its id.

    Example: kb add method "Mean time between failures"
    """
    with working():
        added = open_library().add_method(" ".join(name))
    say(added.id)
    remark(f"Write it in {added.path}, and give its other names in code/methods.toml.")
    remark(f"To try it: kb run method {added.id}")


def _listed(tags: list[str] | None) -> list[str]:
    return [tag.strip() for given in tags or () for tag in given.split(",") if tag.strip()]
