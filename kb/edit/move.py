"""Changing an id, and handing over a history that was left behind."""

from kb.edit.draft import Draft
from kb.edit.ids import check_id
from kb.errors import KbError
from kb.library.folder import file_key
from kb.model import key


def move(draft: Draft, old: str, new: str) -> int:
    """Give an item another id, and return the number of files whose links followed.

    If `old` is no item but the id or uid of a history without a card, the card `new` gains it.
    """
    if not draft.get(old):
        draft.refuse_if_broken(old)
        if uids := [o.uid for o in draft.reviews.orphans() if key(old) in (o.uid, key(o.card))]:
            return _hand_over(draft, old, uids, new)
    own_names = (key(draft.require(old).id), file_key(draft.path(old)))
    other = draft.get(check_id(new))
    if (other and key(new) != key(old)) or (draft.taken(new) and key(new) not in own_names):
        raise KbError(f'The id "{new}" is taken. Choose another.')
    # An entry whose card was deleted to make room now stands for the card that comes there.
    adopted = [base for base in draft.records.of(new) if not draft.holder(base.uid)]
    followed = draft.move({old: new})
    if (moved := draft.require(new)).idea and new[0].isdigit():
        draft.update(moved._replace(idea=False))
    for base in adopted:
        draft.records.set(base, uid=next(iter(draft.uids(new)), ""))
    return followed


def _hand_over(draft: Draft, old: str, uids: list[str], new: str) -> int:
    from kb.markup.links import following

    card = draft.require(new)
    if not card.is_card:
        raise KbError(f'"{new}" is no card, so it cannot take the history of "{old}".')
    draft.update(card._replace(uid=(*draft.uids(new), *uids)))
    referrers = draft.referrers(old)
    for item in referrers:
        draft.update(following(item, {key(old): card.id}))
    return len(referrers)
