"""Adding a card by hand."""

from kb.errors import KbError, did_you_mean
from kb.library.holdings import Holdings
from kb.library.ids import check_id, free_id, slug
from kb.markup.cloze import blanked, numbers
from kb.model import Item, key


def card_body(question: str, answer: str) -> str:
    return f"## Question\n\n{question}\n\n## Answer\n\n{answer}\n".replace("\n\n\n", "\n")


def add(holdings: Holdings, item: Item, keep_title: bool = True) -> str:
    """Write a new item, and return its id.

    Without an id it gets one made of words, since the numbers belong to the user's log.
    """

    def used(name: str) -> bool:  # perhaps by a card since deleted or moved
        return bool(holdings.taken(name) or holdings.events(key(name)) or holdings.recorded(name))

    for target in (*item.sources, *item.requires):
        if key(target) not in holdings.items:
            hint = did_you_mean(target, holdings.register.ids())
            raise KbError(f'No item has the id "{target}".{hint}')
    if item.id and holdings.taken(item.id):
        raise KbError(f'The id "{item.id}" is taken, by an item or its history. Choose another.')
    words = slug(blanked(item.title, *numbers(item.title)))
    chosen = item.id or free_id(f"{item.type}-{words}" if words.isdecimal() else words, used)
    item = item._replace(id=check_id(chosen), title=item.title if keep_title else "")
    if item.is_card:  # first, so that a failure leaves no card for a second try to double
        holdings.record("add", item.id)
    holdings.library.create(item)
    return item.id
