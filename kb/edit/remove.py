"""Removing items, and bringing them back.

Links to a removed item, its events and its import records stay as they are, and wait for it.
"""

from collections.abc import Sequence
from typing import NamedTuple

from kb.edit.draft import Draft
from kb.edit.ids import free_id, slug
from kb.errors import KbError, did_you_mean
from kb.library.document import Document
from kb.markup.links import targets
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
        removals.append(Removal(item.id, listing.title, linking))
    return removals


def restore(draft: Draft, item_id: str) -> str:
    """Returns its id, which is another if its own has been taken since."""
    if not (kept := draft.removed.named(item_id)):
        hint = did_you_mean(item_id, (kept.document.item.id for kept in draft.removed.all))
        raise KbError(f'No removed item has the id "{item_id}".{hint} `kb restore` lists them.')
    path, item = kept.document.path, kept.document.item
    if item.is_card and (holder := next(filter(None, map(draft.holder, item.uid)), None)):
        raise KbError(
            f"{item.id} is in the library again, as {holder}. Its old text is in {kept.place}."
        )
    if draft.taken(item.id):
        words = slug(item.title or item.id)
        name = free_id(f"card-{words}" if words[0].isdigit() else words, draft.used)
        for base in draft.records.of(item.id):
            if base.uid in item.uid or not (base.uid or item.uid):
                draft.records.set(base, id=name, uid=base.uid or key(item.id) * item.is_card)
        item = item._replace(id=name, uid=item.uid or (key(item.id),) * item.is_card)
        path = f"{path.rpartition('/')[0]}/{name}.md"
    if renames := draft.settings.renamed_tags:
        item = item._replace(tags=renamed_tags(item.tags, renames))
    same = item == kept.document.item
    draft.change.write(
        path, draft.change.before[kept.place] if same else kept.document.saying(item)
    )
    draft.change.moved_from[path] = kept.place
    draft.change.delete(kept.place)
    return item.id
