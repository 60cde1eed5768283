"""A library's cards with their schedules, as an Anki package."""

from collections.abc import Iterable
from datetime import datetime

from kb.formats.anki.writing import Outgoing, Schedule, write_package
from kb.formats.contents import Origin
from kb.index import Index
from kb.index.reviews import Reviews
from kb.library.settings import origin_name
from kb.markup.sections import split_card
from kb.query.search import Found
from kb.schedule import is_suspended, standing, study_day

ANKI_DAY_STARTS_AT = 4


def anki_package(index: Index, found: Iterable[Found], now: datetime) -> bytes:
    """The cards among `found`, without ideas. A cloze card goes whole."""
    reviews = Reviews(index)
    cards = {card.key: card for card in found if card.type == "card" and not card.idea}
    outgoing = (_outgoing(reviews, card) for card in cards.values())
    return write_package(outgoing, index.library.root, study_day(now, ANKI_DAY_STARTS_AT))


def _outgoing(reviews: Reviews, card: Found) -> Outgoing:
    library, events = reviews.index.library, reviews.of(card.key)
    item = library.read(str(card.path))
    question, answer, notes, snippet, *_ = split_card(item.body)
    title = "" if item.title.split() == question.split() else item.title
    code = f"````python\n{snippet.code}````" if snippet else ""
    schedules = {}
    for slot in card.clozes or [1]:
        own = standing(event for event in events if event.slot == slot)
        grades = [event for event in own if event.kind == "grade"]
        schedules[slot] = Schedule(grades, reviews.scheduler.replay(own), is_suspended(own))
    library_id = origin_name(library, reviews.index.settings)
    return Outgoing(
        Origin(library_id, next(iter(reviews.uids(card.key)), f"{card.key}~")),
        library.root / str(card.path),
        "\n\n".join(filter(None, (title, question))) or card.title,
        "\n\n".join(filter(None, (answer, notes, code))),
        item.tags,
        bool(card.clozes),
        schedules,
    )
