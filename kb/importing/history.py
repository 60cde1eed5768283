"""Reviews and suspensions that come from outside.

Their ids come from what they say, so that two clones which import the same history hold it once.
"""

import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from pathlib import Path

from kb.edit.draft import Draft
from kb.errors import KbError, Problem
from kb.formats.contents import EPOCH, MILLISECOND, Review, ReviewRow, milliseconds
from kb.importing.merge import Import
from kb.markup.cloze import numbers
from kb.markup.sections import split_card
from kb.model import Event, split_cloze
from kb.schedule import is_suspended, standing, study_day

MARK = "i"  # starts an imported event's id; the others are hexadecimal
NUDGE = 100_000  # ms by which an export may have put a review off, to give it an id of its own
LONG_AGO = 946_728_000_000  # noon on 1 January 2000
TIME_ZONES_DIFFER = 86_400_000  # ms by which a time that names no zone may seem to be ahead


def import_reviews(run: Import, path: Path, rows: Iterable[ReviewRow]) -> None:
    """A history for cards that the library has."""
    by_card = defaultdict(list)
    for row in rows:
        by_card[row.card].append(row)
    for name, own in by_card.items():
        try:
            card_id, cloze = _card(run.draft, name)
        except KbError as error:
            more = f" So it is with {len(own) - 1:,} later rows." if own[1:] else ""
            problem = Problem(str(path), own[0].line, f"not imported: {error}{more}")
            run.report.problems.append(problem)
        else:
            line = max(own, key=lambda row: row.review.time).line
            add_reviews(run, card_id, [r.review._replace(cloze=cloze) for r in own], (path, line))


def add_reviews(
    run: Import,
    card_id: str,
    reviews: Sequence[Review],
    at: tuple[Path, int],
    returning: bool = False,
) -> None:
    """Take those that are new. One that was undone is not new.

    A `returning` card was exported from this library, so its times may have been nudged.
    """
    ours = _reviews(run.draft, card_id) if reviews else []
    theirs = {review._replace(cloze=review.cloze or 1): review for review in reviews}
    fresh = sorted(theirs.keys() - ours)
    if returning:
        for old in theirs.keys() & ours:
            ours.remove(old)
        for old in sorted(ours):
            alike = (new for new in fresh if new[1:] == old[1:])
            if twin := next((new for new in alike if 0 < new.time - old.time < NUDGE), None):
                fresh.remove(twin)
    latest = time.time() * 1000 + TIME_ZONES_DIFFER
    if future := [review for review in fresh if review.time > latest]:
        day = (EPOCH + future[-1].time * MILLISECOND).date()
        message = (
            f"reviews of {card_id} in the future are not imported ({len(future):,}, to {day})."
        )
        run.report.problems.append(Problem(str(at[0]), at[1], message))
    for review in fresh[: len(fresh) - len(future)]:
        _add(run.draft, card_id, "grade", review.time, theirs[review].cloze, review.grade)
        run.report.reviews += 1


def is_reviewed_alike(draft: Draft, card_id: str, reviews: Iterable[Review]) -> bool:
    """Whether a card has any of these reviews."""
    return not {r[:2] for r in _reviews(draft, card_id)}.isdisjoint(r[:2] for r in reviews)


def add_suspensions(
    draft: Draft, card_id: str, theirs: Mapping[int, bool], returning: bool
) -> bool:
    """Follow what changed outside since the last import, and say whether anything did."""
    changed = False
    for cloze, suspended in theirs.items():
        events = standing(event for event in draft.history(card_id) if event.slot == (cloze or 1))
        switches = [event for event in events if event.kind in ("suspend", "resume")]
        imported = [event for event in switches if event.id.startswith(MARK)]
        if suspended != is_suspended(imported) and not (returning and imported != switches):
            # Anki keeps no time for it. This one follows the others, and is alike on each clone.
            last = milliseconds(switches[-1].time) if switches else LONG_AGO
            _add(draft, card_id, "suspend" if suspended else "resume", last + 1, cloze)
            changed = True
    return changed


def _reviews(draft: Draft, card_id: str) -> list[Review]:
    events = {event.id: event for event in draft.history(card_id)}.values()
    return [Review(milliseconds(e.time), e.grade, e.slot) for e in events if e.kind == "grade"]


def _add(draft: Draft, card_id: str, kind: str, ms: int, cloze: int, grade: str = "") -> None:
    uid = next(iter(draft.uids(card_id)), "") or draft.own_uid(card_id)
    digest = blake2b(f"{uid} 0 {cloze or 1} {ms} {kind} {grade}".encode(), digest_size=8)
    local = (EPOCH + ms * MILLISECOND).astimezone()
    day = study_day(local, draft.settings.day_starts_at)
    event = Event(MARK + digest.hexdigest(), kind, card_id, local, day, uid, grade, cloze=cloze)
    draft.append(event, imported=True)


def _card(draft: Draft, name: str) -> tuple[str, int]:
    """The id and deletion that a cell names. A quote before it is there for spreadsheets."""
    card_id, cloze = (name, 0) if draft.listing(name) else split_cloze(name)
    card_id = card_id if draft.listing(card_id) else card_id.removeprefix("'")
    draft.refuse_if_broken(card_id)
    card = draft.get(card_id)
    if not card or not card.is_card:
        raise KbError(f'no card has the id "{name[:80]}". Add it, then import again.')
    hidden = numbers(f"{card.title}\n{split_card(card.body).question}")
    if not cloze and len(hidden) > 1:
        raise KbError(f"{card.id} has several deletions. Name one, like {card.id}#c{hidden[0]}.")
    if cloze and cloze not in (hidden or [1]):
        raise KbError(f"{card.id} has no deletion c{cloze}.")
    return card.id, cloze or max(hidden, default=0)
