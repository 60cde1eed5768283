"""An .apkg or .colpkg of any age: Anki imports it into a scratch collection, and renders it."""

import re
from collections.abc import Iterator
from pathlib import Path

from anki.cards import Card
from anki.collection import Collection
from anki.consts import MODEL_CLOZE, QUEUE_TYPE_SUSPENDED
from anki.errors import BackendError
from anki.notes import Note

from kb.errors import KbError, Problem
from kb.formats import limits
from kb.formats.anki import schedules, templates
from kb.formats.anki.scratch import scratch_collection
from kb.formats.anki.unpacking import unpack
from kb.formats.anki_fields.from_html import shown_and_hidden, to_markdown
from kb.formats.anki_fields.guids import from_guid, note_id
from kb.formats.anki_fields.media import Media
from kb.formats.anki_fields.round_trip import with_edits
from kb.formats.contents import Contents, DeckCard
from kb.markup.cloze import blanked, numbers
from kb.model import Item, join_cloze


def read_package(path: Path) -> Contents:
    with scratch_collection() as collection:
        refused = unpack(collection, path)
        reader = _Reader(collection, str(path))
        cards = [card for n in sorted(collection.find_notes("")) for card in reader.read(n)]
    problems, media = reader.problems, reader.media
    if refused > 0:
        message = f"Anki refuses {refused:,} of its notes. Run Check Database, and export again."
        problems.append(Problem(str(path), 1, message))
    if media.missing:
        remark = f"lacks {len(media.missing)} of its media, such as {min(media.missing)}."
        problems.append(Problem(str(path), 1, remark, serious=False))
    return Contents(cards=cards, problems=problems, media=media.used)


class _Reader:
    def __init__(self, collection: Collection, path: str) -> None:
        self.collection, self.path = collection, path
        self.media = Media(Path(collection.media.dir()))
        self.day_zero = schedules.day_zero(collection.sched.today)
        self.problems: list[Problem] = []
        self.line = 0  # counts the notes
        self.said: set[str] = set()

    def read(self, number: int) -> list[DeckCard]:
        self.line += 1
        try:
            note = self.collection.get_note(number)  # type: ignore[arg-type]
            if sum(map(len, note.fields)) > limits.FILE_BYTES:
                raise KbError(f"is over the limit of {limits.FILE_BYTES // 10**6} MB")
            return list(self._cards(note))
        except (BackendError, RecursionError, KbError) as error:
            why = error if isinstance(error, KbError) else "cannot be rendered"
            message = f"not imported: note {number} {why}. Mend it in Anki."
            self.problems.append(Problem(self.path, self.line, message))
            return []

    def _cards(self, note: Note) -> Iterator[DeckCard]:
        name, cards, kind = note_id(note.guid), note.cards(), note.note_type()
        assert kind
        is_cloze = kind["type"] == MODEL_CLOZE
        if is_cloze and cards:
            files = {name: {card.ord + 1: card for card in cards}}
        else:
            files = {f"{name}-{card.ord + 1}" if card.ord else name: {0: card} for card in cards}
        others = [(f, to_markdown(text, self.media)) for f, text in templates.unshown(note, cards)]
        if origin := from_guid(note.guid):
            spare = re.search('"kb": ?"([0-9a-f]+)"', "".join(card.custom_data for card in cards))
            origin = with_edits(
                origin, note.fields, lambda h: to_markdown(h, self.media), spare[1] if spare else ""
            )
        for card_id, parts in files.items():
            question, answer, hidden = self._sides(min(parts.values(), key=lambda c: c.ord))
            answer = blanked(answer) if is_cloze else answer
            notes = [hidden] * (bool(hidden) and hidden not in answer)
            notes += [f"{field}: {text}" for field, text in others if text and text != question]
            if not (answer or numbers(question)):  # a script would have shown it
                answer, notes = "\n\n".join(notes), []
            item = Item(
                card_id,
                uid=tuple(join_cloze(str(card.id), cloze) for cloze, card in parts.items()),
                tags=self._tags(note, list(parts.values())),
                groups=(name,) if len(files) > 1 else (),
            )
            reviews = [
                review._replace(cloze=cloze)
                for cloze, card in parts.items()
                for review in schedules.history(card, self.day_zero)
            ]
            suspended = {cloze: c.queue == QUEUE_TYPE_SUSPENDED for cloze, c in parts.items()}
            yield DeckCard(
                self.line, item, question, answer, reviews, suspended, origin, "\n\n".join(notes)
            )

    def _sides(self, card: Card) -> tuple[str, str, str]:
        """The question, the answer, and what the question hides until it is asked for."""
        kind = card.note_type()

        def converted(*sides: str) -> tuple[str, str, str]:
            front, back = (templates.with_typeset(side, card.note()) for side in sides)
            question, hidden = shown_and_hidden(front, self.media, kind["css"])
            return question, to_markdown(back, self.media, kind["css"]), hidden

        try:  # rendering a cloze would fill its deletions in
            if kind["type"] != MODEL_CLOZE and (found := converted(*templates.rendered(card)))[0]:
                return found
        except (BackendError, KbError) as error:
            words = re.sub("<a .*|[\u2068\u2069]", "", str(error)).replace("<br>", " ")
            said = to_markdown(words, self.media).replace("\\", "")
            remark = f'Anki says of the note type "{kind["name"]}": {said.rstrip(". ")}.'
            if remark not in self.said:
                self.said.add(remark)
                remark += " Each such card is made from its fields."
                self.problems.append(Problem(self.path, self.line, remark, serious=False))
        return converted(*templates.from_fields(card))

    def _tags(self, note: Note, cards: list[Card]) -> tuple[str, ...]:
        decks = [self.collection.decks.name(card.current_deck_id()) for card in cards]
        names = [*(deck for deck in decks if deck != "Default"), *note.tags]
        return tuple(dict.fromkeys(" ".join(tag.replace("::", "/").split()) for tag in names))
