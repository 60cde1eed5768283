"""Reading the schedules of the cards that match a query."""

from datetime import date
from typing import NamedTuple

from kb.index import Index
from kb.query.sql import IN_REVIEW, Condition
from kb.query.syntax import Node
from kb.schedule import Scheduler

STATES = {
    "any": "type = 'card'",
    "reviewed": "type = 'card' AND due_day IS NOT NULL",
    "in review": IN_REVIEW,
    "due or new": f"{IN_REVIEW} AND (due_day IS NULL OR due_day <= :today)",
    "forgotten today": f"{IN_REVIEW} AND forgot_day = :today",
}


class Schedule(NamedTuple):
    """Of one card or deletion. It is small, since a queue reads thousands to ask a few."""

    key: str
    cloze: int
    due: str | None
    stability: float | None
    last_day: str | None
    due_day: str | None

    def recall(self, scheduler: Scheduler, today: date) -> float | None:
        """The chance of recalling it today; None if it is new."""
        if not (self.stability and self.last_day):
            return None
        return scheduler.recall(self.stability, (today - date.fromisoformat(self.last_day)).days)


def schedules(index: Index, among: Node, today: date, state: str) -> list[Schedule]:
    """Those in one of the STATES, in order of id."""
    condition = Condition(among, today)
    sql = (
        f"{condition.preamble} SELECT {', '.join(Schedule._fields)} FROM listed"
        f" WHERE {STATES[state]} AND {condition.sql} ORDER BY position, cloze"
    )
    return list(map(Schedule._make, index.rows(sql, condition.parameters)))


def schedules_of(index: Index, card_key: str) -> list[Schedule]:
    sql = f"SELECT {', '.join(Schedule._fields)} FROM listed WHERE key = ?"
    return list(map(Schedule._make, index.rows(sql, [card_key])))


def graded_on(index: Index, day: date) -> list[tuple[str, bool, bool]]:
    """The key of each card last graded on that day, whether it was new, and whether forgotten."""
    sql = "SELECT key, first_day = ?1, forgot_day = ?1 FROM schedules WHERE last_day = ?1"
    return index.rows(sql, [day.isoformat()])
