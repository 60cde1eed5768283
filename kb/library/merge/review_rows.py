"""Merging a review history for cards that the library has."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from kb.errors import KbError, Problem
from kb.formats.contents import ReviewRow
from kb.library.imported_history import ImportedHistory
from kb.library.merge.report import Report
from kb.library.merge.shelf import Shelf
from kb.markup.cloze import numbers
from kb.markup.sections import split_card
from kb.model import split_cloze


def merge_reviews(shelf: Shelf, report: Report, path: Path, rows: Iterable[ReviewRow]) -> None:
    by_card = defaultdict(list)
    for row in rows:
        by_card[row.card].append(row)
    history = ImportedHistory(shelf.holdings)
    for name, own in by_card.items():
        try:
            card_id, cloze = _card(shelf, name)
        except KbError as error:
            more = f" So it is with {len(own) - 1:,} later rows." if own[1:] else ""
            report.problems.append(Problem(str(path), own[0].line, f"not imported: {error}{more}"))
        else:
            reviews = (row.review._replace(cloze=cloze) for row in own)
            report.reviews += history.add_reviews(card_id, reviews)
    shelf.flush()  # history without its card would make the id look taken
    history.save(shelf.dry_run)


def _card(shelf: Shelf, name: str) -> tuple[str, int]:
    """The id and deletion that a cell names. A quote before it is there for spreadsheets."""
    card_id, cloze = (name, 0) if shelf.has(name) else split_cloze(name)
    card_id = card_id if shelf.has(card_id) else card_id.removeprefix("'")
    shelf.refuse_if_broken(card_id)
    card = shelf.get(card_id)
    if not card or not card.is_card:
        raise KbError(f'no card has the id "{name[:80]}". Add it, then import again.')
    hidden = numbers(f"{card.title}\n{split_card(card.body).question}")
    if not cloze and len(hidden) > 1:
        raise KbError(f"{card.id} has several deletions. Name one, like {card.id}#c{hidden[0]}.")
    if cloze and cloze not in (hidden or [1]):
        raise KbError(f"{card.id} has no deletion c{cloze}.")
    return card.id, cloze or max(hidden, default=0)
