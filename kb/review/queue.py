"""Which cards to ask today, and in what order."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import TypeVar

from kb.index import Index, catalog, graph
from kb.index.reviews import Reviews
from kb.query.schedules import Schedule, graded_on, schedules
from kb.query.search import Found, units
from kb.query.syntax import Node, Term
from kb.schedule import study_day

T = TypeVar("T")


class Day:
    """One study day: the room left under its limits, and the siblings that have had their turn."""

    def __init__(self, index: Index, now: datetime) -> None:
        self.index, self.now = index, now
        self.today = study_day(now, index.settings.day_starts_at)
        self.held_back = 0
        self._scheduler = Reviews(index).scheduler
        self._requires = _lists(graph.prerequisites(index))
        self._groups = _lists(catalog.groups(index))
        done = graded_on(index, self.today)
        begun = sum(first for _, first, _ in done)
        self._new_room = index.settings.new_per_day - begun
        self._review_room = index.settings.reviews_per_day - (len(done) - begun)
        self._forgot_any = any(forgot for _, _, forgot in done)
        self._had_turn = {name for key, _, _ in done for name in self._family(key)}

    def queue(self, among: Node) -> list[Found]:
        """Due cards, longest overdue first, then new cards; each after the cards that it requires.

        The weak prerequisites of what was forgotten today lead, and what was forgotten minutes ago
        comes last.
        """
        forgotten = self._rows(among, "forgotten today") if self._forgot_any else []
        forward = self.bring_forward(row.key for row in forgotten)
        asked = {(card.key, card.cloze) for card in forward}
        waiting: list[Schedule] = []
        later: list[Schedule] = []
        today = self.today.isoformat()
        for row in self._rows(among, "due or new"):
            if row[:2] not in asked:
                too_soon = (
                    row.last_day == today and datetime.fromisoformat(row.due or "") > self.now
                )
                (later if too_soon else waiting).append(row)
        waiting.sort(key=lambda row: (row.due is None, row.due or ""))
        chosen = list(self._admitted(self._prerequisites_first(waiting)))
        self.held_back = len(waiting) - len(chosen)
        return forward + self._cards(chosen + sorted(later, key=lambda row: row.due or ""))

    def practice(self, among: Node) -> list[Found]:
        """Every card, due or not: the least remembered first, then the new."""
        rows = self._rows(among, "in review")
        rows.sort(key=lambda row: self._recall(row) if row.stability else 2)
        return self._cards(list(self._prerequisites_first(rows)))

    def bring_forward(self, forgotten: Iterable[str], queued: Iterable[Found] = ()) -> list[Found]:
        """The prerequisites of these cards that are new, or over halfway to being due.

        They are asked today whatever the limits. Those that are `queued` have their turn already.
        """
        weak = (1 + self.index.settings.desired_retention) / 2
        admitted = {(card.key, card.cloze) for card in queued}
        rows = [
            row
            for key in dict.fromkeys(need for key in forgotten for need in self._requires[key])
            for row in self._rows(Term("id", key), "in review")
            if row.last_day != self.today.isoformat() and self._recall(row) < weak
        ]
        ordered = self._prerequisites_first(rows)
        return self._cards([row for row in ordered if row[:2] in admitted or self._take_turn(row)])

    def _rows(self, among: Node, state: str) -> list[Schedule]:
        return schedules(self.index, among, self.today, state)

    def _cards(self, rows: list[Schedule]) -> list[Found]:
        found = {(c.key, c.cloze): c for c in units(self.index, [row.key for row in rows])}
        return [found[row[:2]] for row in rows if row[:2] in found]

    def _recall(self, row: Schedule) -> float:
        return row.recall(self._scheduler, self.today) or 0.0

    def _family(self, key: str) -> list[str]:
        """Cards are siblings if they share any of these."""
        return [key, *self._groups.get(key, ())]

    def _take_turn(self, row: Schedule) -> bool:
        """Whether a card may be asked, in which case its siblings may not."""
        family = self._family(row.key)
        if free := self._had_turn.isdisjoint(family):
            self._had_turn.update(family)
        return free

    def _admitted(self, rows: Iterable[Schedule]) -> Iterator[Schedule]:
        unlearnt: set[str] = set()
        for row in rows:
            if row.last_day == self.today.isoformat():
                yield row
            elif row.due:
                if self._review_room > 0 and self._take_turn(row):
                    self._review_room -= 1
                    yield row
            elif self._new_room > 0:
                if unlearnt.isdisjoint(self._requires[row.key]) and self._take_turn(row):
                    self._new_room -= 1
                    yield row
                elif row.key not in self._had_turn:
                    unlearnt.add(row.key)  # so what requires it waits too

    def _prerequisites_first(self, rows: list[Schedule]) -> Iterator[Schedule]:
        """The rows in their order, but each after all that it requires, directly or not."""
        by_key: dict[str, list[Schedule]] = _lists((row.key, row) for row in rows)
        seen: set[str] = set()
        # A stack, since a chain of prerequisites may be longer than Python's recursion allows.
        stack = [(row.key, False) for row in reversed(rows)]
        while stack:
            key, ready = stack.pop()
            if ready:
                yield from by_key[key]
            elif key not in seen:
                seen.add(key)
                stack.append((key, True))
                stack += [(need, False) for need in reversed(self._requires.get(key, ()))]


def _lists(pairs: Iterable[tuple[str, T]]) -> dict[str, list[T]]:
    lists: dict[str, list[T]] = defaultdict(list)
    for name, value in pairs:
        lists[name].append(value)
    return lists
