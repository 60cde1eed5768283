"""How well each card is remembered."""

from datetime import date

from kb.index import Index
from kb.index.reviews import Reviews
from kb.query.schedules import schedules
from kb.query.syntax import parse


def recall_by_key(index: Index, today: date) -> dict[str, float]:
    """The chance of recalling each reviewed card today; of a cloze card, its weakest deletion."""
    scheduler = Reviews(index).scheduler
    chances: dict[str, float] = {}
    for card in schedules(index, parse(""), today, "reviewed"):
        chances[card.key] = min(card.recall(scheduler, today) or 0, chances.get(card.key, 1.0))
    return chances
