"""Merging one entry into the library."""

from typing import NamedTuple

from kb.errors import KbError
from kb.library.merge.body import merge_body
from kb.library.merge.fields import NOTHING, SETS, VALUES, completed, merge_fields
from kb.library.merge.records import Known
from kb.library.merge.renumber import is_renumbered
from kb.library.merge.shelf import Shelf
from kb.model import Item, key
from kb.model.titles import titles_agree


class Merged(NamedTuple):
    outcome: str  # added, changed, unchanged or deleted
    item: Item
    said: Item  # the base of the next merge
    parts: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()


def merge_entry(shelf: Shelf, said: Item, known: Known | None) -> Merged:
    """A KbError means that the entry cannot arrive, and that nothing was overwritten."""
    if not known:
        return _arrive(shelf, said)
    held = _item_of(shelf, known)
    if (said.id and not known.said.id) or is_renumbered(known, said):
        return _give_number(shelf, held, known.said, said)
    if not held:
        return Merged("deleted", said._replace(id=known.id), completed(said, known.said))
    if held == Item(id=held.id, type=held.type):  # an empty file asks for its entry back
        return _update(shelf, held._replace(idea=said.idea), held, said)
    return _update(shelf, held, known.said, said)


def _arrive(shelf: Shelf, said: Item) -> Merged:
    """An entry that is new to its record, though the library may have its item."""
    if held := _holder(shelf, said) if said.id else shelf.find(said):
        return _update(shelf, held, NOTHING, said)
    body, _ = merge_body(said._replace(body=""), "", said.body)
    return Merged("added", shelf.create(said._replace(body=body)), said)


def _give_number(shelf: Shelf, held: Item | None, base: Item, said: Item) -> Merged:
    there = shelf.get(said.id)
    if there and (there is held or (there.idea and not held)):  # `kb mv`, or a killed import
        return _update(shelf, there, base, said)
    if not held:
        return _arrive(shelf, said)
    if holder := _holder(shelf, said):
        remark = f"card {said.id} exists already, so {shelf.path(held.id)} stays as it is."
        merged = _update(shelf, holder, NOTHING, said)
        return merged._replace(remarks=(*merged.remarks, remark))
    return _update(shelf, shelf.move(held.id, said.id), base, said, f"was {held.id}")


def _item_of(shelf: Shelf, known: Known) -> Item | None:
    shelf.refuse_if_broken(known.id)
    held = shelf.get(known.id)
    if held and held.is_card == known.said.is_card:
        return held
    return None if known.said.id else shelf.find(known.said)  # its id was changed by hand


def _holder(shelf: Shelf, said: Item) -> Item | None:
    """The card that has this entry's number and is the same card; None if the number is free."""
    number, held = said.id, shelf.get(said.id)
    shelf.refuse_if_broken(number)
    way_out = f"run `kb mv {number} another-id` and import again"
    if held:
        if held.is_card and (
            not (held.title and said.title) or titles_agree(held.title, said.title)
        ):
            return held
        same = "; if they are one card, give both the same title" if held.is_card else ""
        raise KbError(
            f'{number} is "{said.title}" here, but {shelf.path(number)} is "{held.title}". '
            f"To keep both, {way_out}{same}."
        )
    if shelf.holdings.has_history(key(number)):
        raise KbError(
            f"{number} has the review history of a card that is gone. To set that aside, "
            f"{way_out}; if it is this card's, restore cards/{number}.md or create it empty."
        )
    if shelf.holdings.taken(number):
        raise KbError(f"a file named {number}.md holds another item. Rename it and import again.")
    return None


def _update(shelf: Shelf, held: Item, base: Item, said: Item, *parts: str) -> Merged:
    said = completed(said, base)
    merged, fields = merge_fields(held, base, said)
    body, notes = merge_body(held, base.body, said.body)
    merged = merged._replace(body=body, idea=held.idea and not (said.id and not base.id))
    path = shelf.path(held.id)
    remarks = [
        f'{path} keeps its own {name}, "{_shown(held, name)}", and not "{_shown(said, name)}".'
        for name in fields
    ]
    remarks += [f'{path} keeps your change to the note that now reads "{n[:60]}".' for n in notes]
    names = [name for name in (*VALUES, *SETS) if getattr(merged, name) != getattr(held, name)]
    parts += (*names, *["notes"] * (body != held.body))
    if merged != shelf.get(held.id):
        shelf.update(merged)
    outcome = "changed" if parts or merged != held else "unchanged"
    return Merged(outcome, merged, said, parts, tuple(remarks))


def _shown(item: Item, name: str) -> str:
    return "; ".join(item.authors) if name == "authors" else str(getattr(item, name))
