"""The three-way merge of an item's header."""

from collections.abc import Callable

from kb.model import CITATION, Item, key, tag_name
from kb.model.identity import disagreements, identity
from kb.model.titles import titles_agree

VALUES: tuple[str, ...] = (
    "type",
    "title",
    "authors",
    "year",
    "url",
    "doi",
    "arxiv",
    "status",
    "read",
)
VALUES += ("citekey", "et_al", "editors", "protected", *CITATION)
SETS: dict[str, Callable[[str], str]] = {
    "tags": tag_name,
    "sources": key,
    "requires": key,
    "links": key,
    "groups": key,
}
SETS["aliases"] = key
NOTHING = Item(type="")  # the base of an entry that is new to its record


def completed(said: Item, base: Item) -> Item:
    """An entry with the fields that were emptied as they were before, so that none is deleted."""
    if said == base:
        return said
    kept = {name: getattr(said, name) or getattr(base, name) for name in (*VALUES, *SETS)}
    if base.status in ("tentative", "struck out"):
        del kept["status"]  # taking the `?` or the stroke away does say something
    return said._replace(**kept)


def merge_fields(held: Item, base: Item, said: Item) -> tuple[Item, list[str]]:
    """The item with the entry's changes, and the fields in which the user's own value stays."""
    if said == base:
        return held, []
    values, overruled = {}, []
    for name in VALUES:
        mine, old, new = (getattr(item, name) for item in (held, base, said))
        if new in (old, mine):
            continue
        if mine == old:
            values[name] = new
        elif old or _contradicts(held, said, name):
            overruled.append(name)
    for name, compared in SETS.items():
        mine, old, new = (getattr(item, name) for item in (held, base, said))
        present, before, after = (set(map(compared, group)) for group in (mine, old, new))
        removed, added = before - after, after - before - present
        values[name] = (
            *(value for value in mine if compared(value) not in removed),
            *(value for value in new if compared(value) in added),
        )
    return held._replace(**values), overruled


def _contradicts(held: Item, said: Item, name: str) -> bool:
    """Whether a value is more than another way to write the file's: `Graf` for `Erika Graf`."""
    if name == "title":
        return not titles_agree(held.title, said.title)
    if name in ("type", "status", "url"):
        return name != "url" or held.is_card or bool(identity(said).url)
    return name.removesuffix("s") in disagreements(identity(held), identity(said))
