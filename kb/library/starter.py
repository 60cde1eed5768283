"""The starter library, and adding its items to another."""

from contextlib import suppress
from pathlib import Path

from kb.errors import FileError
from kb.library.files import write_atomic
from kb.library.folder import Library
from kb.library.history import history_files, read_events
from kb.library.holdings import file_key
from kb.library.lineage import Lineage, holder
from kb.markup.links import following
from kb.model import Item, key
from kb.model.identity import Finder
from kb.model.titles import titles_agree

# A wheel puts the starter beside the package; in an editable install it is the checkout itself.
_ABOVE = Path(__file__).parents[2]
STARTER = _ABOVE / "kb_starter" if (_ABOVE / "kb_starter").is_dir() else _ABOVE


def add_starter(library: Library) -> list[str]:
    """Add what the library lacks, and return the ids. Nothing that it holds is touched.

    A source that it has under another id is not added twice: the new cards link to the user's.
    They do not link to an unrelated item that happens to have a starter's id.
    """
    starter = Library(STARTER)
    documents = [starter.document(path) for path in sorted(starter.item_files())]
    # A folder that is only becoming a library has no index to ask.
    paths, items = sorted(library.item_files()), {}
    for path in paths:
        with suppress(FileError):
            item = library.read(path)
            items[key(item.id)] = item
    taken = {*items, *map(file_key, paths), *_reviewed(library)}
    sources: Finder[str] = Finder()
    for item in items.values():
        if not item.is_card:
            sources.add(item, item.id)
    new, stand_ins, strangers = [], {}, set()
    for document in documents:
        item, held = document.item, items.get(key(document.item.id))
        if same := sources.find(item):
            stand_ins[item.id] = same
        elif held and not titles_agree(held.title, item.title):
            strangers.add(item.id)
        elif key(item.id) not in taken:
            new.append(document)
    for document in new:
        item = _without_links(document.item, strangers)
        for starter_id, own_id in stand_ins.items():
            item = following(item, starter_id, own_id)
        write_atomic(library.root / document.path, document.saying(item))
    return [document.item.id for document in new]


def _reviewed(library: Library) -> set[str]:
    events = [e for path in history_files(library) for _, e in read_events(library, path)[0]]
    holders = {holder(event) for event in events if event.kind not in ("move", "add")}
    return {name for heirs in map(Lineage(events).heirs, holders) for name in heirs}


def _without_links(item: Item, ids: set[str]) -> Item:
    for item_id in ids:
        item = item._replace(
            sources=tuple(other for other in item.sources if other != item_id),
            requires=tuple(other for other in item.requires if other != item_id),
            body=item.body.replace(f"[[{item_id}]]", f"the starter's {item_id}"),
        )
    return item
