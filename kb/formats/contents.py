"""What a reader finds in an outside file, whatever its format."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from types import MappingProxyType
from typing import NamedTuple

from kb.errors import Problem
from kb.model import Entry, Item

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MILLISECOND = timedelta(milliseconds=1)


class Review(NamedTuple):
    """One grade. Times are whole milliseconds since 1970, the finest that every format keeps."""

    time: int
    grade: str
    cloze: int = 0


class ReviewRow(NamedTuple):
    """A grade for a card that the library has already."""

    line: int
    card: str
    review: Review


class Origin(NamedTuple):
    """Where a card that kb exported came from: the library's id, and the card's uid."""

    library: str
    uid: str


class DeckCard(NamedTuple):
    """A card whose identity outlasts any edit: `item.id`, the same in every file that has it.

    In a deck without ids it is empty until the merge, and `item.groups` only tells siblings apart.
    `item` holds the header's fields. The question and the answer are Markdown.
    """

    line: int
    item: Item
    question: str
    answer: str
    reviews: Sequence[Review] = ()
    suspended: Mapping[int, bool] = MappingProxyType({})  # by deletion; 0 for a plain card
    origin: Origin | None = None


class Contents(NamedTuple):
    # Recognised by number, identifier or title. None where the format has no such entries.
    entries: Sequence[Entry] | None = None
    problems: Sequence[Problem] = ()
    cards: Sequence[DeckCard] = ()
    reviews: Sequence[ReviewRow] = ()
    media: Mapping[str, bytes] = MappingProxyType({})  # by their names in media/
    document: Item | None = None  # the one source that the whole file is, with its text as body
    guessed: bool = False  # whether the file does not say what its columns are


def milliseconds(time: datetime) -> int:
    return (time - EPOCH) // MILLISECOND
