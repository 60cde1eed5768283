"""The three-way merge of an item's header."""

from collections.abc import Callable, Sequence
from typing import Any

from kb.model import CITATION, Item, key, tag_name
from kb.model.identity import disagreements, identity
from kb.model.titles import likeness

VALUES = (
    *"type title authors year url doi arxiv status read citekey et_al editors protected".split(),
    *CITATION,
    *("pdf", "page", "highlight"),
)
SETS: dict[str, Callable[[str], str]] = {  # each with the form in which its members compare
    "tags": tag_name,
    **dict.fromkeys(("sources", "requires", "links", "groups", "aliases"), key),
}
NOTHING = Item(type="")  # the base of an entry that is new to its record


def completed(theirs: Item, base: Item) -> Item:
    """An entry with the fields that were emptied as they were before, so that none is deleted."""
    if theirs == base:
        return theirs
    kept = {name: getattr(theirs, name) or getattr(base, name) for name in (*VALUES, *SETS)}
    if base.status in ("tentative", "struck out"):
        del kept["status"]  # taking the `?` or the stroke away does say something
    return theirs._replace(**kept)


def merge_fields(ours: Item, base: Item, theirs: Item) -> tuple[Item, list[str]]:
    """The item with the entry's changes, and the fields in which the user's own value stays."""
    if theirs == base:
        return ours, []
    values, overruled = {}, []
    for name in VALUES:
        mine, old, new = (getattr(item, name) for item in (ours, base, theirs))
        if new in (old, mine):
            continue
        if mine == old:
            values[name] = new
        elif old or _contradicts(ours, theirs, name):
            overruled.append(name)
    for name, compared in SETS.items():
        mine, old, new = (getattr(item, name) for item in (ours, base, theirs))
        present, before, after = (set(map(compared, group)) for group in (mine, old, new))
        removed, added = before - after, after - before - present
        values[name] = (
            *(value for value in mine if compared(value) not in removed),
            *(value for value in new if compared(value) in added),
        )
    return ours._replace(**values), overruled


def common_base(bases: Sequence[Item], ours: Item) -> Item:
    """One base from several, as a merge in git leaves them: of each field, what ours follows."""
    values: dict[str, Any] = {}
    for name in ("id", *VALUES):
        sides = [getattr(base, name) for base in bases]
        values[name] = getattr(ours, name) if getattr(ours, name) in sides else sides[0]
    body = max((base.body for base in bases), key=lambda body: body in ours.body and len(body))
    return bases[0]._replace(**values, body=body)


def _contradicts(ours: Item, theirs: Item, name: str) -> bool:
    """Whether a value is more than another way to write the file's: `Graf` for `Erika Graf`."""
    if name == "title":
        return not likeness(ours.title, theirs.title)
    if name in ("type", "status", "url"):
        return name != "url" or ours.is_card or bool(identity(theirs).url)
    return name.removesuffix("s") in disagreements(identity(ours), identity(theirs))
