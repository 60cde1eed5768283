"""A card's review log and due date, as events that give the same memory and the same day.

What counts follows `reviews_for_fsrs` in Anki's rslib. That looks back from the last review; here
each place at which it would stop becomes a `reset`, so a longer log only ever adds events.
"""

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from anki.cards import Card
from anki.consts import CARD_TYPE_NEW
from fsrs_rs_python import DEFAULT_PARAMETERS, FSRS

from kb.formats.contents import Review, milliseconds
from kb.model import GRADES
from kb.schedule import LONGEST_INTERVAL, study_day

LEARNING, REVIEW, RELEARNING, FILTERED, MANUAL = range(5)  # kinds of entry; 5 is rescheduling
DAY_STARTS_AT = 4  # in a new collection
EASE = 2500  # Anki's starting ease, in thousandths
TIMESTAMPS = 1_000_000_000  # a `due` above this is in seconds, and one below it counts days
# Cramming moves nothing. The ids are times, which must fall between 1971 and 2999.
LOG = f"""SELECT id, type, ease, ivl, factor FROM revlog WHERE cid = ? AND type <= {MANUAL}
    AND NOT (type = {FILTERED} AND factor = 0) AND id BETWEEN 4e10 AND 3.2e13 ORDER BY id"""


class Logged(NamedTuple):
    time: int
    kind: int
    button: int
    interval: int  # days; seconds if negative
    ease: int

    @property
    def grade(self) -> str:
        return GRADES[self.button - 1] if self.kind != MANUAL and 1 <= self.button <= 4 else ""


def day_zero(days_elapsed: int) -> date:
    """The day from which a collection counts, given its number for today."""
    return study_day(datetime.now(), DAY_STARTS_AT) - timedelta(days_elapsed)


def history(card: Card, start: date) -> list[Review]:
    """`start` is the collection's `day_zero`."""
    assert card.col.db
    log = [Logged(*row) for row in card.col.db.all(LOG, card.id)]
    events = list(_replayed(log))
    remembered = bool(events) and events[-1].kind != "reset"
    if card.type == CARD_TYPE_NEW:  # an old Anki made a card new and logged nothing
        return [*events, Review(log[-1].time + 1, kind="reset")] if remembered else events
    due = _due_day(card, start)
    if not remembered:  # all that is known of it is its interval
        noon = datetime.combine(due - timedelta(_days(card.ivl)), time(12), UTC)
        when = log[-1].time if log else min(milliseconds(noon), max(card.mod, 10**8) * 1000)
        return [*events, _estimate(when, card.ivl, card.factor)._replace(due=due.isoformat())]
    return [*events, Review(log[-1].time, kind="schedule", due=due.isoformat())]


def _replayed(log: Sequence[Logged]) -> Iterator[Review]:
    graded = known = learning = False
    for entry in log:
        learns = bool(entry.grade) and entry.kind == LEARNING
        if (entry.kind == MANUAL and not entry.ease) or (learns and graded and not learning):
            yield Review(entry.time, kind="reset")
            graded = known = False
        if entry.grade:
            yield Review(entry.time, entry.grade)
            # Without its first steps, a card starts from the first interval of a day or more.
            if not (known or learns) and _days(entry.interval):
                yield _estimate(entry.time, entry.interval, entry.ease)
            graded, known = True, known or learns or bool(_days(entry.interval))
        learning = learns


def _days(interval: int) -> int:
    return min(interval if interval >= 0 else -interval // 86_400, LONGEST_INTERVAL)


def _estimate(when: int, interval: int, ease: int) -> Review:
    """The memory for which SM-2 would have chosen this interval and ease."""
    factor = (ease or EASE) / 1000
    state = FSRS(DEFAULT_PARAMETERS).memory_state_from_sm2(factor, max(_days(interval), 1), 0.9)
    # With FSRS on, Anki logs the difficulty in the place of the ease, as 0.1 to 1.1.
    difficulty = (factor - 0.1) * 9 + 1 if factor <= 1.1 else state.difficulty
    return Review(
        when,
        kind="schedule",
        stability=min(round(state.stability, 3), float(LONGEST_INTERVAL)),
        difficulty=min(max(round(difficulty, 3), 1.0), 10.0),
    )


def _due_day(card: Card, start: date) -> date:
    due = card.odue if card.odid and card.odue else card.due  # in a filtered deck, its own
    if due > TIMESTAMPS:
        return study_day(datetime.fromtimestamp(due), DAY_STARTS_AT)
    return start + timedelta(min(max(due, -15_000), 2 * LONGEST_INTERVAL))
