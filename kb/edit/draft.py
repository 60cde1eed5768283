"""A library as it will be once a change is applied.

The index says where to look, and an item's file is read when it is first asked for. What is added,
updated, moved and removed stays in memory until the `editing` block ends.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from hashlib import blake2b
from itertools import count
from typing import TYPE_CHECKING

from kb.errors import KbError, did_you_mean
from kb.index import Index, catalog
from kb.index.inventory import Inventory, Listing
from kb.index.reviews import Reviews
from kb.library.change import Change
from kb.library.folder import file_key
from kb.library.history import new_event
from kb.library.settings import FORMAT
from kb.model import Event, Item, key

if TYPE_CHECKING:
    from kb.library.document import Document
    from kb.library.records import Records
    from kb.library.removed import Kept, Removed
    from kb.model.identity import Finder


@contextmanager
def editing(index: Index, dry_run: bool = False, only: str | None = None) -> Iterator["Draft"]:
    """Plan a change under the lock, and apply it unless the block raises. See `Index.refresh`."""
    with index.library.lock():
        index.refresh(only)
        draft = Draft(index, dry_run)
        yield draft
        if not dry_run and (change := draft.finish()):
            if change.files:
                change.apply()
            else:
                draft.reviews.apply(change)


class File:
    """An item in a draft. `document` is its file as it was read, and None for a new item."""

    def __init__(self, path: str, item: Item, document: "Document | None" = None) -> None:
        self.path, self.item, self.document = path, item, document
        self.uids: list[str] = []
        self.own_keys = ""


class Draft:
    def __init__(self, index: Index, dry_run: bool = False) -> None:
        self.library, self.settings, self.dry_run = index.library, index.settings, dry_run
        self.inventory, self.reviews = Inventory(index), Reviews(index)
        self.change, self._text_only = Change(index.library), index.text_only
        self._files: dict[str, File | None] = {}  # by key; None where there is no item
        self._read: list[File] = []
        self._holders: dict[str, str | None] = {}  # the uids that changed hands
        self._names: dict[str, bool] = {}  # the names of files that came or went
        self._events: dict[str, list[Event]] = {}  # the new ones, by uid
        self._unlisted: dict[str, None] = {}  # what the finder has yet to learn

    @cached_property
    def records(self) -> "Records":
        from kb.library.records import Records

        return Records(self.change)

    @cached_property
    def removed(self) -> "Removed":
        from kb.library.removed import Removed

        return Removed(self.change)

    # Reading

    def get(self, item_id: str) -> Item | None:
        file = self._file(item_id)
        return file.item if file else None

    def require(self, item_id: str) -> Item:
        """The item with this id; a KbError that says why, if there is none."""
        self.refuse_if_broken(item_id)
        if item := self.get(item_id):
            return item
        raise KbError(
            f'No item has the id "{item_id}".{did_you_mean(item_id, self.inventory.ids())}'
        )

    def listing(self, item_id: str) -> Listing | None:
        """What can be said of an item without reading its file."""
        if key(item_id) not in self._files:
            return self.inventory.listing(key(item_id))
        if not (file := self._files[key(item_id)]):
            return None
        item = file.item
        return Listing(file.path, item.id, item.type, item.title or item.id, item.idea)

    def path(self, item_id: str) -> str:
        return self._existing(item_id).path

    def refuse_if_broken(self, item_id: str) -> None:
        problem = self.inventory.left_out.get(key(item_id))
        if problem and problem.path not in self.change.files and not self.listing(item_id):
            raise KbError(f"{problem} Mend that first.")

    def taken(self, item_id: str) -> bool:
        """Whether an item, a file's name or a method has this id."""
        name = key(item_id)
        named = self._names.get(name, name in self.inventory.files)
        return named or name in self._methods or bool(self.listing(name))

    def used(self, item_id: str) -> bool:
        """Whether the id is taken, or was: by a card with history, an entry or a removed item."""
        if self.taken(item_id) or key(item_id) in self.records.ids or self.removed.named(item_id):
            return True
        return bool(self.reviews.under(self.reviews.moves.uids(item_id)))

    def find(self, item: Item) -> Item | None:
        """The source, idea or unnumbered card that is the same as `item`."""
        for name in sorted(self.inventory.namesakes(item)):
            self._file(name)
        for name in self._unlisted:
            held = self.get(name)
            # A numbered card is not known by its title, since a range shares one.
            if held and (held.idea or not held.is_card or not held.id[:1].isdigit()):
                self._finder.add(held, name)
            else:
                self._finder.remove(name)
        self._unlisted.clear()
        if found := self._finder.find(item):
            return self.get(found)
        # The citation key of a source that was merged into another is an alias there.
        called = map(self.get, self.inventory.called(item.citekey) if item.citekey else ())
        merged = (one for one in called if one and item.citekey in one.aliases and not one.is_card)
        return next(
            (one for one in merged if item.title in ("", one.title) or item.title in one.body), None
        )

    def referrers(self, *item_ids: str) -> list[Item]:
        """The items that link to any of these ids."""
        from kb.markup.links import targets

        keys = set(map(key, item_ids))
        for name in keys:
            for other in self.inventory.referrers(name):
                self._file(other)
        items = (file.item for file in self._files.values() if file)
        return [item for item in items if not keys.isdisjoint(targets(item))]

    # Identity and history

    def uids(self, card_id: str) -> list[str]:
        file = self._files.get(key(card_id))
        return file.uids if file else self.reviews.uids(key(card_id))

    def holder(self, uid: str) -> str | None:
        """The key of the card that has this uid."""
        return self._holders[uid] if uid in self._holders else self.reviews.holder(uid)

    def history(self, card_id: str) -> list[Event]:
        """All of a card's events, undone ones too."""
        uids = self.uids(card_id)
        return self.reviews.under(uids) + [e for uid in uids for e in self._events.get(uid, ())]

    def uids_for(self, subject: str) -> Iterator[str]:
        """Uids for a card on this subject. They come from its words, so that two clones agree."""
        for number in count():
            words = f"{number} {key(subject)}".encode(errors="replace")
            yield blake2b(words, digest_size=6).hexdigest()

    def own_uid(self, card_id: str) -> str:
        """The uid for a card's new events. A card whose uid is another's gets one here."""
        if rival := self.reviews.rival(key(card_id)):
            raise KbError(
                f"{self.path(card_id)} and {rival} have one uid, so its reviews could be either's. "
                "Delete the `uid:` line from the one that is a copy."
            )
        if not self.uids(card_id):
            card = self.require(card_id)
            self.update(card._replace(uid=(self._unused_uid(card),)))
        return self.uids(card_id)[0]

    def event(self, kind: str, card_id: str, now: datetime) -> Event:
        return new_event(kind, card_id, self.own_uid(card_id), now, self.settings.day_starts_at)

    # Writing

    def append(self, *events: Event, imported: bool = False) -> None:
        self.change.append(events, imported)
        for event in events:
            self._events.setdefault(event.uid, []).append(event)

    def add(self, item: Item) -> Item:
        """Add an item under its id, which is not taken."""
        from kb.edit.ids import check_id

        path = f"{'cards' if item.is_card else 'papers'}/{check_id(item.id)}.md"
        if item.is_card and not item.uid and any(map(self.holder, self._implied(item))):
            item = item._replace(uid=(self._unused_uid(item),))
        file = File(path, item)
        file.uids = list(map(key, item.uid)) or self._implied(item)
        self._put(file)
        return item

    def update(self, item: Item) -> None:
        """Make the file of this id say `item`, touching only the parts that differ."""
        file = self._existing(item.id)
        if item.uid != file.item.uid:
            self._holders |= dict.fromkeys(file.uids)
            file.uids = list(map(key, item.uid)) or self._implied(item)
        file.item = item
        self._put(file)

    def add_to_header(self, item_id: str, lines: str) -> None:
        """Give a file keys that are the user's own, as lines of YAML."""
        self._existing(item_id).own_keys += lines

    def remove(self, item_id: str) -> None:
        """Delete an item's file. Its events stay."""
        file = self._existing(item_id)
        self._files[key(item_id)] = self._unlisted[key(item_id)] = None
        self._holders |= dict.fromkeys(file.uids)
        self._free_name(file.path)

    def delete_file(self, path: str) -> None:
        """Delete a file, whether or not it gives an item."""
        if (item := self.listing(file_key(path))) and item.path == path:
            return self.remove(item.id)
        self.change.read(path)
        self.change.delete(path)
        return self._free_name(path)

    def relink(self, ids: Mapping[str, str]) -> list[Item]:
        """Point links at new ids, in removed items too. Returns the others that had such links."""
        from kb.markup.links import following

        referrers = self.referrers(*ids) if ids else []
        for item in referrers:
            self.update(following(item, ids))
        for kept in self.removed.all if ids else ():
            self.removed.update(kept, following(kept.document.item, ids))
        return referrers

    def move_removed(self, kept: "Kept", new_id: str) -> None:
        """Change a removed item's id. Its history and import records follow, but no link."""
        item = kept.document.item
        uids = item.uid or (key(item.id),) * item.is_card
        for base in self.records.of(item.id):
            if base.uid in item.uid or not (base.uid or item.uid):
                self.records.set(base, id=new_id, uid=base.uid or next(iter(uids), ""))
        self.removed.update(kept, item._replace(id=new_id, uid=uids))

    def move(self, ids: Mapping[str, str], removed: "Mapping[Kept, str] | None" = None) -> int:
        """Change ids all at once, so that two can be swapped. No new one is another item's.

        Links, history and import records follow. Returns how many items' links did.
        """
        ids, removed = {key(old): new for old, new in ids.items()}, removed or {}
        referrers = self.relink({key(k.document.item.id): new for k, new in removed.items()} | ids)
        files = {old: self._existing(old) for old in ids}
        if ids:
            self.records.follow({old: (ids[old], file.uids) for old, file in files.items()})
        for kept, new in removed.items():
            self.move_removed(kept, new)
        for old in ids:
            self.remove(old)
        for old, file in files.items():
            item = file.item._replace(id=ids[old], uid=tuple(file.uids))
            if item.is_card:
                file.uids = file.uids or [self._unused_uid(item)]
                item = item._replace(uid=() if file.uids == self._implied(item) else (*file.uids,))
            if file_key(file.path) == old != key(item.id):  # any other name is the user's choice
                folder, _, name = file.path.rpartition("/")
                file.path = f"{folder}/{item.id}.{name.rpartition('.')[2]}"
            file.item = item
            self._put(file)
        return len(referrers)

    def finish(self) -> Change:
        """The change that makes the library what this draft says."""
        self._write_items()
        if "records" in vars(self):
            self.records.save()
        if self._text_only:
            from kb.edit.text_only import refuse_all_but_text

            refuse_all_but_text(self.change)
        if self.change and self.settings.format < FORMAT:
            self._upgrade()
            self._write_items()
        return self.change

    def set_settings(self, values: Mapping[str, str | tuple[str, ...] | tuple[float, ...]]) -> None:
        from kb.markup.header import Header

        pending = self.change.files.get("kb.yaml")
        text = pending.decode() if isinstance(pending, bytes) else self.change.read("kb.yaml")
        self.change.write("kb.yaml", Header(text, "kb.yaml").changed(values, ["format", "id"]))

    def _upgrade(self) -> None:
        """To format 2, with the first write. A card with the user's own `uid` keeps its history."""
        self.set_settings({"format": str(FORMAT)})
        for name in self.inventory.with_written_uids():
            self._file(name)
        for file in self._read:
            if file.document and file.document.item.uid and len(file.uids) > len(file.item.uid):
                file.item = file.item._replace(uid=tuple(file.uids))

    def _write_items(self) -> None:
        kept = {file.path: file for file in self._files.values() if file}
        for file in self._read:
            if file.document and file.document.path not in kept:
                self.change.delete(file.document.path)
        for path, file in kept.items():
            if not file.document:
                from kb.library.document import new_text

                self.change.write(path, new_text(file.item))
            elif (path, file.item) != (file.document.path, file.document.item) or file.own_keys:
                self.change.write(path, file.document.saying(file.item, file.own_keys))
                self.change.moved_from[path] = file.document.path

    def _file(self, item_id: str) -> File | None:
        if (name := key(item_id)) not in self._files:
            if not (listing := self.inventory.listing(name)):
                return None
            from kb.library.document import Document  # YAML is slow to import

            document = Document(self.change.read(listing.path), listing.path)
            if key(document.item.id) != name:
                raise KbError(f"{listing.path} changed while kb was at work. Try again.")
            file = File(listing.path, document.item, document)
            file.uids = self.reviews.uids(name)
            self._files[name], self._unlisted[name] = file, None
            self._read.append(file)
        return self._files[name]

    def _existing(self, item_id: str) -> File:
        self.require(item_id)
        file = self._file(item_id)
        assert file
        return file

    def _put(self, file: File) -> None:
        name = key(file.item.id)
        self._files[name], self._unlisted[name] = file, None
        self._holders |= dict.fromkeys(file.uids, name)
        self._names[file_key(file.path)] = True

    def _free_name(self, path: str) -> None:
        others = set(self.inventory.files.get(file_key(path), ())) - {path}
        self._names[file_key(path)] = bool(others)

    def _implied(self, item: Item) -> list[str]:
        return self.reviews.moves.uids(item.id) if item.is_card else []

    def _unused_uid(self, card: Item) -> str:
        uids = self.uids_for(f"{card.id} {card.title}")
        return next(uid for uid in uids if not (self.holder(uid) or self.reviews.under([uid])))

    @cached_property
    def _methods(self) -> set[str]:
        return set(catalog.ids(self.inventory.index, "method"))

    @cached_property
    def _finder(self) -> "Finder[str]":
        from kb.model.identity import Finder

        return Finder()
