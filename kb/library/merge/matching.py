"""Which line of the record, and which item of the library, each entry of a file stands for."""

from collections import Counter, defaultdict
from collections.abc import Callable

from kb.library.merge.records import Known
from kb.library.merge.retitles import pair
from kb.library.merge.shelf import Shelf
from kb.model import Item, key
from kb.model.identity import Finder, disagreements, identity
from kb.model.titles import title_key, titles_agree


def match(entries: list[Item], record: list[Known], shelf: Shelf) -> "Matching":
    matching = Matching(entries, record)
    matching.by_number(_same_title)
    matching.by_title(shelf)
    matching.by_number(_like_title)
    matching.by_like_title(shelf)
    matching.by_identity()
    # A deleted card has nothing to retitle: another title at its number is another card.
    matching.by_number(lambda known, item: _stayed(known, item) and shelf.has(known.id))
    matching.by_library(shelf)
    matching.by_citekey(shelf)
    matching.by_retitle(shelf)
    return matching


def agreeing(entries: list[Item], record: list[Known]) -> bool:
    """Whether a file is the one that was recorded: most entries agree, and most shared numbers."""
    present = [known for known in record if not known.left]
    matching = Matching(entries, present)
    matching.by_number(lambda known, item: _stayed(known, item) or _like_title(known, item))
    numbers = len(matching.found)
    cards = sum(
        titles_agree(entries[new].title, present[old].said.title)
        for new, old in matching.found.items()
    )
    matching.by_identity()
    agreed = len(matching.found) - numbers + cards
    return 2 * agreed > max(len(entries), len(present)) and (2 * cards > numbers or not numbers)


class Matching:
    """Each step pairs what the surer steps before it left over."""

    def __init__(self, entries: list[Item], record: list[Known]) -> None:
        self.entries = dict(enumerate(entries))
        self.record = dict(enumerate(record))
        self.found: dict[int, int] = {}  # for each entry that the record knows, its place there
        self.unsure: dict[int, list[int]] = {}  # for an entry in doubt, the places it may have
        self._numbered: set[str] = set()  # cards that have their entry, whatever other lines say
        before = {key(k.id): k.said.title for k in record if k.said.id and not k.left}.values()
        counts = Counter(map(title_key, before))
        counts |= Counter(title_key(item.title) for item in entries if item.id)
        self._shared = {title for title, count in counts.items() if count > 1}

    def _join(self, new: int, old: int) -> None:
        self.found[new] = old
        if self.entries.pop(new).id:
            self._numbered.add(key(self.record[old].id))
        del self.record[old]

    def _free(self) -> dict[int, Known]:
        return {old: k for old, k in self.record.items() if key(k.id) not in self._numbered}

    def _free_cards(self, shelf: Shelf) -> dict[int, Known]:
        lines = self._free().items()
        return {old: k for old, k in lines if k.said.id and k.said.title and shelf.has(k.id)}

    def by_number(self, means: Callable[[Known, Item], bool]) -> None:
        """First the card that has the number now, then one that `kb mv` took away from it."""
        for moved in (False, True):
            under = defaultdict(list)
            for old, known in self._free().items():
                if known.said.is_card:
                    under[key(known.said.id if moved else known.id)].append(old)
            for new, item in list(self.entries.items()):
                for old in under[key(item.id)] if item.id else ():
                    if means(self.record[old], item):
                        self._join(new, old)
                        break

    def by_title(self, shelf: Shelf) -> None:
        """A title that left one number for another takes its card along, if it has only one."""
        lost, gained = defaultdict(list), defaultdict(list)
        for old, known in self._free_cards(shelf).items():
            lost[title_key(known.said.title)].append(old)
        for new, item in self.entries.items():
            if item.id:
                gained[title_key(item.title)].append(new)
        for title in filter(gained.__contains__, lost):
            listed = [old for old in lost[title] if not self.record[old].left]
            olds = listed or lost[title]
            cards = {key(self.record[old].id) for old in olds}
            if len(cards) == 1 and title not in self._shared:
                self._join(gained[title][0], olds[0])
            elif listed:
                for new in gained[title]:
                    self.unsure[new] = listed
                    del self.entries[new]
                for old in listed:
                    del self.record[old]

    def by_like_title(self, shelf: Shelf) -> None:
        vanished = {old: k.said for old, k in self._free_cards(shelf).items() if not k.left}
        appeared = {new: item for new, item in self.entries.items() if item.id and item.title}
        for new, old in pair(appeared, vanished).items() if vanished else ():
            self._join(new, old)

    def by_identity(self) -> None:
        finder: Finder[int] = Finder()
        for old, known in sorted(self._free().items(), key=lambda line: line[1].left):
            if not known.said.id:
                finder.add(known.said, old)
        # Ideas come before numbered cards, which take only the ideas that are no longer listed.
        for exactly in (True, False):
            for new, item in sorted(self.entries.items(), key=lambda entry: bool(entry[1].id)):
                found = finder.find(item, exactly)
                if found is not None:
                    finder.remove(found)
                    self._join(new, found)

    def by_library(self, shelf: Shelf) -> None:
        """An entry that was edited to say what its item's file says."""
        lines = {key(known.id): old for old, known in self.record.items() if not known.said.id}
        for new, item in list(self.entries.items()):
            held = None if item.id else shelf.find(item)
            if held and key(held.id) in lines:
                self._join(new, lines.pop(key(held.id)))

    def by_citekey(self, shelf: Shelf) -> None:
        """An entry that kept its key and its first author, whatever else was corrected."""
        lines = {k.said.citekey: old for old, k in self.record.items() if not k.left}
        for new, item in list(self.entries.items()):
            if item.citekey and item.citekey in lines and not shelf.find(item):
                before = self.record[lines[item.citekey]].said
                if not disagreements(identity(before), identity(item)) & {"author", "doi", "arxiv"}:
                    self._join(new, lines.pop(item.citekey))

    def by_retitle(self, shelf: Shelf) -> None:
        vanished = {
            old: known.said
            for old, known in self._free().items()
            if not known.left and not known.said.id
        }
        if vanished:
            appeared = {
                new: item for new, item in self.entries.items() if item.id or not shelf.find(item)
            }
            for new, old in pair(appeared, vanished).items():
                self._join(new, old)


def _same_title(known: Known, item: Item) -> bool:
    return title_key(known.said.title) == title_key(item.title)


def _like_title(known: Known, item: Item) -> bool:
    titles = (known.said.title, item.title)
    if all(titles):
        return titles_agree(*titles)
    return key(known.id) == key(item.id) or _stayed(known, item)


def _stayed(known: Known, item: Item) -> bool:
    return key(known.said.id) == key(item.id) and not known.left
