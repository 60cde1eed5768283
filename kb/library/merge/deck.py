"""Merging the cards of a deck, each known by its id."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from kb.errors import KbError, Problem
from kb.formats.contents import DeckCard
from kb.library.files import LARGEST_ITEM
from kb.library.imported_history import ImportedHistory, origin_name
from kb.library.media import relinked
from kb.library.merge.deck_ids import DeckIds, without_id
from kb.library.merge.entry import Merged
from kb.library.merge.fields import SETS, VALUES, merge_fields
from kb.library.merge.ownership import new_record, place_of, recorded_at
from kb.library.merge.records import Known, Record
from kb.library.merge.report import Change, Report
from kb.library.merge.shelf import Shelf
from kb.library.merge.sides import deck_body, merge_sides
from kb.markup.cloze import blanked, numbers
from kb.markup.sections import split_card
from kb.model import Item, key


class DeckMerge:
    """One file's cards.

    A card that brings its id has one base, in the record of the file that first brought it. Any
    other has a base for each deck that holds it, so that a stale copy undoes no edit.
    """

    def __init__(self, shelf: Shelf, report: Report, path: Path, cards: Sequence[DeckCard]) -> None:
        self.shelf, self.report, self.path = shelf, report, path
        self.history = ImportedHistory(shelf.holdings)
        self.library_id = origin_name(shelf.library, shelf.holdings.settings)
        self.lines: dict[str, list[tuple[Record, int]]] = {}
        place = place_of(shelf, path)
        own = iter(recorded_at(shelf, place))
        ids = DeckIds(shelf, unnamed) if (unnamed := [c for c in cards if not c.item.id]) else None
        self.record = next(own, None) or (ids and ids.continued(place)) or new_record(shelf, place)
        self.record.files = list(dict.fromkeys([*self.record.files, place]))
        self.touched = {self.record.path: self.record}
        self.cards = [card for card in cards if card.item.id]
        self.cards += ids.assign(self.record) if ids else []
        self._keep_own_lines()

    def _keep_own_lines(self) -> None:
        """Give each card without an id this deck's base alone, and report those that left."""
        present = {key(card.item.id) for card in self.cards}
        # A card that is missing from a file with a broken entry may be that entry.
        whole = not any(p.serious and p.path == str(self.path) for p in self.report.problems)
        own: dict[str, list[tuple[Record, int]]] = {}
        for at, known in enumerate(self.record.entries):
            if not without_id(known):
                continue
            own.setdefault(key(known.said.id), []).append((self.record, at))
            if key(known.said.id) not in present and not known.left and whole:
                self.record.entries[at] = known._replace(left=True)
                if held := self.shelf.get(known.id):
                    self.report.left.append(_change(held, split_card(held.body).question))
        self.lines |= own

    def take(self, card: DeckCard) -> None:
        returning = bool(card.origin and card.origin.library == self.library_id)
        try:
            merged = self._returned(card) if returning else self._merged(card)
        except KbError as error:
            self.report.problems.append(
                Problem(str(self.path), card.line, f"not imported: {error}")
            )
            return
        outcome, item, _, parts, remarks = merged
        if outcome != "deleted":
            self.report.reviews += self.history.add_reviews(item.id, card.reviews, returning)
            switched = self.history.add_suspensions(item.id, card.suspended, returning)
            if switched and outcome != "added":
                outcome, parts = "changed", (*parts, "suspension")
        getattr(self.report, outcome).append(_change(item, card.question, parts))
        self.report.problems += [Problem(str(self.path), card.line, r, False) for r in remarks]

    def save(self) -> None:
        if self.history.new:
            self.shelf.flush()  # history without its card would make the id look taken
        self.history.save(self.shelf.dry_run)
        for record in self.touched.values():
            if record.entries:
                self.shelf.save(record)

    def _returned(self, card: DeckCard) -> Merged:
        """A card of this library's own export. Its file says more than Anki's copy can."""
        assert card.origin
        past = card.origin.card, card.origin.generation
        name = min(self.shelf.holdings.lineage.heirs(past), default=past[0])
        self.shelf.refuse_if_broken(name)
        held = self.shelf.get(name)
        return Merged("unchanged" if held else "deleted", held or Item(name), card.item)

    def _merged(self, card: DeckCard) -> Merged:
        said = card.item._replace(body=deck_body(card.question, card.answer))
        if len(said.body.encode()) > 0.9 * LARGEST_ITEM:
            raise KbError("this card is too large for one file. Shorten it.")
        lines = self.lines.setdefault(key(said.id), self.shelf.by(_said_ids).lines(key(said.id)))
        knowns = [record.entries[at] for record, at in lines]
        said = said._replace(body=relinked(said.body, "".join(k.said.body for k in knowns)))
        name = knowns[0].id if knowns else said.id
        self.shelf.refuse_if_broken(name)
        held = self.shelf.get(name)
        if held and not held.is_card:
            raise KbError(f"{name} is a source. Run `kb mv {name} another-id` and import again.")
        if held:
            # After a merge in git there may be two bases. The one that the file follows counts.
            bases = sorted((known.said for known in knowns), key=lambda b: b.body != held.body)
            merged = self._update(held, bases[0] if bases else Item(), said)
        elif knowns:
            merged = Merged("deleted", said._replace(id=name), said)
        else:
            merged = Merged("added", self.shelf.create(said), said)
        if not lines:
            lines.append((self.record, len(self.record.entries)))
            self.record.entries.append(Known(name, said))
        for record, at in lines:
            record.entries[at] = Known(name, said)
            self.touched[record.path] = record
        return merged

    def _update(self, held: Item, base: Item, said: Item) -> Merged:
        if held == Item(held.id):  # an empty file asks for its card back
            base, body, sides, kept = Item(), said.body, ["question", "answer"], list[str]()
        else:
            body, sides, kept = merge_sides(held.body, base.body, said.body)
        merged, fields = merge_fields(held, base, said)
        merged = merged._replace(body=body)
        names = [name for name in (*VALUES, *SETS) if getattr(merged, name) != getattr(held, name)]
        path = self.shelf.path(held.id)
        remarks = tuple(f"{path} keeps your change to its {part}." for part in (*fields, *kept))
        if merged != held:
            self.shelf.update(merged)
        outcome = "changed" if merged != held else "unchanged"
        return Merged(outcome, merged, said, (*names, *sides), remarks)


def _said_ids(record: Record) -> Iterator[tuple[str, int]]:
    return ((key(known.said.id), at) for at, known in enumerate(record.entries))


def _change(item: Item, question: str, parts: tuple[str, ...] = ()) -> Change:
    title = item.title or " ".join(blanked(question, *numbers(question)).split())
    return Change(item.id, "card", title[:200], parts)
