"""Grading, suspending and resuming cards, and taking a grade back."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from kb.edit.draft import Draft, editing
from kb.errors import KbError, UsageError
from kb.index import Index
from kb.index.reviews import Reviews
from kb.library.history import new_event
from kb.model import GRADES, Event, join_cloze, key, split_cloze
from kb.query.search import Found, lookup, units
from kb.schedule import Memory, standing

CLOCKS_DIFFER = timedelta(minutes=5)


def grade(index: Index, card_id: str, answer: str, now: datetime, uid: str = "") -> Event:
    """Record a grade. It is on disk on return.

    With the `uid` that the card had when it was asked, it is found even if its id has changed.
    """
    if answer not in GRADES:
        raise UsageError(f'"{answer}" is no grade. Use one of {", ".join(GRADES)}.')
    if now > datetime.now().astimezone() + CLOCKS_DIFFER:
        raise KbError(f"{now:%Y-%m-%d %H:%M} is in the future, so the grade is not recorded.")
    name, cloze = split_cloze(key(card_id))
    with editing(index, only=name) as draft:
        if uid and not draft.holder(uid):
            raise KbError(f"The card that was {card_id} is no longer in the library.")
        if uid and uid not in draft.uids(name):
            card_id = join_cloze(str(draft.holder(uid)), cloze)
        card, *others = _cards(index, card_id)
        if others:
            names = ", ".join(part.id for part in (card, *others))
            raise KbError(f"Each deletion has its own schedule. Grade one of {names}.")
        if card.idea:
            raise KbError(f"{card.id} is an idea. To review it, remove `idea` from {card.path}.")
        event = _event(draft, card, "grade", now)._replace(grade=answer)
        draft.append(event)
    return event


def set_suspended(
    index: Index, card_ids: Iterable[str], wanted: bool, now: datetime
) -> list[Found]:
    """Suspend or resume cards, and return those that it changed."""
    with editing(index) as draft:
        named = {card.unit: card for card_id in card_ids for card in _cards(index, card_id)}
        cards = [card for card in named.values() if card.suspended != wanted]
        for card in cards:
            event = _event(draft, card, "suspend" if wanted else "resume", now)
            # The latest counts, so any that a clock ahead of this one has dated are taken back.
            for other in standing(draft.history(card.key)):
                switch = other.kind in ("suspend", "resume") and other.slot == event.slot
                if switch and other.time > now:
                    draft.append(_undoing(draft, other, now))
            draft.append(event)
    return cards


def outcomes(index: Index, card: Found, now: datetime) -> dict[str, Memory]:
    """What each grade would make of a card."""
    reviews = Reviews(index)
    event = new_event("grade", _label(card), "", now, index.settings.day_starts_at)
    past = [other for other in reviews.of(card.key) if other.slot == (card.cloze or 1)]
    replays = {
        name: reviews.scheduler.replay([*past, event._replace(grade=name)]) for name in GRADES
    }
    return {name: memory for name, memory in replays.items() if memory}


def undo(index: Index, now: datetime, event: Event | None = None) -> Event:
    """Take back `event`, or else this clone's last grade that still stands, and return it.

    Its `card` is the card's id today.
    """
    with editing(index) as draft:
        event = event or _last_grade(draft.reviews)
        draft.append(_undoing(draft, event, now))
        card = draft.listing(draft.holder(event.uid) or "")
    return event._replace(card=card.id) if card else event


def _cards(index: Index, card_id: str) -> list[Found]:
    """The card with this id, or each deletion of a cloze card."""
    card = lookup(index, card_id)
    if card.type != "card":
        raise KbError(f"{card.id} is a {card.type}, not a card.")
    return [card] if card.cloze or not card.clozes else units(index, [card.key])


def _last_grade(reviews: Reviews) -> Event:
    undone = set()
    for event in reviews.own():
        if event.kind == "grade" and event.id not in undone:
            return event
        undone.add(event.undoes)
    raise KbError("There is no grade from this computer to take back.")


def _label(card: Found) -> str:
    return split_cloze(card.id)[0] if card.cloze else card.id


def _event(draft: Draft, card: Found, kind: str, now: datetime) -> Event:
    return draft.event(kind, _label(card), now)._replace(cloze=card.cloze)


def _undoing(draft: Draft, event: Event, now: datetime) -> Event:
    undoing = new_event("undo", event.card, event.uid, now, draft.settings.day_starts_at)
    return undoing._replace(undoes=event.id, cloze=event.cloze)
