"""`--sort`: a listing in the order of one field."""

import re
from operator import attrgetter
from typing import Any

from kb.errors import UsageError, did_you_mean
from kb.model import author_name, plain_words
from kb.query.search import Found

FIELDS = (
    "id",
    "title",
    "author",
    "year",
    "read",
    "status",
    "due",
    "reviews",
    "lapses",
    "stability",
)


def sorted_by(items: list[Found], order: str | None) -> list[Found]:
    """By a field, falling if `-` leads its name. Items that lack it come last either way."""
    if not order:
        return items
    field = order.removeprefix("-").lower()
    if field not in FIELDS:
        hint = did_you_mean(field, FIELDS) or f" Choose from {', '.join(FIELDS)}."
        raise UsageError(f'Items cannot be sorted by "{field}".{hint}')
    value = {"id": _id, "title": _title, "author": _surname}.get(field) or attrgetter(field)
    pairs: list[tuple[Any, Found]] = [(value(item), item) for item in items]
    filled = [pair for pair in pairs if pair[0] not in (None, "")]
    filled.sort(key=lambda pair: pair[0], reverse=order.startswith("-"))
    return [item for _, item in filled] + [item for key, item in pairs if key in (None, "")]


def _id(item: Found) -> str:
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(16), item.unit)


def _title(item: Found) -> str:
    return " ".join(plain_words(item.title))


def _surname(item: Found) -> str:
    return author_name(item.authors[0]).rpartition(" ")[2] if item.authors else ""
