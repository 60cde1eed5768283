"""Giving a log's cards their numbers, and making room for them."""

from kb.edit.ids import id_aside
from kb.errors import KbError
from kb.importing.merge import outcome
from kb.importing.subjects import Subjects
from kb.library.document import new_text
from kb.library.removed import Kept
from kb.model import key
from kb.model.titles import likeness


def renumber(log: Subjects) -> None:
    """Move the cards whose entries changed number, and clear the numbers of the new ones."""
    draft, refused = log.draft, log.rules.refused
    wanted: dict[int, str] = {}  # by entry, the key of the card that is to move; "" if new
    for at, item in log.entries.items():
        if not (base := log.found.get(at)):
            wanted[at] = ""
        elif (name := log.run.item_id(base)) and key(item.id) not in (name, key(base.item.id)):
            merged_away = base.uid in draft.uids(name)[1:]  # the other card's line has the say
            wanted |= {} if merged_away else {at: name}
    if wanted:
        _delete_copies(log)
    refused |= {at: why for at in wanted if (why := _obstacle(log, at, wanted[at]))}
    # A card that cannot have its new number stays, and holds up the one that wants its old.
    by_number, stuck = {key(log.entries[at].id): at for at in wanted}, list(refused)
    for at in stuck:
        if (behind := by_number.get(wanted[at])) is not None and behind not in refused:
            refused[behind] = f"card {wanted[at]} has yet to move to its own new number."
            stuck.append(behind)
    moves = {name: log.entries[at].id for at, name in wanted.items() if name and at not in refused}
    numbers = [number for number, at in by_number.items() if at not in refused]
    in_the_way = [n for n in numbers if n not in moves and n not in log.elsewhere and draft.get(n)]
    asides = _make_room(log, in_the_way)
    moves |= asides
    log.rules.done |= {key(new): f"was {draft.require(old).id}" for old, new in moves.items()}
    draft.move(moves, _moves_of_removed(log, moves, numbers))
    for number, name in asides.items():
        log.run.report.aside[number] = outcome(draft, name)


def _obstacle(log: Subjects, at: int, mover: str) -> str:
    """Why an entry cannot have its number, if it cannot."""
    theirs, draft = log.entries[at], log.draft
    ours, number = draft.get(theirs.id), theirs.id
    if ours and ours.is_card:
        same = not (ours.title and theirs.title) or likeness(ours.title, theirs.title, loosely=True)
        if key(number) not in log.elsewhere or (same and not mover):
            return ""
        other = log.elsewhere[key(number)]
        return (
            f'{number} is "{theirs.title}" here, but "{ours.title}" in {other}. '
            f"To keep both, run `kb mv {number} another-id` and import again."
        )
    try:
        draft.refuse_if_broken(number)
    except KbError as error:
        return str(error)
    return f"another item is in a file named {number}.md. Rename it." * draft.taken(number)


def _make_room(log: Subjects, numbers: list[str]) -> dict[str, str]:
    """New ids for the cards in the way. One that is no more than its line in the log goes."""
    draft, records = log.draft, log.run.records
    bases = {log.run.item_id(base): base for base in log.rules.record.bases if numbers}
    asides: dict[str, str] = {}
    taken, replaced, matched = set[str](), [], set(log.found.values())
    for number in numbers:
        card, base = draft.require(number), bases.get(number)
        logged = base and new_text(base.item._replace(id=card.id, uid=card.uid))
        bare = logged == draft.change.read(draft.path(number)) and not card.body
        listed = base in matched
        if (
            base
            and bare
            and not (listed or draft.history(number) or draft.inventory.referrers(number))
        ):
            log.run.report.replaced.append(outcome(draft, number))
            draft.remove(number)
            replaced.append(base)
            continue
        title = outcome(draft, number).title
        taken.add(name := id_aside(title, lambda name: name in taken or draft.used(name)))
        asides[number] = name
        if base and not listed:  # so that it moves again if it returns to its number
            records.set(base, item=base.item._replace(id=name))
    records.drop(replaced)
    return asides


def _moves_of_removed(log: Subjects, moves: dict[str, str], numbers: list[str]) -> dict[Kept, str]:
    """A removed card follows its line or steps aside too, so that links to it lead to no other."""
    draft, taken = log.draft, {*numbers, *map(key, moves.values())}
    found: dict[Kept, str] = {}
    for at, base in log.found.items():
        number = key(log.entries[at].id)
        if number == key(base.item.id) or log.run.item_id(base):
            continue
        kept = draft.removed.holding(base.uid or key(base.id))
        free = number in moves or not draft.taken(number)
        if kept and free and not draft.taken(kept.document.item.id):
            found[kept] = log.entries[at].id
            taken.add(number)
    unlisted = set(log.rules.record.bases).difference(log.found.values())
    for number in sorted(taken):
        if (kept := draft.removed.named(number)) and kept not in found and not draft.taken(number):
            title = kept.document.item.title or number
            taken.add(name := id_aside(title, lambda name: name in taken or draft.used(name)))
            found[kept] = name
            for base in set(draft.records.of(number)).intersection(unlisted):
                draft.records.set(base, item=base.item._replace(id=name))  # as in `_make_room`
    return found


def _delete_copies(log: Subjects) -> None:
    """Git can leave a card under both its old and its new number. One file is enough."""
    for path in log.draft.inventory.copies():
        copy = log.draft.library.document(path)
        uid = (*copy.item.uid, copy.item.id)[0]
        card = log.draft.get(log.draft.holder(key(uid)) or "")
        if card and key(card.id) != key(copy.item.id):
            same = copy.saying(copy.item._replace(id=card.id, uid=card.uid))
            if same == log.draft.change.read(log.draft.path(card.id)):
                log.draft.delete_file(path)
