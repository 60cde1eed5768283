"""The library as an import sees it. In a dry run its changes stay in memory."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property, partial

from kb.errors import KbError
from kb.library.files import read_text, write_atomic
from kb.library.holdings import Holdings
from kb.library.ids import free_id, slug
from kb.library.merge.record_index import Names, RecordIndex
from kb.library.merge.records import DOCUMENTS, Record, write_record
from kb.library.move import move
from kb.model import Item, key, plain_words
from kb.model.authors import surname
from kb.model.identity import Finder
from kb.model.titles import SMALL_WORDS

BATCH = 500  # new items that go to disk together


class Shelf:
    def __init__(self, holdings: Holdings, dry_run: bool) -> None:
        self.holdings, self.dry_run = holdings, dry_run
        self.library = library = holdings.library
        self.records = holdings.records
        self.is_here = cache(lambda place: (library.root / place).exists())  # of an imported file
        self.gone: Names = partial(_gone, self.is_here)
        self.real = cache(lambda path: os.path.realpath(path))
        self._unwritten: dict[str, Item] = {}
        self._unsaved: dict[Record, None] = {}
        self._indexes: dict[Names, RecordIndex] = {}
        self._finder: Finder[str] = Finder()
        self._listed: set[str] = set()  # the items that the finder has been shown
        self._moving = library.root / "imports" / ".moving"
        if self._moving.exists():
            self._finish_move()

    def by(self, names: Names) -> RecordIndex:
        """The records as they were last saved, under these names."""
        if names not in self._indexes:
            self._indexes[names] = RecordIndex(self.records, names)
        return self._indexes[names]

    def get(self, item_id: str) -> Item | None:
        return self.holdings.items.get(key(item_id))

    def has(self, item_id: str) -> bool:
        """Whether the item's file is there, even if it is broken."""
        return key(item_id) in self.holdings.items or key(item_id) in self.holdings.broken

    def path(self, item_id: str) -> str:
        return self.holdings.paths[key(item_id)]

    def find(self, said: Item) -> Item | None:
        """The source, idea or unnumbered card that an entry is about."""
        for name in sorted(set(self.holdings.register.namesakes(said)) - self._listed):
            if item := self.get(name):
                self._list(item)
        found = self._finder.find(said)
        return self.holdings.items[found] if found else None

    def refuse_if_broken(self, item_id: str) -> None:
        if key(item_id) not in self.holdings.items and key(item_id) in self.holdings.broken:
            broken = self.holdings.broken[key(item_id)]
            raise KbError(f"{broken.path} is broken. Repair it, then import again. ({broken})")

    def create(self, item: Item) -> Item:
        item = item._replace(id=item.id or self._new_id(item))
        folder = "cards" if item.is_card else "papers"
        if self.dry_run:
            self._hold(f"{folder}/{item.id}.md", item)
        else:
            self._hold(self.library.free_path(item), item)
            self._unwritten[key(item.id)] = item
            if len(self._unwritten) >= BATCH:
                self.flush()
        return item

    def flush(self) -> None:
        """Write the new items, and then the records, which rely on them."""
        if self._unwritten:
            self.library.create_many(self._unwritten.values())
            self._unwritten.clear()
        for record in self._unsaved:
            write_record(self.library, record)
        self._unsaved.clear()

    def update(self, item: Item) -> None:
        if key(item.id) in self._unwritten:
            self._unwritten[key(item.id)] = item
        elif not self.dry_run:
            self.library.update(self.path(item.id), item)
        self._hold(self.path(item.id), item)

    def move(self, old: str, new: str) -> Item:
        """A move takes several writes, so it is noted first, for the next import to finish."""
        self.flush()
        holdings = self.holdings
        if self.dry_run:
            holdings.hold(f"cards/{new}.md", holdings.items.pop(key(old))._replace(id=new))
            holdings.names.discard(key(old))
            holdings.vacated.add(key(old))
            for record in holdings.recorded(old):
                record.follow(old, new)
        else:
            generation = holdings.lineage.generation(key(old))
            write_atomic(self._moving, json.dumps([old, new, generation]))
            move(holdings, old, new)
            self._moving.unlink()
        self._finder.remove(key(old))
        self._changed(*holdings.recorded(new))
        return holdings.items[key(new)]

    def _finish_move(self) -> None:
        # The user may have dealt with it since, which leaves nothing to finish.
        with suppress(KbError, KeyError, ValueError):
            old, new, generation = json.loads(read_text(self._moving))
            if self.holdings.lineage.generation(key(old)) == generation:  # its last write is due
                if not self.get(old):
                    self.holdings.paths[key(old)] = self.path(new)
                    self.update(self.holdings.items.pop(key(new))._replace(id=old))
                self.move(old, new)
        if not self.dry_run:
            self._moving.unlink(missing_ok=True)

    def _changed(self, *records: Record) -> None:
        for index in self._indexes.values():
            index.stale.update(records)

    def save(self, record: Record) -> None:
        """The record is written by the next `flush`, so that many small files share one."""
        self._changed(record)
        if not self.dry_run:
            self._unsaved[record] = None

    def _hold(self, path: str, item: Item) -> None:
        self.holdings.hold(path, item)
        self._list(item)

    def _list(self, item: Item) -> None:
        self._listed.add(key(item.id))
        # A numbered card is known by its number alone, since a range shares one title.
        if item.idea or not item.is_card or not item.id[:1].isdigit():
            self._finder.add(item, key(item.id))
        else:
            self._finder.remove(key(item.id))

    @cached_property
    def _recorded(self) -> set[str]:
        """A deleted item's id is not given out again: its record would take the newcomer for it."""
        return set().union(*(record.ids() for record in self.records))

    def _new_id(self, item: Item) -> str:
        def taken(name: str) -> bool:
            return key(name) in self._recorded or self.holdings.taken(name)

        names = list(_names(item))
        for name in names:
            self.refuse_if_broken(name)  # it may well be this very item
            if not taken(name):
                return name
        return free_id(names[-1], taken)


def _gone(is_here: Callable[[str], bool], record: Record) -> Iterator[tuple[str, int]]:
    """The name "gone", for the record of one file that is at none of its places."""
    if not (record.path.startswith(DOCUMENTS) or any(map(is_here, record.files))):
        yield "gone", 0


def _names(item: Item) -> Iterator[str]:
    """Ids for a source or an idea, best first. None is a number, since those are for cards."""
    words = " ".join(word for word in plain_words(item.title) if word not in SMALL_WORDS)
    author = surname(item.authors[0]) if item.authors else ""
    if item.is_card:
        yield f"idea-{slug(words, 4)}"
    elif author[:1].isalpha():
        if item.year:
            yield slug(f"{author} {item.year}")
        yield slug(f"{author} {words}", 2) if words else slug(author)
    else:
        name = slug(words)
        yield name if "-" in name or not name[0].isdigit() else f"{slug(item.type)}-{name}"
