"""Joining two sources or two cards that are one."""

from typing import Any

from kb.edit.draft import Draft
from kb.errors import KbError
from kb.library.document import KEYS, Document
from kb.markup.highlights import SECTION, around_highlights
from kb.markup.links import following
from kb.markup.sections import sections_of, split_card, with_section
from kb.model import Item, field_text, key, tag_name
from kb.model.titles import title_key

PEOPLE = ("authors", "editors")
# Where these differ, the other's value is kept elsewhere or says nothing about the work.
UNREMARKED = ("id", "citekey", "entry_type", "type")


def merge(draft: Draft, keep_id: str, other_id: str) -> int:
    """Put the other into the one to keep. Returns how many files' links followed."""
    keep, other = draft.require(keep_id), draft.require(other_id)
    if key(keep.id) == key(other.id):
        raise KbError(f"{keep.id} cannot be merged with itself.")
    if keep.is_card != other.is_card:
        raise KbError(f"Of {keep.id} and {other.id}, one is a card and one a source.")
    ids = {key(other.id): keep.id}
    referrers = [item for item in draft.relink(ids) if item not in (keep, other)]
    for item in referrers:
        draft.update(_once_each(draft.require(item.id)))
    uids = draft.uids(other.id)
    draft.records.follow({key(other.id): (keep.id, uids)})
    merged, asides = _fields(keep, other)
    asides += _carry_own_keys(draft, keep, other)
    notes = "".join(f"- {aside}\n" for aside in asides)
    if keep.is_card:
        own = draft.uids(keep.id) or [draft.own_uid(keep.id)]
        merged = merged._replace(uid=(*own, *uids), body=_card_body(keep.body, other.body, notes))
    else:
        merged = merged._replace(body=_source_body(keep.body, other.body, notes))
    draft.remove(other.id)
    draft.update(_once_each(following(merged, ids)))
    return len(referrers)


def _fields(keep: Item, other: Item) -> tuple[Item, list[str]]:
    """What one lacks comes from the other. Where both have a value, the other's becomes a note."""
    values: dict[str, Any] = {}
    asides = []
    for name in KEYS:
        ours, theirs = getattr(keep, name), getattr(other, name)
        if isinstance(ours, tuple) and name not in PEOPLE:
            values[name] = ours + theirs
            continue
        values[name] = ours or theirs
        if name == "authors" and keep.et_al and len(theirs) > len(ours):
            values[name] = theirs
        elif ours and theirs and name not in UNREMARKED and _plain(ours) != _plain(theirs):
            asides.append(f"Other {name.replace('_', ' ')}: {field_text(theirs)}")
    values["et_al"] = (keep if values["authors"] == keep.authors else other).et_al
    values["idea"] = keep.idea and other.idea
    values["aliases"] += (other.id, *filter(None, {other.citekey} - {values["citekey"]}))
    return keep._replace(**values), asides


def _carry_own_keys(draft: Draft, keep: Item, other: Item) -> list[str]:
    """Move over the header's keys that are the user's own, and return those that cannot be."""
    paths = (draft.path(item.id) for item in (keep, other))
    ours, theirs = (Document(draft.change.read(path), path).own_keys() for path in paths)
    draft.add_to_header(keep.id, "".join(theirs[name] for name in theirs if name not in ours))
    differing = (theirs[name] for name in theirs if ours.get(name, theirs[name]) != theirs[name])
    return [f"Other {' '.join(lines.split())}" for lines in differing]


def _card_body(ours: str, theirs: str, notes: str) -> str:
    """A side or the code that one lacks comes from the other. A second one goes to the notes."""
    if not ours.strip():
        return with_section(theirs, "notes", notes) if notes else theirs
    asks = split_card(theirs).question.strip()
    for name, _, text in (*sections_of(theirs), ("notes", "", notes)):
        name = name or ("question" if text.strip() == asks else "notes")
        mine = split_card(ours)
        has = {"question": mine.question, "answer": mine.answer, "code": mine.snippet}.get(name)
        if text.strip() and f"\n{text.strip()}\n" not in f"\n{ours}\n":
            text = text.strip("\n")
            ours = with_section(ours, *(("notes", other_side(name, text)) if has else (name, text)))
    return ours


def other_side(name: str, text: str) -> str:
    """A second question, answer or snippet, as it stands among the notes."""
    return f"**Other {name}**\n\n{text}"


def _source_body(ours: str, theirs: str, notes: str) -> str:
    """The notes of both, and below them the highlights of both."""
    (above, marked), (other_above, other_marked) = map(around_highlights, (ours, theirs))
    if SECTION.fullmatch(marked):  # one heading will do
        other_marked = other_marked.partition("\n")[2].lstrip("\n")
    new = other_marked if other_marked not in marked else ""
    parts = _joined(_joined(above, other_above), notes), marked, new
    return "\n".join(part.rstrip("\n") + "\n" for part in parts if part.strip())


def _joined(first: str, second: str) -> str:
    if f"\n{second.strip()}\n" in f"\n{first}\n" or not second.strip():
        return first
    lists = second.startswith("- ") and first.rstrip().rpartition("\n")[2].startswith(("- ", " "))
    return f"{first.rstrip()}\n{'' if lists else chr(10)}{second}".lstrip("\n")


def _once_each(item: Item) -> Item:
    """Its lists without repeats, and without a link to itself."""
    links = {
        name: tuple({key(v): v for v in getattr(item, name) if key(v) != key(item.id)}.values())
        for name in ("sources", "requires", "links", "aliases")
    }
    tags = tuple({tag_name(tag): tag for tag in item.tags}.values())
    others = {name: tuple(dict.fromkeys(getattr(item, name))) for name in ("groups", "protected")}
    return item._replace(**links, **others, tags=tags)  # type: ignore[arg-type]


def _plain(value: object) -> str:
    return title_key(field_text(value))
