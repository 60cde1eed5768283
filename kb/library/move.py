"""Changing an id, with its links and its history."""

import json
import os
from pathlib import PurePosixPath

from kb.errors import KbError, did_you_mean
from kb.library.files import sync_folder, write_atomic
from kb.library.holdings import Holdings, file_key
from kb.library.ids import check_id
from kb.library.merge.records import write_record
from kb.markup.links import following
from kb.model import key


def move(holdings: Holdings, old: str, new: str) -> int:
    """Give an item another id, and return the number of files whose links followed.

    The caller holds the lock; `holdings` is kept up to date. If `old` has history but no file,
    its history goes to `new`. That finishes a move that was cut short, or one made by hand.
    """
    if finish_move(holdings) == (key(old), key(new)):
        return 0
    _refuse_unless_possible(holdings, old, new)
    library, followed = holdings.library, 0
    for name in holdings.referrers(key(old)):
        path, item = holdings.paths[name], holdings.items[name]
        if (changed := following(item, old, new)) != item:
            library.update(path, changed)
            holdings.hold(path, changed)
            followed += 1
    for record in holdings.recorded(old):
        record.follow(old, new)
        write_record(library, record)
    is_card = key(old) not in holdings.items or holdings.items[key(old)].is_card
    has_history = is_card and key(old) != key(new)
    if key(old) in holdings.items:
        if has_history:
            note = [old, new, holdings.lineage.generation(key(old))]
            write_atomic(library.move_note, json.dumps(note))
        _rename(holdings, old, new)
    # Even with no history here: another clone may have graded the card and not pushed yet.
    if has_history:
        holdings.record("move", old, to=new)
        library.move_note.unlink(missing_ok=True)
    return followed


def finish_move(holdings: Holdings) -> tuple[str, str] | None:
    """If a move stopped after the card took its new id, finish it and return the two keys."""
    note, finished = holdings.library.move_note, None
    try:
        old, new, generation = json.loads(note.read_bytes())
    except FileNotFoundError:
        return None
    except ValueError:  # a damaged cache; `kb check` reports any history that was left behind
        note.unlink()
        return None
    renamed = key(new) in holdings.items and key(old) not in holdings.items
    if renamed and holdings.lineage.generation(key(old)) == generation:
        _rename_file(holdings, old, new)
        holdings.record("move", old, to=new)
        finished = key(old), key(new)
    note.unlink()
    return finished


def _refuse_unless_possible(holdings: Holdings, old: str, new: str) -> None:
    if key(old) in holdings.items:
        if (
            key(old) != key(check_id(new))
            and holdings.taken(new)
            and not _misnamed(holdings, old, new)
        ):
            if holdings.has_history(key(new)) and key(new) not in holdings.items:
                raise KbError(
                    f'"{new}" has the history of a card that is gone. Choose another id, '
                    f"or give that history to {old} first: kb mv {new} {old}"
                )
            raise KbError(f'The id "{new}" is taken. Choose another.')
    elif key(old) in holdings.broken:
        raise KbError(str(holdings.broken[key(old)]))
    elif not holdings.has_history(key(old)):
        raise KbError(f'No item has the id "{old}".{did_you_mean(old, holdings.register.ids())}')
    elif key(new) not in holdings.items:
        check_id(new)
    elif not holdings.items[key(new)].is_card:
        raise KbError(f'"{new}" is no card, so it cannot take the history of "{old}".')


def _misnamed(holdings: Holdings, old: str, new: str) -> bool:
    """Whether all that has the new id is the name of the item's own file."""
    own_name = file_key(holdings.paths[key(old)]) == key(new)
    return own_name and not (key(new) in holdings.items or holdings.has_history(key(new)))


def _rename(holdings: Holdings, old: str, new: str) -> None:
    library = holdings.library
    path, item = holdings.paths[key(old)], holdings.items.pop(key(old))._replace(id=new)
    library.update(path, item)
    holdings.hold(path, item)
    _rename_file(holdings, old, new)


def _rename_file(holdings: Holdings, old: str, new: str) -> None:
    library, path = holdings.library, holdings.paths[key(new)]
    if file_key(path) == key(old):  # any other name is the user's own choice
        renamed = str(PurePosixPath(path).with_stem(new))
        os.rename(library.root / path, library.root / renamed)
        sync_folder((library.root / path).parent)
        holdings.names.discard(key(old))
        holdings.names.add(key(new))
        holdings.paths[key(new)] = renamed
