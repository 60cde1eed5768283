"""The one mechanism of import: match to the base, merge the fields, merge the body, record.

*Theirs* is an entry of the outside file, *base* is what that entry said when it was last read, and
*ours* is its item in the library. Only what changed from base to theirs is applied to ours.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from kb.edit.draft import Draft
from kb.edit.ids import title_of
from kb.edit.merge import other_side
from kb.errors import KbError, Problem
from kb.importing.fields import (
    NOTHING,
    SETS,
    VALUES,
    common_base,
    completed,
    improved,
    merge_fields,
)
from kb.importing.report import Outcome, Report
from kb.importing.sides import replaced
from kb.library.files import LARGEST_ITEM
from kb.library.records import DOCUMENTS, Base, Record
from kb.markup.sections import split_card
from kb.model import Entry, Item, field_text, key, renamed_tags
from kb.model.identity import PLACEHOLDER, disagreements, identity
from kb.model.titles import likeness

LONGEST_BODY = int(0.9 * LARGEST_ITEM)  # bytes; the rest is for the header


class Import:
    """What the files of one run share."""

    def __init__(self, draft: Draft) -> None:
        self.draft, self.records, self.report = draft, draft.records, Report()
        self.shown: Callable[[Sequence[Any]], Iterable[Any]] = iter  # may show progress
        root = draft.library.root
        # A record names a file by its place: its path from the library, with links resolved.
        self.place = cache(lambda path: os.path.relpath(os.path.realpath(path), root))
        self.exists = cache(lambda place: (root / place).exists())
        self.by_place: dict[str, list[Record]] = defaultdict(list)
        for record in self.records.all.values():
            for place in record.files:
                self.by_place[place].append(record)
        folders = (r for r in self.records.all.values() if r.path.startswith(DOCUMENTS))
        self.documents = {base.file: base for record in folders for base in record.bases}
        # The other outside files that bear on the one at hand; None if they cannot be named.
        self.depends_on: list[Path | None] = []
        self.file_fields: list[tuple[str, str, int]] = []  # of its entries: source, field and line

    def retagged(self, entry: Item) -> Item:
        """An entry with its tags as the user has renamed them."""
        renames = self.draft.settings.renamed_tags
        return entry._replace(tags=renamed_tags(entry.tags, renames)) if renames else entry

    def item_id(self, base: Base) -> str | None:
        """The key of the item that an entry became; None if that is gone, or cannot be read."""
        draft = self.draft
        if not base.item.is_card:
            found = draft.listing(base.id)
            return key(base.id) if found and found.type != "card" else None
        if holder := draft.holder(base.uid or draft.reviews.moves.uids(base.id)[0]):
            return holder
        # Its file may have been written afresh, without the uid.
        card = draft.get(base.id)
        if not (card and card.is_card and base.uid) or card.uid:
            return None
        if card == Item(card.id) or likeness(card.title or card.id, base.item.title, loosely=True):
            own = draft.uids(card.id) if draft.history(card.id) else []
            draft.update(card._replace(uid=(base.uid, *own)))
            return key(card.id)
        return None


class Body(NamedTuple):
    """A merged text, the names of the parts that changed, and what there is to say of the rest."""

    text: str
    parts: Sequence[str] = ()
    remarks: Sequence[str] = ()  # each follows the path of the item's file


class Rules:
    """What one kind of file brings to the merge."""

    entries: Sequence[Entry]
    record: Record  # where new entries are recorded

    def __init__(self, run: Import, path: Path) -> None:
        self.run, self.draft, self.path, self.place = run, run.draft, path, run.place(path)
        self.done: dict[str, str] = {}  # what `prepare` did to an item, by its key
        self.refused: dict[int, str] = {}  # why an entry cannot arrive, by its index

    def match(self) -> dict[int, Base]:
        """The base of each entry that has one, by its index."""
        raise NotImplementedError

    def expected(self) -> Sequence[Base]:
        """The bases whose entries have left the file, unless they are matched."""
        return ()

    def prepare(self) -> None:
        """Make the changes that span several entries."""

    def find(self, at: int, base: Base | None) -> Item | None:
        """The library's item for an entry that is new, or whose own item is gone."""
        return None

    def named(self, theirs: Item) -> Item:
        """A new entry, with the id of the item that it is to be."""
        return theirs

    def merge_body(self, ours: Item, base: str, theirs: str) -> Body:
        raise NotImplementedError

    def finish(self, at: int, base: Base) -> Sequence[str]:
        """Take what else an entry brings for its item, and name the parts that this changed."""
        return ()


