"""Cards that take another number, and links to a number that has changed hands."""

from kb.library.ids import free_id
from kb.library.merge.records import Known, Record
from kb.library.merge.shelf import Shelf
from kb.markup.links import relinked
from kb.model import Item, key


def is_renumbered(known: Known, said: Item) -> bool:
    return bool(said.id) and key(said.id) not in (key(known.id), key(known.said.id))


def renumber(shelf: Shelf, wanted: dict[str, str]) -> dict[str, str]:
    """Move cards from id to id, each after the one in its way. Returns the old ids by the new."""
    waiting = {key(old): (old, new) for old, new in wanted.items()}
    moved: dict[str, str] = {}
    while waiting:
        chain = [waiting.popitem()[1]]
        while key(chain[-1][1]) in waiting:
            chain.append(waiting.pop(key(chain[-1][1])))
        (first, its_number), last_number = chain[0], chain[-1][1]
        olds = {key(new): old for old, new in chain}
        if key(last_number) == key(first):  # a ring, so one card steps aside
            spare = free_id(f"was-{first}", shelf.holdings.taken)
            chain = [(spare, its_number), *chain[1:], (first, spare)]
        elif shelf.holdings.taken(last_number):
            continue  # each entry reports its own conflict
        for old, new in reversed(chain):
            shelf.move(old, new)
        moved |= olds
    return moved


def restore_links(shelf: Shelf, record: Record, entries: list[Item]) -> set[str]:
    """When `kb mv` freed a number for this file, it took the file's own links to that number along.

    Point them back, and return the items that changed.
    """
    numbers = {key(known.said.id) for known in record.entries}
    own = {key(known.id) for known in record.entries}
    restored = set()
    for number in sorted({key(item.id) for item in entries if item.id} - numbers):
        lineage = shelf.holdings.lineage
        last_holder = (number, lineage.generation(number) - 1)
        for heir in sorted(lineage.heirs(last_holder) - own):
            stranger = shelf.get(heir)
            for known in record.entries:
                if held := shelf.get(known.id):
                    item = _as_said(held, known.said, number, stranger.id if stranger else heir)
                    if item != held:
                        shelf.update(item)
                        restored.add(key(item.id))
    return restored


def _as_said(held: Item, said: Item, number: str, heir: str) -> Item:
    title, body = held.title, held.body
    for line in map(str.strip, said.body.split("\n")):
        body = body.replace(relinked(line, number, heir), line)
    title = title.replace(relinked(said.title, number, heir), said.title)
    return held._replace(title=title, body=body)
