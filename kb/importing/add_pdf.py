"""Adding one PDF as a source. Unlike an import, this may look up its DOI or arXiv id."""

from collections.abc import Sequence
from pathlib import Path

from kb.edit.add_paper import Added
from kb.edit.draft import editing
from kb.errors import KbError
from kb.importing import import_files
from kb.index import Index
from kb.model import Item, tag_name
from kb.model.identity import disagreements, identity
from kb.model.titles import likeness

GUESSED = ("type", "title", "authors", "et_al", "year")


def add_pdf(index: Index, path: Path, tags: Sequence[str], offline: bool, copy: bool) -> Added:
    with editing(index) as draft:
        report = import_files(draft, [path], copy=copy)
        if report.failed:
            raise KbError(str(next(problem for problem in report.problems if problem.serious)))
        outcome = (report.added + report.changed + report.unchanged + report.deleted)[0]
        outcome = next((o for o in report.added if o.type != "card"), outcome)
        if not (source := draft.get(outcome.id)):
            raise KbError(f"{path} was {outcome.id}, which you removed. See: kb restore --help")
        if source.is_card:
            source = draft.require(source.sources[0])
        present = set(map(tag_name, source.tags))
        more = [tag for tag in dict.fromkeys(tags) if tag_name(tag) not in present]
        draft.update(source := source._replace(tags=(*source.tags, *more)))
        guesses = [base.item for base in draft.records.of(source.id) if base.item.pdf]
    added = Added(source.id, source.title, outcome in report.added)
    if offline or source.entry_type or not (source.doi or source.arxiv):
        return added
    from kb.edit.lookup import look_up

    try:  # outside the lock, so that a slow service holds up no other command
        found = look_up(Item(type="paper", url=source.url, doi=source.doi, arxiv=source.arxiv))
    except KbError as error:
        return added._replace(failure=str(error))
    differing = disagreements(identity(found), identity(source))
    if differing >= {"title", "author"} and not likeness(found.title, source.title, loosely=True):
        return added._replace(failure=f'Its identifier is that of "{found.title}".')
    with editing(index) as draft:
        draft.update(source := _completed(draft.require(source.id), guesses, found))
    return added._replace(title=source.title)


def _completed(ours: Item, guesses: Sequence[Item], found: Item) -> Item:
    """What was only read off the first page gives way, and the user's own values stay."""
    read = (n for n in GUESSED if any(getattr(ours, n) == getattr(each, n) for each in guesses))
    own = ours._replace(**{name: getattr(found, name) for name in read if getattr(found, name)})
    filled = Item._make(mine or theirs for mine, theirs in zip(own, found, strict=True))
    return filled._replace(et_al=found.et_al if filled.authors == found.authors else ours.et_al)