def merge(rules: Rules) -> None:
    run, bases = rules.run, rules.match()
    missing = _without_twins(run, bases, rules.expected())
    rules.prepare()
    merged = set()
    for at in run.shown(range(len(rules.entries))):
        try:
            if at in rules.refused:
                raise KbError(rules.refused[at])
            merged.add(_merge_entry(rules, at, bases.get(at)))
        except KbError as error:  # its base stays as it was, for the next try
            problem = Problem(str(rules.path), rules.entries[at].line, f"not imported: {error}")
            run.report.problems.append(problem)
    for base in missing:
        name = run.item_id(base)
        if not base.left and name and name not in merged | rules.done.keys():
            run.report.left.append(outcome(run.draft, name))
        run.records.set(base, left=True)


def outcome(draft: Draft, item_id: str, parts: Sequence[str] = ()) -> Outcome:
    item = draft.listing(item_id)
    assert item
    title = title_of(draft.require(item_id)) if item.title == item.id else item.title
    return Outcome(item.id, "idea" if item.idea else item.type, title or item.id, tuple(parts))


def _without_twins(run: Import, bases: Mapping[int, Base], expected: Sequence[Base]) -> list[Base]:
    """The expected bases that have no entry. A second base of a matched item joins the first."""
    matched = set(bases.values())
    others: dict[object, list[Base]] = defaultdict(list)
    for base in expected:
        if base not in matched:
            others[run.item_id(base) or base].append(base)
    twins = []
    for base in bases.values() if others else ():
        if (name := run.item_id(base)) in others and name and (ours := run.draft.get(name)):
            twins += (found := others.pop(name))
            # The user may have put a card that had left in the place of the entry's own.
            own = ours.title == base.item.title and base.item.body in ours.body
            sides = [twin.item for twin in found if twin.left and not own]
            sides = sides or [twin.item for twin in (base, *found) if twin is base or not twin.left]
            run.records.set(base, item=common_base(sides, ours))
    groups = [sorted(group, key=lambda base: not base.left) for group in others.values()]
    run.records.drop(twins + [base for group in groups for base in group[1:]])
    return [group[0] for group in groups]


def _merge_entry(rules: Rules, at: int, base: Base | None) -> str:
    """Returns the item's key. A KbError means that the entry cannot arrive."""
    run, draft, theirs = rules.run, rules.draft, rules.entries[at].item
    name, old = base and run.item_id(base), base.item if base else NOTHING
    theirs = completed(theirs, old)
    if not name and (found := rules.find(at, base)):
        name = key(found.id)
    if base and not name:
        draft.refuse_if_broken(base.id)
        run.records.set(base, item=theirs, left=False)
        if _merge_removed(rules, at, base, old):
            return ""
        kind = "idea" if theirs.idea else theirs.type
        run.report.deleted.append(Outcome(base.id, kind, title_of(theirs)))
        return ""
    parts: list[str] | None = None
    if name:
        parts = [rules.done[name]] if name in rules.done else []
        parts += _merge_item(rules, at, name, old, theirs)
    else:
        body = _fitting(rules.merge_body(theirs._replace(body=""), "", theirs.body).text)
        name = key(draft.add(run.retagged(rules.named(theirs))._replace(body=body)).id)
    result, uids = outcome(draft, name), draft.uids(name)
    uid = base.uid if base and base.uid in uids else next(iter(uids), "")
    values = {"id": result.id, "item": theirs, "uid": "" if uid == name else uid}
    if base:
        run.records.set(base, **values, left=False)
    else:
        base = run.records.add(Base(rules.record, **values))  # type: ignore[arg-type]
    further = rules.finish(at, base)
    if parts is None:
        run.report.added.append(result)
    else:
        parts += further
        listed = run.report.changed if parts else run.report.unchanged
        listed.append(result._replace(parts=tuple(parts)))
    return name


