"""The rules for logs, reading lists and bibliographies: sources, ideas and numbered cards."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from kb.edit.ids import new_id
from kb.errors import Problem
from kb.importing.folding import folded
from kb.importing.merge import Body, Import, Rules
from kb.importing.notes import merge_card_notes, merge_notes
from kb.importing.numbers import renumber
from kb.importing.ownership import record_for
from kb.importing.subjects import Subjects
from kb.library.records import Base
from kb.model import Entry, Item, key, plain_words
from kb.model.identity import Finder, clues, disagreements, identity, shared
from kb.model.titles import best_pairs, in_series, likeness, spelled_alike, stems

LONG_NOTES = 12  # words: too many to stand under two entries by chance


class ListRules(Rules):
    def __init__(self, run: Import, path: Path, entries: Sequence[Entry]) -> None:
        super().__init__(run, path)
        self.entries, self.remarks = folded(entries)
        self.record = record_for(run, self.place, [item for _, item in self.entries], _clues)
        self.subjects = Subjects(self)

    def match(self) -> dict[int, Base]:
        """Each step pairs what the surer steps before it left over."""
        new = {at: item for at, (_, item) in enumerate(self.entries) if not item.id}
        old = dict.fromkeys(base for base in self.record.bases if not base.item.id)
        found: dict[int, Base] = {}
        for step in (_by_identity, self._by_library, self._by_citekey, self._by_edit):
            for at, base in list(step(new, old)) if new and old else ():
                found[at] = base
                del new[at], old[base]
        for at, (line, item) in enumerate(self.entries):
            if line in self.remarks and (at not in found or found[at].item.body != item.body):
                problems = (Problem(str(self.path), *said, False) for said in self.remarks[line])
                self.run.report.problems += problems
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
        """An entry that kept its key, and its title or first author, whatever else changed."""
        bases = {base.item.citekey: base for base in old if base.item.citekey and not base.left}
        for at, item in new.items():
            if item.citekey in bases and not self.draft.find(item):
                differing = disagreements(identity(bases[item.citekey].item), identity(item))
                if "title" not in differing or not differing & {"author", "doi", "arxiv"}:
                    yield at, bases.pop(item.citekey)

    def _by_edit(self, new: Mapping[int, Item], old: Iterable[Base]) -> Iterable[tuple[int, Base]]:
        def words(item: Item) -> list[str]:
            stemmed = stems(item.title)
            # A title that was misread is among the authors, or in the first note.
            line = stems(" ".join((*item.authors, item.body.partition("\n")[0][:500])))
            return [
                *stemmed,
                *line,
                "".join(stemmed),
                item.body,
                *clues(item),
                identity(item).author,
            ]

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
    """How sure it is that one entry is the other after an edit; 0 if it is another."""
    before, after = identity(old), identity(new)
    differing = disagreements(before, after)
    same_notes = bool(old.body) and old.body == new.body
    same_author = bool(before.author) and spelled_alike(before.author, after.author)
    if old.is_card != new.is_card or differing & {"doi", "arxiv"}:
        return 0
    # A bibliography may list many talks at one address, and many chapters under one DOI.
    common = shared(before, after) - ({"url"} if after.cited else set())
    if common and not (after.cited and differing & {"author", "page", "chapter", "edition"}):
        return 3
    if not old.is_card and _is_within(old, new) and _is_within(new, old):
        return 2  # the same words, divided in another way between the title and the rest
    if "title" not in differing:  # the link, a name or the year was corrected
        return 2 * (same_notes or differing <= ({"url", "author"} if same_author else {"url"}))
    if differing - {"title", "author" if same_author else ""}:
        return 0
    if likeness(old.title, new.title, fewest=2 if same_author else 4):
        return 1
    telling = same_author or (not old.is_card and len(old.body.split()) >= LONG_NOTES)
    return same_notes and telling and not in_series(old.title, new.title)


def _is_within(one: Item, other: Item) -> bool:
    """Whether the other says, in whatever field, all that tells this one from others."""
    said = " ".join(
        " ".join(v) if isinstance(v, tuple) else str(v) for v in other._replace(type="")
    )
    said += " " + " ".join(
        re.sub(r"\.( (?=\w\.))?", "", author) for author in other.authors
    )  # Roe JK
    family = one.authors[0].partition(",")[0] if one.authors else ""
    telling = " ".join((one.title, family, one.year, one.volume, one.edition, one.chapter))
    said, telling = (re.sub(r"(?<=\b\d{4})[a-z]\b", "", text) for text in (said, telling))  # 2018a
    words = set(plain_words(telling)) - {"et", "al", "and", "by"}
    return bool(words) and words <= set(plain_words(said))


def _clues(item: Item) -> list[str]:
    return [*clues(item), *filter(None, [key(item.citekey)])] or [item.id]
