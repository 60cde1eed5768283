"""The rules for Zotero: an item is known by its library and key, whatever else changes."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from kb.edit.ids import new_id
from kb.errors import FileError
from kb.formats.pdf.workers import run_all
from kb.formats.zotero.reading import Work, Zotero, read_zotero
from kb.importing.highlights import make_cards, merge_highlights
from kb.importing.merge import Body, Rules, merge
from kb.importing.notes import merge_notes
from kb.importing.ownership import record_for
from kb.importing.papers import Papers
from kb.library.records import Base
from kb.markup.highlights import around_highlights, section
from kb.markup.media import PICTURES
from kb.model import Entry, Item, key
from kb.model.highlights import each_place_once
from kb.model.identity import disagreements, identity

PICTURE = re.compile(r"\(\.\./(media/zotero-[\w.-]+)\)")


def import_zotero(papers: Papers, path: Path) -> None:
    try:
        zotero = read_zotero(path)
    except FileError as error:
        papers.run.report.problems.append(error.problem)
        return
    papers.run.report.problems += zotero.problems
    merge(ZoteroRules(papers, path, zotero))


class ZoteroRules(Rules):
    def __init__(self, papers: Papers, path: Path, zotero: Zotero) -> None:
        super().__init__(papers.run, path)
        self.papers, self.works, self.whole = papers, zotero.works, not zotero.problems
        self.pictures = self._pictures(zotero)
        self.entries = [Entry(1, self._item(work)) for work in zotero.works]
        self.record = record_for(self.run, self.place, [item for _, item in self.entries], _key)
        self.before = {base.item.uid: base.item.body for base in self.record.bases}
        self.taken: dict[str, Item] = {}  # the entry that each source has, by the source's key

    def _pictures(self, zotero: Zotero) -> dict[str, Path | bytes | None]:
        """Each picture that can be had; None for one that the library has."""
        found: dict[str, Path | bytes | None] = {}
        for name, file in zotero.pictures.items():
            if self.draft.library.resolve(name).exists():
                found[name] = None
            elif real := self._followed(file, PICTURES):
                found[name] = real
        # Zotero draws a box only once its PDF has been opened on this computer.
        boxes = {
            box.picture: (str(real), box.page, box.rectangles[0])
            for work in zotero.works
            for box, pdf in work.marks
            if box.picture and box.picture not in found and box.rectangles and pdf
            if (real := self._followed(pdf, (".pdf",)))
        }
        drawn = run_all("kb.formats.pdf.pictures:picture_of", boxes.values())
        return found | {
            n: png for n, png in zip(boxes, drawn, strict=True) if isinstance(png, bytes)
        }

    def _followed(self, file: Path, suffixes: Sequence[str]) -> Path | None:
        real = Path(os.path.realpath(file))
        is_there = real.suffix.lower() in suffixes and os.path.isfile(real)
        return real if is_there and self.papers.may_follow(self.path, real) else None

    def _item(self, work: Work) -> Item:
        highlights = each_place_once(
            h if h.picture in self.pictures else h._replace(picture="") for h, _ in work.marks
        )
        body = "\n".join(filter(None, (work.item.body, section(highlights))))
        return work.item._replace(body=body)

    def match(self) -> dict[int, Base]:
        bases = {base.item.uid: base for base in self.record.bases}
        found = {
            at: bases[item.uid] for at, (_, item) in enumerate(self.entries) if item.uid in bases
        }
        self.taken = {key(base.id): self.entries[at].item for at, base in found.items()}
        return found

    def expected(self) -> Sequence[Base]:
        return self.record.bases if self.whole else ()

    def find(self, at: int, base: Base | None) -> Item | None:
        theirs = self.entries[at].item
        ours = self.draft.find(base.item if base else theirs)
        ours = ours or (None if base else self.papers.made_from(self.works[at].pdfs))
        if not ours or not (other := self.taken.get(key(ours.id))) or base:
            return ours
        # Two of Zotero's items are one source only if they are duplicates: many are "Untitled".
        own = identity(theirs)
        is_told = own.doi or own.arxiv or own.url or own.author
        return ours if is_told and "title" not in disagreements(identity(other), own) else None

    def named(self, theirs: Item) -> Item:
        return theirs._replace(id=new_id(theirs, self.draft.used), uid=())

    def merge_body(self, ours: Item, base: str, theirs: str) -> Body:
        (mine, rest), (old, _), (new, _) = map(around_highlights, (ours.body, base, theirs))
        notes, kept = merge_notes(mine, old, new)
        noted = f"{notes}\n{rest}" if notes and rest else notes + rest
        text, parts, remarks = merge_highlights(ours.body if notes == mine else noted, base, theirs)
        for name in PICTURE.findall(text):
            if content := self.pictures.get(name):
                self.draft.change.write(name, content)
        said = [f'keeps your change to the note that now reads "{note[:60]}".' for note in kept]
        return Body(text, [*["notes"] * (notes != mine), *parts], [*said, *remarks])

    def finish(self, at: int, base: Base) -> tuple[()]:
        self.taken.setdefault(key(base.id), base.item)
        make_cards(self.run, base.id, self.before.get(base.item.uid, ""), base.item.body)
        for pdf in self.works[at].pdfs:
            self.papers.attach(base.id, [pdf], self.path, 1)
        return ()


def _key(item: Item) -> Sequence[str]:
    return () if item.is_card else item.uid
