"""An .apkg, made by Anki from a scratch collection."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from anki.collection import Collection, ExportAnkiPackageOptions

# isort: split
from anki.cards import Card, FSRSMemoryState
from anki.consts import CARD_TYPE_REV, QUEUE_TYPE_REV, QUEUE_TYPE_SUSPENDED
from anki.models import NotetypeDict

from kb.formats.anki.scratch import scratch_collection
from kb.formats.anki.to_html import FieldRenderer
from kb.formats.anki_fields.guids import to_guid
from kb.formats.contents import Origin, milliseconds
from kb.markup.media import media_file
from kb.model import GRADES, Event
from kb.schedule import Memory

DECK = "kb"
# Anki updates a note only if its type has the id, fields and templates that it had before.
TYPE_IDS = {"Basic": 1_700_000_424_001, "Cloze": 1_700_000_424_002}
EASE = 2500  # Anki's starting ease, in thousandths; FSRS has no use for it


class Schedule(NamedTuple):
    grades: Sequence[Event]
    memory: Memory | None
    suspended: bool


class Outgoing(NamedTuple):
    """One card's file. The sides are Markdown."""

    origin: Origin
    file: Path
    front: str
    back: str
    tags: Sequence[str]
    is_cloze: bool
    schedules: Mapping[int, Schedule]  # by slot


def write_package(cards: Iterable[Outgoing], root: Path, today: date) -> bytes:
    """Of the files that cards name, it takes only pictures and sounds, from below `root`."""
    with scratch_collection() as collection:
        writer = _Writer(collection, root, today)
        for card in cards:
            writer.add(card)
        package = Path(collection.path).with_name("out.apkg")
        options = ExportAnkiPackageOptions(with_scheduling=True, with_media=True, legacy=True)
        collection.export_anki_package(out_path=str(package), options=options, limit=None)
        return package.read_bytes()


class _Writer:
    def __init__(self, collection: Collection, root: Path, today: date) -> None:
        assert collection.db
        self.collection, self.db, self.root, self.today = collection, collection.db, root, today
        self.deck = collection.decks.id(DECK)
        self.types = {name: self._note_type(name) for name in TYPE_IDS}
        self.next_free: dict[int, int] = {}

    def _note_type(self, stock: str) -> NotetypeDict:
        models = self.collection.models
        original = models.by_name(stock)
        assert original
        kind = models.copy(original, add=False)
        kind.update({"id": TYPE_IDS[stock], "name": f"kb {stock}"})
        for part in kind["flds"] + kind["tmpls"]:
            part["id"] = crc32(f"kb {stock} {part['name']}".encode())
        kind["mod"] = TYPE_IDS[stock] // 1000
        models.update(kind)
        return kind

    def add(self, card: Outgoing) -> None:
        def attach(address: str) -> str | None:
            file = media_file(address, card.file.parent, self.root)
            return self.collection.media.write_data(file.name, file.read_bytes()) if file else None

        note = self.collection.new_note(self.types["Cloze" if card.is_cloze else "Basic"])
        note.guid = to_guid(card.origin)
        note.fields = [FieldRenderer(attach).render(side) for side in (card.front, card.back)]
        note.tags = [re.sub(r"\s+", "_", tag).replace("/", "::") for tag in card.tags]
        assert self.deck
        self.collection.add_note(note, self.deck)
        # Anki keeps whichever version of a note was changed last.
        changed = int(card.file.stat().st_mtime)
        self.db.execute("UPDATE notes SET mod = ? WHERE id = ?", changed, note.id)
        for part in note.cards():
            if schedule := card.schedules.get(part.ord + 1):
                self._schedule(part, schedule)

    def _schedule(self, card: Card, schedule: Schedule) -> None:
        grades, memory, suspended = schedule
        if memory:
            card.type, card.queue, card.factor = CARD_TYPE_REV, QUEUE_TYPE_REV, EASE
            card.due = self.collection.sched.today + (memory.due_day - self.today).days
            card.ivl = max((memory.due_day - memory.last_day).days, 1)
            card.reps, card.lapses = memory.reviews, memory.lapses
            card.last_review_time = int(grades[-1].time.timestamp())
            card.memory_state = FSRSMemoryState(
                stability=memory.stability, difficulty=memory.difficulty
            )
            self._log(card, grades, memory.due_day)
        if suspended:
            card.queue = QUEUE_TYPE_SUSPENDED
        self.collection.update_card(card)

    def _log(self, card: Card, grades: Sequence[Event], due: date) -> None:
        rows, before = [], 0
        for event, following in zip(grades, [*(e.day for e in grades[1:]), due], strict=True):
            interval = max((following - event.day).days, 0)
            kind = int(event.day > grades[0].day)  # learning, then review
            ease, time = GRADES.index(event.grade) + 1, self._free(milliseconds(event.time))
            rows.append((time, card.id, ease, interval, before, EASE, kind))
            before = interval
        self.db.executemany("INSERT INTO revlog VALUES (?, ?, -1, ?, ?, ?, ?, 0, ?)", rows)

    def _free(self, wanted: int) -> int:
        """A review's time is its id, so two in one millisecond must part."""
        time = wanted
        while time in self.next_free:
            time = self.next_free[time]
        self.next_free[wanted] = self.next_free[time] = time + 1
        return time
