"""The rules for logs, reading lists and bibliographies: sources, ideas and numbered cards."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from kb.edit.ids import new_id
from kb.importing.merge import Body, Import, Rules
from kb.importing.notes import merge_card_notes, merge_notes
from kb.importing.numbers import renumber
from kb.importing.ownership import record_for
from kb.importing.subjects import Subjects
from kb.library.records import Base
from kb.model import Entry, Item, key
from kb.model.identity import Finder, clues, disagreements, identity
from kb.model.titles import best_pairs, in_series, likeness, spelled_alike, stems, title_key

LONG_NOTES = 12  # words: too many to stand under two entries by chance


class ListRules(Rules):
    def __init__(self, run: Import, path: Path, entries: Sequence[Entry]) -> None:
        super().__init__(run, path)
        self.entries = _folded(list(entries))
        self.record = record_for(run, self.place, [item for _, item in self.entries], _clues)
        self.subjects = Subjects(self)

    def match(self) -> dict[int, Base]:
        """Each step pairs what the surer steps before it left over."""
        new = {at: item for at, (_, item) in enumerate(self.entries) if not item.id}
        old = dict.fromkeys(base for base in self.record.bases if not base.item.id)
        found: dict[int, Base] = {}
        for step in (_by_identity, self._by_library, self._by_citekey, self._by_retitle):
            for at, base in list(step(new, old)) if new and old else ():
                found[at] = base
                del new[at], old[base]
        return found | self.subjects.match(ideas=[base for base in old if base.item.is_card])

    def expected(self) -> Sequence[Base]:
        return self.record.bases

    def prepare(self) -> None:
        renumber(self.subjects)

    def find(self, at: int, base: Base | None) -> Item | None:
        theirs = self.entries[at].item
        if theirs.id:
            return None if base else self.draft.get(theirs.id)  # which another log lists
        return self.draft.find(base.item if base else theirs)  # its id may have changed by hand

    def named(self, theirs: Item) -> Item:
        def taken(name: str) -> bool:
            self.draft.refuse_if_broken(name)  # it may well be this very item
            return self.draft.used(name)

        item = theirs._replace(id=theirs.id or new_id(theirs, taken))
        return item._replace(uid=(self.subjects.new_uid(theirs),)) if item.is_card else item

    def merge_body(self, ours: Item, base: str, theirs: str) -> Body:
        text, kept = (merge_card_notes if ours.is_card else merge_notes)(ours.body, base, theirs)
        remarks = [f'keeps your change to the note that now reads "{note[:60]}".' for note in kept]
        return Body(text, ["notes"] * (text != ours.body), remarks)

    def _by_library(
        self, new: Mapping[int, Item], old: Iterable[Base]
    ) -> Iterator[tuple[int, Base]]:
        """An entry that was edited to say what its item's file says."""
        bases = {self.run.item_id(base): base for base in old}
        for at, item in new.items():
            if (ours := self.draft.find(item)) and key(ours.id) in bases:
                yield at, bases.pop(key(ours.id))

    def _by_citekey(
        self, new: Mapping[int, Item], old: Iterable[Base]
    ) -> Iterator[tuple[int, Base]]:
        """An entry that kept its key and its first author, whatever else was corrected."""
        bases = {base.item.citekey: base for base in old if base.item.citekey and not base.left}
        for at, item in new.items():
            if item.citekey in bases and not self.draft.find(item):
                differing = disagreements(identity(bases[item.citekey].item), identity(item))
                if not differing & {"author", "doi", "arxiv"}:
                    yield at, bases.pop(item.citekey)

    def _by_retitle(
        self, new: Mapping[int, Item], old: Iterable[Base]
    ) -> Iterable[tuple[int, Base]]:
        def words(item: Item) -> list[str]:
            return [*stems(item.title), "".join(stems(item.title)), item.body]

        vanished = {base: words(base.item) for base in old if not base.left}
        appeared = {at: words(item) for at, item in new.items() if not self.draft.find(item)}
        return best_pairs(appeared, vanished, lambda at, base: _became(base.item, new[at])).items()


def _by_identity(new: Mapping[int, Item], old: Iterable[Base]) -> Iterable[tuple[int, Base]]:
    finder: Finder[Base] = Finder()
    for base in sorted(old, key=lambda base: base.left):
        finder.add(base.item, base)
    found: dict[int, Base] = {}
    for exactly in (True, False):
        for at, item in new.items():
            if at not in found and (match := finder.find(item, exactly)):
                finder.remove(found.setdefault(at, match))
    return found.items()


def _became(old: Item, new: Item) -> int:
    """2 if an entry was corrected and kept its title, 1 if it was retitled, 0 if it is another."""
    before, after = identity(old), identity(new)
    differing = disagreements(before, after)
    same_notes = bool(old.body) and old.body == new.body
    same_author = bool(before.author) and spelled_alike(before.author, after.author)
    if old.is_card != new.is_card or differing & {"doi", "arxiv"}:
        return 0
    if "title" not in differing:  # the link, a name or the year was corrected
        return 2 * (same_notes or differing <= ({"url", "author"} if same_author else {"url"}))
    if differing - {"title", "author" if same_author else ""}:
        return 0
    if likeness(old.title, new.title, fewest=2 if same_author else 4):
        return 1
    telling = same_author or (not old.is_card and len(old.body.split()) >= LONG_NOTES)
    return same_notes and telling and not in_series(old.title, new.title)


def _clues(item: Item) -> list[str]:
    return [*clues(item), *filter(None, [key(item.citekey)])] or [item.id]


def _folded(entries: list[Entry]) -> list[Entry]:
    """One entry for each source or idea. The first mention leads, and the others add to it."""
    folded: list[Entry] = []
    finder: Finder[int] = Finder()
    for line, item in entries:
        at = None if item.id else finder.find(item)
        if at is None:
            at = len(folded)
            folded.append(Entry(line, item))
        else:
            folded[at] = folded[at]._replace(item=_joined(folded[at].item, item))
        if not item.id:
            finder.add(folded[at].item, at)
    # A later line may have tied two earlier ones together.
    return _folded(folded) if len(folded) < len(entries) else folded


def _joined(first: Item, second: Item) -> Item:
    """What the second says differently is kept as a note."""
    one, other = identity(first), identity(second)
    differing = {
        name for name, a, b in zip(one._fields, one, other, strict=True) if a and b and a != b
    }
    other_link = first.url and first.url != second.url and (other.url or first.is_card)
    asides = [
        second.title * (title_key(first.title) != title_key(second.title)),
        second.url * bool(other_link),
        f"Authors: {'; '.join(second.authors)}" * ("author" in differing),
        f"Year: {second.year}" * ("year" in differing),
        f"DOI: {second.doi or second.url}" * ("doi" in differing),
        f"Other citation key: {second.citekey}" * ("citekey" in differing),
    ]
    notes = "".join(f"- {aside}\n" for aside in asides if aside)
    joined = Item._make(a or b for a, b in zip(first, second, strict=True))
    fuller = max(first.authors, second.authors, key=len)
    return joined._replace(
        authors=fuller if one.author == other.author else joined.authors,
        tags=tuple(dict.fromkeys(first.tags + second.tags)),
        body=first.body + notes + (second.body if second.body != first.body else ""),
    )
