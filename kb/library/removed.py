""".removed/: the files of removed items, each under its old path, until they are restored."""

import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from kb.errors import FileError
from kb.library.change import Change
from kb.library.document import Document
from kb.library.folder import ITEM_SUFFIXES
from kb.model import Item, key

FOLDER = ".removed"


@dataclass(eq=False)
class Kept:
    place: str  # .removed/1/cards/427.md, where the figure tells files of one path apart
    document: Document  # with its old path


class Removed:
    def __init__(self, change: Change) -> None:
        self._change = change

    @cached_property
    def all(self) -> list[Kept]:
        """Of those with one path, the last to be removed comes last."""
        found = []
        places = self._change.library.stamps(FOLDER, ITEM_SUFFIXES)
        for place in sorted(places, key=lambda place: (len(place), place)):
            with suppress(FileError, IndexError):  # one that was edited by hand
                found.append(
                    Kept(place, Document(self._change.read(place), place.split("/", 2)[2]))
                )
        return found

    @cached_property
    def _by_name(self) -> dict[tuple[str, str], list[Kept]]:
        found = defaultdict(list)
        for kept in self.all:
            item = kept.document.item
            found["id", key(item.id)].append(kept)
            for uid in (item.uid or [item.id]) if item.is_card else ():
                found["uid", key(uid)].append(kept)
        return dict(found)

    def named(self, item_id: str) -> Kept | None:
        return self._by_name.get(("id", key(item_id)), [None])[-1]

    def holding(self, uid: str) -> Kept | None:
        return self._by_name.get(("uid", uid), [None])[-1]

    def update(self, kept: Kept, item: Item) -> None:
        if item.id != kept.document.item.id:
            vars(self).pop("_by_name", None)
        if item != kept.document.item:
            self._change.write(kept.place, text := kept.document.saying(item))
            kept.document = Document(text, kept.document.path)

    def keep(self, path: str, text: str) -> None:
        places = (f"{FOLDER}/{number}/{path}" for number in count(1))
        place = next(p for p in places if not os.path.lexists(self._change.library.root / p))
        self._change.write(place, text)
        self._change.moved_from[place] = path
