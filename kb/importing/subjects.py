"""Which card each numbered line of a log is. A card follows its subject, and not its number."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from kb.importing.merge import Rules
from kb.library.records import Base
from kb.model import Item, key
from kb.model.titles import best_pairs, in_series, likeness, stems, title_key

TELLING_NOTES = 8  # words: too many to stand under two subjects by chance


class Subjects:
    def __init__(self, rules: Rules) -> None:
        self.rules, self.run, self.draft = rules, rules.run, rules.draft
        self.entries = {at: entry.item for at, entry in enumerate(rules.entries) if entry.item.id}
        self.found: dict[int, Base] = {}
        self._taken: set[str] = set()  # the uids of the bases that have their entry
        self._uids: dict[str, Iterator[str]] = {}  # for new cards, by subject

    def match(self, ideas: list[Base]) -> dict[int, Base]:
        """The base of each numbered entry. `ideas` are those that the log no longer lists."""
        if not self.entries:
            return {}
        cards = [base for base in self.rules.record.bases if base.item.id]
        listed = [base for base in cards if not base.left]
        self._by_title(listed)
        self._by_title([*ideas, *(base for base in cards if base.left)])
        self._by_title(strangers := self._strangers())
        self._by_rewording([*listed, *(base for base in ideas if not base.left), *strangers])
        by_uid = {base.uid: base for base in cards}
        for at, item in self._unmatched().items():  # one that is back, with its first wording
            if base := by_uid.get(self._first_uid(item)):
                self._take(at, base)
        at_number = {key(base.item.id): base for base in (*listed, *strangers)}
        for at, item in self._unmatched().items():
            if (base := at_number.get(key(item.id))) and not (item.title and base.item.title):
                self._take(at, base)
        matched = set(self.found.values())
        for base in filter(matched.__contains__, strangers):
            base.item = Item()  # nothing in its file came from this log
            self.run.records.add(base)
        return self.found

    def _unmatched(self) -> dict[int, Item]:
        return {at: item for at, item in self.entries.items() if at not in self.found}

    def _take(self, at: int, base: Base) -> None:
        if at not in self.found and (uid := base.uid or key(base.id)) not in self._taken:
            self.found[at] = base
            self._taken.add(uid)

    def _free(self, bases: Iterable[Base]) -> Iterator[Base]:
        return (base for base in bases if (base.uid or key(base.id)) not in self._taken)

    def _strangers(self) -> list[Base]:
        """Bases for the cards that no log lists, and that hold an entry's number or subject."""
        entries = self._unmatched().values()
        known = set(map(self.run.item_id, self.rules.record.bases if entries else ()))
        names = [key(item.id) for item in entries]
        names += (self.draft.holder(self._first_uid(i)) or "" for i in entries)
        found = (self.draft.get(name) for name in dict.fromkeys(names) if name not in known)
        return [
            Base(self.rules.record, card.id, Item(card.id, title=card.title), uid)
            for card in found
            if card and card.is_card and key(card.id) not in self.elsewhere
            for uid in self.draft.uids(card.id)[:1]
        ]

    def _by_title(self, bases: Iterable[Base]) -> None:
        """Where several cards share a title, their notes tell them apart, or else their numbers."""
        olds, news = self._by_titles(bases)
        for title in filter(None, filter(olds.__contains__, news)):
            old, new = olds[title], news[title]
            if len(old) + len(new) > 2:
                notes = {at: [self.entries[at].body] for at in new}, {b: [b.item.body] for b in old}
                for at, base in best_pairs(*notes, lambda *_: 1).items():
                    self._take(at, base)
            self._by_shift(old, new)

    def _by_titles(
        self, bases: Iterable[Base]
    ) -> tuple[dict[str, list[Base]], dict[str, list[int]]]:
        """What is still unmatched on each side, by title."""
        olds, news = defaultdict(list), defaultdict(list)
        for base in self._free(bases):
            olds[title_key(base.item.title)].append(base)
        for at, item in self._unmatched().items() if olds else ():
            news[title_key(item.title)].append(at)
        return dict(olds), dict(news)

    def _by_shift(self, old: list[Base], new: list[int]) -> None:
        """A range moves by the shift that suits most of its cards. The rest keep their order."""
        bases = {_order(base.item.id): base for base in self._free(old)}
        places = {_order(self.entries[at].id): at for at in new if at not in self.found}
        shifts = Counter(
            after - before
            for before, _ in (bases if bases.keys() != places.keys() else ())
            for after, _ in (places if len(bases) * len(places) <= 10**6 else ())
        )
        shift = min(shifts, key=lambda shift: (-shifts[shift], abs(shift), shift), default=0)
        for (number, letters), base in bases.items():
            if (number + shift, letters) in places:
                self._take(places[number + shift, letters], base)
        waiting = [places[place] for place in sorted(places) if places[place] not in self.found]
        free = self._free(sorted(old, key=lambda base: _order(base.item.id)))
        for at, base in zip(waiting, free, strict=False):
            self._take(at, base)

    def _by_rewording(self, bases: list[Base]) -> None:
        """A title may also have been changed to what the card's own file says."""

        def titles(base: Base) -> set[str]:
            ours = self.draft.listing(self.run.item_id(base) or "")
            return {base.item.title, *([ours.title] if ours and ours.title != ours.id else [])}

        def clues(number: str, *titles: str) -> list[str]:
            words = [stems(title, loosely=True) for title in titles]
            initials = ["".join(word[0] for word in each) for each in words]
            starts = [word[:4] for title in titles for word in stems(title)]
            return [f"#{key(number)}", *starts, *initials, *map("".join, words)]

        def score(new: str, old: str) -> float:
            item, base = self.entries[news[new][0]], olds[old][0]
            alike = max(likeness(title, item.title, loosely=True) for title in titles(base))
            if base.item.idea and alike < 0.9 and len(stems(base.item.title)) < 2:
                return 0
            notes = item.body if item.body == base.item.body else ""
            if len(notes.split()) >= TELLING_NOTES and not in_series(item.title, base.item.title):
                alike += 0.1
            return alike and alike + 0.001 * (key(item.id) == key(base.item.id))

        # The cards of a range share their title, and are reworded together.
        olds, news = self._by_titles(bases)
        firsts = {title: self.entries[ats[0]] for title, ats in news.items() if title}
        appeared = {title: [*clues(i.id, i.title), i.body] for title, i in firsts.items()}
        vanished = {
            title: [*clues(first.item.id, *titles(first)), first.item.body]
            for title, (first, *_) in (olds.items() if appeared else ())
        }
        for new, old in best_pairs(appeared, vanished, score).items():
            self._by_shift(olds[old], news[new])

    @cached_property
    def elsewhere(self) -> dict[str, str]:
        """The numbers whose cards only another log lists, with that log."""
        bases = self.run.records.of(*(item.id for item in self.entries.values()))
        own = {key(base.id) for base in bases if base.record is self.rules.record}
        return {
            key(base.id): place
            for base in bases
            if not base.left and key(base.item.id) == key(base.id) not in own
            for place in filter(self.run.exists, base.record.files)
            if self.run.item_id(base) == key(base.id)
        }

    def new_uid(self, theirs: Item) -> str:
        """From the subject alone, since two clones may first see it at different numbers."""
        uids = self._uids.setdefault(_subject(theirs), self.draft.uids_for(_subject(theirs)))
        return next(uid for uid in uids if not (self.draft.holder(uid) or uid in self._recorded))

    def _first_uid(self, theirs: Item) -> str:
        return next(self.draft.uids_for(_subject(theirs)))

    @cached_property
    def _recorded(self) -> set[str]:
        return {base.uid for base in self.rules.record.bases}


def _subject(item: Item) -> str:
    return title_key(item.title) or item.id


def _order(number: str) -> tuple[int, str]:
    """31A as (31, "a")."""
    figures = re.match(r"[0-9]{0,18}", number)
    return (
        (int(figures[0]), key(number[figures.end() :])) if figures and figures[0] else (0, number)
    )
