"""Adding a card by hand."""

from datetime import datetime

from kb.edit.draft import Draft
from kb.edit.ids import free_id, slug
from kb.errors import KbError
from kb.markup.cloze import blanked, numbers
from kb.model import Item


def add_card(draft: Draft, card: Item, keep_title: bool = True) -> str:
    """Returns its id. Without one it gets one of words, since numbers belong to the user's log."""
    for target in (*card.sources, *card.requires):
        draft.require(target)
    if card.id and (draft.taken(card.id) or _has_orphans(draft, card.id)):
        raise KbError(f'The id "{card.id}" is taken, by an item or its history. Choose another.')
    words = slug(blanked(card.title, *numbers(card.title)))
    chosen = card.id or free_id(f"card-{words}" if words.isdecimal() else words, draft.used)
    draft.add(card._replace(id=chosen, title=card.title if keep_title else ""))
    # Another clone may review it and this one delete it, so the id is marked as used.
    draft.append(draft.event("add", chosen, datetime.now().astimezone()))
    return chosen


def _has_orphans(draft: Draft, card_id: str) -> bool:
    uids = [uid for uid in draft.reviews.moves.uids(card_id) if not draft.holder(uid)]
    return any(event.kind != "add" for event in draft.reviews.under(uids))