def _merge_item(rules: Rules, at: int, name: str, base: Item, theirs: Item) -> list[str]:
    """Apply what changed from base to theirs, and name the parts of the item that it changed."""
    draft, listing = rules.draft, rules.draft.listing(name)
    titled = listing and listing.title != listing.id and not PLACEHOLDER.fullmatch(listing.title)
    if base == theirs and titled and len(draft.records.ids.get(name, ())) < 2:
        return []  # without reading its file
    ours = before = draft.require(name)
    if ours == Item(ours.id, ours.type, uid=ours.uid):  # an empty file asks for its entry back
        base, ours = Item(type=ours.type), ours._replace(idea=theirs.idea)
    better = ours if ours.is_card else improved(ours, base, theirs, _other_entries(rules, name))
    merged, overruled = merge_fields(better, *map(rules.run.retagged, (base, theirs)))
    text, old = _with_other_sides(ours, base.body, theirs.body)
    body = rules.merge_body(ours._replace(body=text), old, theirs.body)
    numbered = theirs.id and not base.id
    merged = merged._replace(body=_fitting(body.text), idea=ours.idea and not numbered)
    if merged != before:
        draft.update(merged)
    remarks = [
        f'keeps its own {field}, "{_shown(ours, field)}", and not "{_shown(theirs, field)}".'
        for field in overruled
    ]
    corrected = disagreements(identity(ours), identity(better))
    remarks += [
        f'takes its {field} from here, "{_shown(better, field)}", for "{_shown(ours, field)}".'
        for field in ("title", "authors", "year")
        if field.removesuffix("s") in corrected and ours.title not in ours.aliases
    ]
    place = str(rules.path), rules.entries[at].line
    for remark in (*remarks, *body.remarks):
        rules.run.report.problems.append(Problem(*place, f"{draft.path(name)} {remark}", False))
    fields = [field for field in (*VALUES, *SETS) if getattr(merged, field) != getattr(ours, field)]
    return [*fields, *dict.fromkeys([*body.parts, *["notes"] * (text != ours.body)])]


def _with_other_sides(ours: Item, base: str, theirs: str) -> tuple[str, str]:
    """Our text and the base, after the changes to sides that `kb merge` put among the notes."""
    text = ours.body
    for side in ("question", "answer") if len(ours.uid) > 1 else ():
        old, new = (getattr(split_card(body), side) for body in (base, theirs))
        if old and new and f"{other_side(side, old)}\n" in text:
            text = text.replace(f"{other_side(side, old)}\n", f"{other_side(side, new)}\n", 1)
            base = replaced(base, side, new) or base
    return text, base


def _merge_removed(rules: Rules, at: int, base: Base, old: Item) -> bool:
    """Whether the entry's item was removed with kb. Its changes then wait in the kept file."""
    run, removed, theirs = rules.run, rules.draft.removed, base.item
    kept = removed.holding(base.uid or key(base.id)) if theirs.is_card else removed.named(base.id)
    if not kept:
        return False
    ours = kept.document.item
    merged = merge_fields(ours, run.retagged(old), run.retagged(theirs))[0]
    merged = merged._replace(body=_fitting(rules.merge_body(ours, old.body, theirs.body).text))
    removed.update(kept, merged)
    if merged.body != ours.body:
        message = (
            f"has new text for {ours.id}, which you removed. It comes with: kb restore {ours.id}"
        )
        run.report.problems.append(Problem(str(rules.path), rules.entries[at].line, message, False))
    run.report.unchanged.append(Outcome(ours.id, ours.type, title_of(ours)))
    return True


def _other_entries(rules: Rules, name: str) -> list[Item]:
    """What the other imported files say of an item."""
    bases = rules.run.records.having(_item_key, name)
    others = (b for b in bases if key(b.id) == name and b.record is not rules.record)
    return [base.item for base in others]


def _item_key(base: Base) -> list[str]:
    return [key(base.id)]


def _fitting(body: str) -> str:
    if len(body.encode()) > LONGEST_BODY:
        raise KbError(f"its text is over the limit of {LONGEST_BODY / 10**6} MB. Split it.")
    return body


def _shown(item: Item, field: str) -> str:
    return field_text(getattr(item, field))
