"""What every part of the interface stands on: one library, its index and the clock."""

from collections.abc import Iterable
from datetime import date, datetime
from os import PathLike
from typing import TYPE_CHECKING

from kb.errors import UsageError
from kb.index import Index
from kb.library.locate import locate
from kb.model import key, split_cloze
from kb.query import search
from kb.query.search import Found
from kb.schedule import study_day

if TYPE_CHECKING:
    pass


Id = str | int


def texts(values: Id | Iterable[Id]) -> tuple[str, ...]:
    return (str(values),) if isinstance(values, Id) else tuple(map(str, values))


def clock(at: datetime | date | str | None = None) -> datetime:
    """Now, or `at`, in this computer's time zone: study days turn by local time.

    A date alone means noon, since its midnight still counts towards the day before.
    """
    if at is not None and not isinstance(at, datetime):
        try:
            at = datetime.fromisoformat(f"{at}T12:00" if len(str(at)) == 10 else str(at))
        except ValueError:
            raise UsageError(f'"{at}" is no time. Write it like 2026-03-01T18:30.') from None
    if at and not 1970 < at.year < 3000:
        raise UsageError(f"The year {at.year} is out of range.")
    return (at or datetime.now()).astimezone()


class Handle:
    def __init__(self, folder: str | PathLike[str] | None = None) -> None:
        self.library, self.created = locate(folder)
        self.index = Index(self.library)

    def today(self) -> date:
        """The current study day."""
        return study_day(clock(), self.index.settings.day_starts_at)

    def get(self, item_id: Id) -> Found:
        """One item or method, by id."""
        self.index.refresh(only=split_cloze(key(str(item_id)))[0])
        return search.lookup(self.index, str(item_id))

    def _linked(self, item_id: Id) -> Found:
        """An item, for work that follows links, which any file may hold."""
        self.index.refresh()
        return search.lookup(self.index, str(item_id))

    def query(self, *expression: str) -> list[Found]:
        """The items that match, as `kb query` lists them."""
        self.index.refresh()
        tree = search.read_expression(self.index, expression)
        return search.search(self.index, tree, self.today())
