"""Changing one item: some of its fields, or its file's whole text."""

from collections.abc import Mapping

from kb.edit.draft import Draft
from kb.errors import ChangedError, KbError, UsageError, did_you_mean
from kb.library.document import Document
from kb.markup.sections import has_answer
from kb.model import Item, key


def update_fields(draft: Draft, item_id: str, fields: Mapping[str, object]) -> None:
    item, values = draft.require(item_id), {}
    settable = [name for name in Item._fields if name not in ("id", "uid")]
    for name, value in fields.items():
        if name not in settable:
            raise UsageError(f'"{name}" is no field that can be set.{did_you_mean(name, settable)}')
        values[name] = _as_field(value, Item._field_defaults[name])
    changed = item._replace(**values)  # type: ignore[arg-type]
    if changed.is_card != item.is_card:
        raise UsageError("A card cannot become a source, nor a source a card.")
    draft.update(changed if "idea" in fields else promoted(item, changed))


def update_text(draft: Draft, item_id: str, text: str, was: str | None = None) -> None:
    """`was` is the text that the caller began with. If the file says otherwise now, it stays."""
    item, path = draft.require(item_id), draft.path(item_id)
    if was is not None and (now := draft.change.read(path)) != was:
        raise ChangedError(path, now)
    new = Document(text, path).item
    if key(new.id) != key(item.id):
        raise KbError(f"To change an id, with its links: kb mv {item.id} NEW-ID")
    kept = promoted(item, new._replace(uid=new.uid or item.uid))  # or its history would be lost
    draft.change.write(path, text if kept == new else Document(text, path).saying(kept))


def promoted(before: Item, after: Item) -> Item:
    """An idea that gains an answer is a card."""
    gained = before.idea and has_answer(after) and not has_answer(before)
    return after._replace(idea=False) if gained else after


def _as_field(value: object, default: object) -> object:
    if isinstance(default, tuple):
        values = value if isinstance(value, list | tuple | set) else filter(None, [value])
        return tuple(map(str, values))
    return bool(value) if isinstance(default, bool) else "" if value is None else str(value)
