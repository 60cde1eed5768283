"""Reviewing cards, and how that is going."""

from datetime import date, datetime
from typing import TYPE_CHECKING

from kb.api.handle import Handle, Id, clock, texts
from kb.model import Event, join_cloze
from kb.query import search
from kb.query.search import Found

if TYPE_CHECKING:
    from kb.review.optimize import Fit
    from kb.review.sitting import Sitting
    from kb.review.stats import Stats


class Reviewing(Handle):
    def due(self, *expression: str) -> list[Found]:
        """Today's queue, in order."""
        return self.sitting(*expression).waiting

    def sitting(self, *expression: str, practice: bool = False) -> "Sitting":
        """Today's queue, to be worked through; for `practice`, every card, and nothing recorded."""
        from kb.review.queue import Day
        from kb.review.sitting import Sitting

        self.index.refresh()
        among = search.read_expression(self.index, expression)
        return Sitting(Day(self.index, clock()), among, practice)

    def grade(self, card_id: Id, grade: str, at: datetime | date | str | None = None) -> Found:
        """Record again, hard, good or easy, and return the card with its new schedule."""
        from kb.review import grading

        with self.library.lock():
            event = grading.grade(self.index, str(card_id), grade, clock(at), at is not None)
            return self.get(join_cloze(event.card, event.cloze))

    def suspend(self, *card_ids: Id) -> list[Found]:
        """Keep cards out of review, and return those that were in it."""
        from kb.review.grading import set_suspended

        return set_suspended(self.index, texts(card_ids), True, clock())

    def resume(self, *card_ids: Id) -> list[Found]:
        """Put suspended cards back, with the schedule that they had, and return them."""
        from kb.review.grading import set_suspended

        return set_suspended(self.index, texts(card_ids), False, clock())

    def undo(self) -> Event:
        """Take back this clone's last grade, and return it."""
        from kb.review import grading

        return grading.undo(self.index, clock())

    def stats(self, *expression: str) -> "Stats":
        """The figures of `kb stats`, for the cards that match."""
        from kb.review.stats import stats

        self.index.refresh()
        return stats(self.index, expression, self.today())

    def optimize(self, *, dry_run: bool = False) -> "Fit":
        """Fit FSRS to the earlier reviews, and adopt the fit if it predicts the later better."""
        from kb.review.optimize import optimize

        self.index.refresh()
        return optimize(self.index, dry_run)
