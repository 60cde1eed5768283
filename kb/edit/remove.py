"""Removing items, and bringing them back.

Links to a removed item, its events and its import records wait for it. Where a log renumbers its
cards, a removed one moves with them.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kb.edit.draft import Draft
from kb.edit.ids import id_aside, title_of
from kb.errors import KbError, did_you_mean
from kb.library.document import Document
from kb.library.folder import file_key
from kb.markup.links import NUMBER, targets
from kb.model import key, renamed_tags


class Removal(NamedTuple):
    id: str
    title: str
    linked_from: list[str]  # the ids of the items that stay


def remove(draft: Draft, item_ids: Sequence[str]) -> list[Removal]:
    items = {key(item.id): item for item in map(draft.require, item_ids)}
    referrers = [
        (item.id, targets(item)) for item in draft.referrers(*items) if key(item.id) not in items
    ]
    removals = []
    for name, item in items.items():
        listing, uids = draft.listing(name), draft.uids(name)
        assert listing
        text = draft.change.read(listing.path)
        if item.is_card and uids != (
            list(map(key, item.uid)) or [name]
        ):  # as format 1 implied them
            text = Document(text, listing.path).saying(item._replace(uid=tuple(uids)))
        draft.removed.keep(listing.path, text)
        draft.remove(name)
        linking = sorted(other for other, links in referrers if name in links)
        removals.append(Removal(item.id, title_of(item) or item.id, linking))
    return removals


def restore(draft: Draft, item_id: str) -> str:
    """Returns its id, which is another if its own has been taken since."""
    formerly = (k for k in reversed(draft.removed.all) if file_key(k.place) == key(item_id))
    if not (kept := draft.removed.named(item_id) or next(formerly, None)):
        hint = did_you_mean(item_id, (kept.document.item.id for kept in draft.removed.all))
        raise KbError(f'No removed item has the id "{item_id}".{hint} `kb restore` lists them.')
    path, item, stored = kept.document.path, kept.document.item, kept.document.item
    if item.is_card and (holder := next(filter(None, map(draft.holder, item.uid)), None)):
        raise KbError(
            f"{item.id} is in the library again, as {holder}. Its old text is in {kept.place}."
        )
    if draft.taken(item.id):
        draft.move_removed(kept, id_aside(title_of(item) or item.id, draft.used))
        item = kept.document.item
    name = file_key(path)
    if name != key(item.id) and (draft.taken(name) or re.fullmatch(NUMBER, name)):
        path = f"{path.rpartition('/')[0]}/{item.id}.md"
    if renames := draft.settings.renamed_tags:
        item = item._replace(tags=renamed_tags(item.tags, renames))
    draft.change.write(
        path, draft.change.before[kept.place] if item == stored else kept.document.saying(item)
    )
    draft.change.moved_from[path] = kept.place
    draft.change.delete(kept.place)
    return item.id
