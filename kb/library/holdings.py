"""What a library holds, for the commands that rewrite it.

A register says where to look. What an item says is read from its file, when first asked for.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, MutableMapping
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from kb.errors import Problem
from kb.library.folder import Library
from kb.library.history import append, new_event
from kb.library.lineage import Lineage
from kb.markup.links import targets
from kb.methods.catalog import methods
from kb.model import Event, Item, key

if TYPE_CHECKING:
    from kb.library.merge.records import Record
    from kb.library.register import Register


def claim(path: str, item_key: str) -> tuple[bool, str]:
    """Of two files with one id, the lower claim wins: the file named after it, not its copy."""
    return file_key(path) != item_key, path


def file_key(path: str) -> str:
    """The id that an item's file is named after."""
    return key(path.rpartition("/")[2].rpartition(".")[0])


class Items(MutableMapping[str, Item]):
    """The items at `paths`, each read once."""

    def __init__(self, library: Library, paths: dict[str, str]) -> None:
        self._library, self._paths = library, paths
        self._read: dict[str, Item] = {}

    def __getitem__(self, name: str) -> Item:
        if name not in self._read:
            self._read[name] = self._library.read(self._paths[name])
        return self._read[name]

    def __setitem__(self, name: str, item: Item) -> None:
        self._read[name] = item

    def __delitem__(self, name: str) -> None:
        del self._paths[name]
        self._read.pop(name, None)

    def __contains__(self, name: object) -> bool:
        return name in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


class Holdings:
    """The register, and what the caller has written since. Everything is by `key(id)`."""

    def __init__(self, register: "Register") -> None:
        self.register, self.library, self.settings = register, register.library, register.settings
        self.paths = register.paths()
        self.items = Items(self.library, self.paths)
        self.names = set(map(file_key, register.files()))
        # By the file's name, since its id cannot be read.
        self.broken: dict[str, Problem] = {file_key(p.path): p for p in register.broken()}
        self.lineage = Lineage(register.moves())
        self.vacated: set[str] = set()  # ids that a dry run takes to have lost their history
        self._events: dict[str, list[Event]] = {}
        self._written: set[str] = set()  # whose links are not yet in `_referrers`
        self._referrers: dict[str, set[str]] = defaultdict(set)

    @cached_property
    def records(self) -> list["Record"]:
        from kb.library.merge.records import read_records

        return read_records(self.library)

    def recorded(self, item_id: str) -> list["Record"]:
        """The records in which an entry became this item."""
        return [record for record in self.records if key(item_id) in record.ids()]

    def hold(self, path: str, item: Item) -> None:
        """Take note of an item that the caller has written."""
        self.items[key(item.id)], self.paths[key(item.id)] = item, path
        self._written.add(key(item.id))

    def referrers(self, name: str) -> list[str]:
        """The items that may link to an id."""
        while self._written:
            if item := self.items.get(own := self._written.pop()):
                for target in targets(item):
                    self._referrers[target].add(own)
        found = {name, *self.register.referrers(name), *self._referrers[name]}
        return sorted(filter(self.items.__contains__, found))

    def events(self, name: str) -> list[Event]:
        """Those written under an id, whichever card had it."""
        if name not in self._events:
            self._events[name] = self.register.events(name)
        return self._events[name]

    def history(self, name: str) -> list[Event]:
        """The events of the card that has an id now, whether or not its file still exists."""
        holders = self.lineage.holders(name)
        return [e for past, number in holders for e in self.events(past) if e.generation == number]

    def has_history(self, name: str) -> bool:
        reviewed = (event.kind not in ("move", "add") for event in self.history(name))
        return name not in self.vacated and any(reviewed)

    def note(self, events: Iterable[Event]) -> None:
        """Take note of events that the caller writes."""
        for event in events:
            self.events(key(event.card)).append(event)
            self.lineage.add(event)

    def record(self, kind: str, card_id: str, to: str = "") -> None:
        """Append an event about an id to this clone's history."""
        generation, now = self.lineage.generation, datetime.now().astimezone()
        event = new_event(kind, card_id, generation(key(card_id)), now, self.settings.day_starts_at)
        event = event._replace(to=to, to_generation=generation(key(to)))
        append(self.library, [event])
        self.note([event])

    def taken(self, item_id: str) -> bool:
        """Whether an item, a file's name, a method or a history has this id."""
        name = key(item_id)
        in_use = any(name in ids for ids in (self.items, self.names, methods()))
        return in_use or self.has_history(name)
