"""Reviews and suspensions that come from outside.

Their ids come from what they say, so that two clones which import the same history hold it once.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import TypeVar

from kb.edit.draft import Draft
from kb.errors import KbError, Problem
from kb.formats.contents import EPOCH, MILLISECOND, Review, ReviewRow, milliseconds
from kb.importing.merge import Import
from kb.markup.cloze import numbers
from kb.markup.sections import split_card
from kb.model import Event, split_cloze
from kb.schedule import REPLAYED, is_suspended, standing, study_day

T = TypeVar("T")
Slot = tuple[str, int]  # a card's id, and a deletion's number or 0

MARK = "i"  # starts an imported event's id; the others are hexadecimal
NUDGE = 100_000  # ms by which an export may have put a review off, to give it an id of its own
LONG_AGO = 946_728_000_000  # noon on 1 January 2000
TIME_ZONES_DIFFER = 86_400_000  # ms by which a time that names no zone may seem to be ahead


def import_reviews(run: Import, path: Path, rows: Iterable[ReviewRow]) -> None:
    """A history for cards that the library has."""
    by_card = defaultdict(list)
    for row in rows:
        by_card[row.card, row.uid].append(row)
    for (name, uid), own in by_card.items():
        try:
            card_id, cloze = _card(run.draft, name, uid)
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
) -> bool:
    """Take those that are new, and say if the schedule changed without one being a grade.

    One that was undone is not new.
    A `returning` card was exported from this library, so its times may have been nudged.
    """
    events = {e.id: e for e in run.draft.history(card_id)}.values() if reviews else ()
    ours = [_as_review(event) for event in events if event.kind in REPLAYED]
    fresh = _fresh(reviews, ours, returning)
    latest = time.time() * 1000 + TIME_ZONES_DIFFER
    if future := [review.time for review in fresh if review.time > latest and review.grade]:
        day = (EPOCH + max(future) * MILLISECOND).date()
        message = (
            f"reviews of {card_id} in the future are not imported ({len(future):,}, to {day})."
        )
        run.report.problems.append(Problem(str(at[0]), at[1], message))
    earlier = Counter(map(_moment, ours))
    added = [review for review in fresh if review.time <= latest]
    run.draft.append(
        *(_event(run.draft, card_id, review, _count(earlier, _moment(review))) for review in added),
        imported=True,
    )
    run.report.reviews += sum(review.kind == "grade" for review in added)
    return any(review.kind != "grade" for review in added) and not any(r.grade for r in added)


def _fresh(theirs: Sequence[Review], ours: Sequence[Review], returning: bool) -> list[Review]:
    unmatched = Counter(map(_content, ours))
    fresh = []
    for review in sorted(dict.fromkeys(theirs), key=lambda review: (review.time, review.position)):
        if unmatched[content := _content(review)] > 0:
            unmatched[content] -= 1
        else:
            fresh.append(review)
    if not returning:
        return fresh
    known = {review.time for review in theirs} - {r.time for r in fresh if r.kind != "schedule"}
    for old in sorted(unmatched.elements()):
        alike = (new for new in fresh if _content(new)[1:] == old[1:])
        if twin := next((new for new in alike if 0 < new.time - old.time < NUDGE), None):
            fresh.remove(twin)
            known.add(twin.time)
    # What Anki says of the schedule at a review that kb sent it is only kb's own word coming back.
    known &= {review.time for review in theirs if review.grade}
    days = {(review.cloze, review.due) for review in ours if review.due}
    return [r for r in fresh if r.grade or not (r.time in known or (r.cloze or 1, r.due) in days)]


def move_histories(draft: Draft, moves: Mapping[Slot, Slot]) -> None:
    """Hand the events of each card or deletion to another, all at once."""
    histories = {old: standing(draft.history(old[0])) for old in moves}
    for old, (card_id, cloze) in moves.items():
        uid = _uid(draft, card_id)
        for event in (e for e in histories[old] if e.slot == (old[1] or 1) and e.kind != "add"):
            copy = event._replace(id=event.id + _id(f"{uid} {cloze}")[:5], uid=uid, cloze=cloze)
            named = (_id(f"undo {event.id}"), "undo", event.card, event.time, event.day, event.uid)
            draft.append(copy, Event(*named, undoes=event.id, cloze=event.cloze), imported=True)


def reviewed_slot(draft: Draft, card_id: str, reviews: Iterable[Review]) -> int:
    """The deletion of a card that has one of these grades, 1 if it is a plain card, or else 0."""
    given = {(review.time, review.grade) for review in reviews if review.grade}
    events = standing(draft.history(card_id)) if given else []
    return next((e.slot for e in events if (milliseconds(e.time), e.grade) in given), 0)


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
            switch = Review(last + 1, cloze=cloze, kind="suspend" if suspended else "resume")
            draft.append(_event(draft, card_id, switch), imported=True)
            changed = True
    return changed


def _as_review(event: Event) -> Review:
    said = event.kind, event.due, event.stability, event.difficulty
    return Review(milliseconds(event.time), event.grade, event.slot, *said)


def _content(review: Review) -> Review:
    """All that tells one review from another."""
    return review._replace(cloze=review.cloze or 1, position=0, zone=None, day=None, label="")


def _moment(review: Review) -> tuple[int, int, str]:
    return review.time, review.cloze or 1, review.kind


def _count(seen: Counter[T], value: T) -> int:
    """How often a value was seen before this time."""
    seen[value] += 1
    return seen[value] - 1


def _id(words: str, position: int = 0) -> str:
    """Events at one time replay in the order of their ids, and `~` sorts after any digest."""
    digest = blake2b(words.encode(), digest_size=8).hexdigest()
    return f"{MARK}~{position:06}{digest}" if position else MARK + digest


def _uid(draft: Draft, card_id: str) -> str:
    return next(iter(draft.uids(card_id)), "") or draft.own_uid(card_id)


def _event(draft: Draft, card_id: str, review: Review, position: int = 0) -> Event:
    uid = _uid(draft, card_id)
    ms, grade, cloze, kind, due, stability, difficulty, *_ = review
    said = f"{due} {stability}" if kind == "schedule" else grade
    name = _id(f"{uid} 0 {cloze or 1} {ms} {kind} {said}", position)
    local = (EPOCH + ms * MILLISECOND).astimezone(review.zone)
    day = review.day or study_day(local, draft.settings.day_starts_at)
    event = Event(name, kind, review.label or card_id, local, day, uid, grade, cloze=cloze)
    return event._replace(due=due, stability=stability, difficulty=difficulty)


def _card(draft: Draft, name: str, uid: str) -> tuple[str, int]:
    """The id and deletion that a cell names. A quote before it is there for spreadsheets."""
    card_id, cloze = (name, 0) if draft.listing(name) else split_cloze(name)
    card_id = card_id if draft.listing(card_id) else card_id.removeprefix("'")
    holder = draft.holder(uid) if uid else None
    draft.refuse_if_broken(card_id := holder or card_id)
    card = draft.get(card_id)
    if not card or not card.is_card:
        raise KbError(f'no card has the id "{name[:80]}". Add it, then import again.')
    if uid and not holder and card.uid:
        raise KbError(
            f"{card.id} was another card when this was exported. If they are one, delete the "
            "card_uid column and import again."
        )
    hidden = numbers(f"{card.title}\n{split_card(card.body).question}")
    if not cloze and len(hidden) > 1:
        raise KbError(f"{card.id} has several deletions. Name one, like {card.id}#c{hidden[0]}.")
    if cloze and cloze not in (hidden or [1]):
        raise KbError(f"{card.id} has no deletion c{cloze}.")
    return card.id, cloze or max(hidden, default=0)
