"""An .apkg, made by Anki from a scratch collection."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time
from functools import cache
from html import escape
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from anki.cards import Card, FSRSMemoryState
from anki.collection import Collection, ExportAnkiPackageOptions
from anki.consts import CARD_TYPE_REV, QUEUE_TYPE_REV, QUEUE_TYPE_SUSPENDED
from anki.models import NotetypeDict

from kb.formats.anki.schedules import EASE, LEARNING, MANUAL, REVIEW
from kb.formats.anki.scratch import scratch_collection
from kb.formats.anki_fields.guids import to_guid
from kb.formats.anki_fields.round_trip import stamp
from kb.formats.anki_fields.to_html import FieldRenderer
from kb.formats.contents import Origin, milliseconds
from kb.markup.media import media_file
from kb.markup.occlusion import split_masks
from kb.model import GRADES, Event
from kb.schedule import Memory, since_reset

DECK = "kb"
# Anki updates a note only if its type has the id, fields and templates that it had before.
TYPE_IDS = {
    "Basic": 1_700_000_424_001,
    "Cloze": 1_700_000_424_002,
    "Image Occlusion": 1_700_000_424_003,
}


class Schedule(NamedTuple):
    events: Sequence[Event]  # those that stand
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
        self.note_type = cache(self._note_type)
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

        render = FieldRenderer(attach).render
        masks, picture, rest = split_masks(card.front)
        if picture:
            shapes = "<br>".join(escape(mask.replace(r"\=", "="), quote=False) for mask in masks)
            header = render(rest[: picture.start()] + rest[picture.end() :])
            image = re.sub("</?p>", "", render(picture[0]))
            kind, fields = "Image Occlusion", [shapes, image, header, render(card.back), ""]
        else:
            kind = "Cloze" if card.is_cloze else "Basic"
            fields = [render(card.front), render(card.back)]
        sent = stamp(card.front, card.back, fields)
        note = self.collection.new_note(self.note_type(kind))
        note.guid = to_guid(card.origin)
        note.fields = [f"{fields[0]}<!--kb {sent}-->", *fields[1:]]
        note.tags = [re.sub(r"\s+", "_", tag).replace("/", "::") for tag in card.tags]
        assert self.deck
        self.collection.add_note(note, self.deck)
        # Anki keeps whichever version of a note was changed last. Rounding up also replaces
        # those that were exported without a stamp, whose times were rounded down.
        changed = int(card.file.stat().st_mtime) + 1
        self.db.execute("UPDATE notes SET mod = ? WHERE id = ?", changed, note.id)
        for part in note.cards():
            part.custom_data = json.dumps({"kb": sent})
            if schedule := card.schedules.get(part.ord + 1):
                self._schedule(part, schedule)
            self.collection.update_card(part, skip_undo_entry=True)

    def _schedule(self, card: Card, schedule: Schedule) -> None:
        events, memory, suspended = schedule
        if memory:
            card.type, card.queue, card.factor = CARD_TYPE_REV, QUEUE_TYPE_REV, EASE
            card.due = self.collection.sched.today + (memory.due_day - self.today).days
            card.ivl = max((memory.due_day - memory.last_day).days, 1)
            card.reps, card.lapses = memory.reviews, memory.lapses
            card.last_review_time = int(datetime.combine(memory.last_day, time(12)).timestamp())
            if grades := [event for event in since_reset(events) if event.grade]:
                card.last_review_time = int(grades[-1].time.timestamp())
            card.memory_state = FSRSMemoryState(
                stability=memory.stability, difficulty=memory.difficulty
            )
        self._log(card, events, memory.due_day if memory else self.today)
        if suspended:
            card.queue = QUEUE_TYPE_SUSPENDED

    def _log(self, card: Card, events: Sequence[Event], due: date) -> None:
        logged = [event for event in events if event.kind in ("grade", "reset")]
        guessed = {event.time: round(event.stability) for event in events if event.stability}
        rows, before, first_day = [], 0, None
        for event, following in zip(logged, [*(e.day for e in logged[1:]), due], strict=False):
            when = self._free(milliseconds(event.time))
            if event.kind == "reset":
                rows.append((when, card.id, 0, 0, before, 0, MANUAL))
                before, first_day = 0, None
                continue
            # A card that came without its first reviews has no learning steps.
            first_day = date.min if event.time in guessed else first_day or event.day
            interval = guessed.get(event.time) or max((following - event.day).days, 0)
            kind = REVIEW if event.day > first_day else LEARNING
            rows.append(
                (when, card.id, GRADES.index(event.grade) + 1, interval, before, EASE, kind)
            )
            before = interval
        if rows:
            self.db.executemany("INSERT INTO revlog VALUES (?, ?, -1, ?, ?, ?, ?, 0, ?)", rows)

    def _free(self, wanted: int) -> int:
        """A review's time is its id, so two in one millisecond must part."""
        free = wanted
        while free in self.next_free:
            free = self.next_free[free]
        self.next_free[wanted] = self.next_free[free] = free + 1
        return free
