"""Adding a card by hand."""

from datetime import datetime

from kb.edit.draft import Draft
from kb.edit.ids import free_id, slug
from kb.edit.move import move
from kb.errors import KbError
from kb.markup.cloze import blanked, numbers
from kb.markup.sections import sections_of, with_section
from kb.model import Item


def add_card(draft: Draft, card: Item, keep_title: bool = True) -> str:
    """Returns its id. Without one it gets one of words, since numbers belong to the user's log."""
    sources, requires = (
        [draft.require(name).id for name in ids] for ids in (card.sources, card.requires)
    )
    card = card._replace(sources=tuple(sources), requires=tuple(requires))
    if (idea := draft.find(card._replace(id=""))) and idea.idea:
        return _write_idea(draft, idea, card)
    if card.id and (draft.taken(card.id) or _has_orphans(draft, card.id)):
        raise KbError(f'The id "{card.id}" is taken, by an item or its history. Choose another.')
    words = slug(blanked(card.title, *numbers(card.title)))
    chosen = card.id or free_id(f"card-{words}" if words.isdecimal() else words, draft.used)
    draft.add(card._replace(id=chosen, title=card.title if keep_title else ""))
    # Another clone may review it and this one delete it, so the id is marked as used.
    draft.append(draft.event("add", chosen, datetime.now().astimezone()))
    return chosen


def _write_idea(draft: Draft, idea: Item, card: Item) -> str:
    body = idea.body
    for name, _, text in sections_of(card.body)[1:]:
        body = with_section(body, name, text)
    lists = {
        name: getattr(idea, name) + getattr(card, name) for name in ("tags", "sources", "requires")
    }
    lists = {name: tuple(dict.fromkeys(values)) for name, values in lists.items()}
    draft.update(idea._replace(idea=False, body=body, **lists))
    if card.id:
        move(draft, idea.id, card.id)
    return card.id or idea.id


def _has_orphans(draft: Draft, card_id: str) -> bool:
    uids = [uid for uid in draft.reviews.moves.uids(card_id) if not draft.holder(uid)]
    return any(event.kind != "add" for event in draft.reviews.under(uids))
