"""FSRS-6: review events in, memory state out. No clock, no disk.

Time is counted in study days, as recorded with each event, and not in periods of 24 hours: a
review at 22:00 and one at 08:00 the next morning are a day apart.
"""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from operator import attrgetter
from typing import NamedTuple

from fsrs_rs_python import DEFAULT_PARAMETERS, FSRS, MemoryState, NextStates

from kb.model import GRADES, Event, key

RETRY_AFTER = timedelta(minutes=10)
LONGEST_INTERVAL = 36_500
FUZZ = 0.05
LEECH_LAPSES = 8


class Memory(NamedTuple):
    """What its grades say of one card."""

    reviews: int
    lapses: int
    stability: float  # days until the chance of recall falls to 90%
    difficulty: float  # 1 to 10
    first_day: date
    last_day: date
    forgot_day: date | None  # of the last "again"
    due_day: date
    due: datetime


def study_day(moment: datetime, day_starts_at: int) -> date:
    """The day that a local time counts towards."""
    return (moment - timedelta(hours=day_starts_at)).date()


def standing(events: Iterable[Event]) -> list[Event]:
    """The events that were not undone, once each, in an order on which every clone agrees."""
    # Clones in two time zones may have imported one review with different days: the last counts.
    unique = {event.id: event for event in sorted(events, key=attrgetter("day"))}
    undone = {event.undoes for event in unique.values()}
    kept = (event for event in unique.values() if event.kind != "undo" and event.id not in undone)
    return sorted(kept, key=lambda event: (event.time, event.id))


def is_suspended(events: Iterable[Event]) -> bool:
    switches = [event.kind for event in standing(events) if event.kind in ("suspend", "resume")]
    return switches[-1:] == ["suspend"]


class Scheduler:
    """Replays grades. The same events give the same schedule on every computer."""

    def __init__(
        self, desired_retention: float = 0.9, day_starts_at: int = 4, weights: Sequence[float] = ()
    ) -> None:
        self.weights = list(weights or DEFAULT_PARAMETERS)
        self.model = FSRS(self.weights)
        self.retention, self.day_starts_at = desired_retention, day_starts_at

    def recall(self, stability: float, days: int) -> float:
        """The forgetting curve: the chance of recall so many days after a review."""
        decay = -min(max(self.weights[20], 0.1), 0.8)  # the model clips it so
        return float((1 + (0.9 ** (1 / decay) - 1) * max(days, 0) / stability) ** decay)

    def steps(
        self, grades: Sequence[Event]
    ) -> Iterator[tuple[Event, int, MemoryState | None, NextStates]]:
        """Each of a card's grades, the days since the last, the state it met, and its choices."""
        state: MemoryState | None = None
        day = grades[0].day
        for event in grades:
            elapsed = max((event.day - day).days, 0)
            outcomes = self.model.next_states(state, self.retention, elapsed)
            yield event, elapsed, state, outcomes
            state, day = getattr(outcomes, event.grade).memory, max(day, event.day)

    def forecasts(self, grades: Sequence[Event]) -> Iterator[tuple[Event, float | None]]:
        """Each of a card's grades, with the chance of recall that the ones before it predict.

        The first grade and repeats within a day test no lasting memory, and have None.
        """
        for event, elapsed, state, _ in self.steps(grades):
            yield event, self.recall(state.stability, elapsed) if state and elapsed else None

    def replay(self, events: Iterable[Event]) -> Memory | None:
        """The memory of one card after its events; None if it has no grade."""
        grades = [event for event in standing(events) if event.kind == "grade"]
        if not grades:
            return None
        steps = list(self.steps(grades))
        misses = [(event.day, elapsed) for event, elapsed, _, _ in steps if event.grade == "again"]
        lapses = sum(elapsed > 0 for _, elapsed in misses)
        forgot = misses[-1][0] if misses else None
        last, _, _, outcomes = steps[-1]
        state = getattr(outcomes, last.grade).memory
        ideal = [getattr(outcomes, grade).interval for grade in GRADES]
        # The first id, so that a change of id moves no due date.
        days = _intervals(ideal, f"{key(grades[0].card)} {len(grades)}")[GRADES.index(last.grade)]
        due_day = last.day + timedelta(days)
        morning = datetime.combine(due_day, time(self.day_starts_at), last.time.tzinfo)
        # In format 1, a grade given after the clock was set back has a time past its own day.
        soon = min(last.time + RETRY_AFTER, morning + timedelta(1, -1))
        due = morning if days else soon.replace(microsecond=0)
        dates = grades[0].day, last.day, forgot, due_day, due
        return Memory(len(grades), lapses, state.stability, state.difficulty, *dates)


def _intervals(ideal: Sequence[float], seed: str) -> list[int]:
    """Whole days for each grade: none for `again`, and more for each better grade.

    Cards that were learnt together drift apart by up to 5%, by an amount that `seed` fixes.
    """
    stretch = 1 + FUZZ * (zlib.crc32(seed.encode()) / 2**31 - 1)
    days = [0]
    for interval in ideal[1:]:
        days.append(min(max(round(interval * stretch), days[-1] + 1), LONGEST_INTERVAL))
    return days
