"""A real Anki collection, as the other side of each exchange."""

import time
from contextlib import closing

import pytest
from anki.collection import (
    Collection,
    ExportAnkiPackageOptions,
    ImportAnkiPackageOptions,
    ImportAnkiPackageRequest,
)


class Anki(Collection):
    def add(self, kind, *fields, tags=()):
        note = self.new_note(self.models.by_name(kind))
        note.fields[: len(fields)], note.tags = fields, list(tags)
        self.add_note(note, self.decks.id("Maths::Odds"))
        return note

    def kind(self, fields, *templates, name="Own"):
        """A note type, with a front and a back for each template."""
        kind = self.models.new(name)
        for field in fields.split():
            self.models.add_field(kind, self.models.new_field(field))
        for n, (front, back) in enumerate(templates):
            template = self.models.new_template(f"Card {n}") | {"qfmt": front, "afmt": back}
            self.models.add_template(kind, template)
        self.models.add(kind)
        return name

    def log(self, card, *entries):
        """Each is days ago, the kind of entry, the button, the interval and the ease."""
        for ago, kind, button, interval, ease in entries:
            last = self.db.scalar("SELECT count() FROM revlog")
            when = (int(time.time()) - round(ago * 86_400)) * 1000 - 5000 + last
            row = when, card.id, button, interval, ease, kind
            self.db.execute("INSERT INTO revlog VALUES (?, ?, -1, ?, ?, 0, ?, 0, ?)", *row)
        self.due(card, entries[-1][3] - int(entries[-1][0]), max(entries[-1][3], 0))

    def due(self, card, days, interval):
        card.type, card.queue, card.ivl, card.factor, card.reps = 2, 2, interval, 2500, 1
        card.due = self.sched.today + days
        self.update_card(card)

    def pack(self, path=None):
        path = path or f"{self.path}.apkg"
        options = ExportAnkiPackageOptions(with_scheduling=True, with_media=True)
        self.export_anki_package(out_path=str(path), options=options, limit=None)
        return path

    def unpack(self, path):
        options = ImportAnkiPackageOptions(with_scheduling=True)
        self.import_anki_package(ImportAnkiPackageRequest(package_path=str(path), options=options))

    def send(self, desk):
        return desk.base.import_files(self.pack())

    def take(self, desk):
        """Import the library's export, and return the first note."""
        desk.base.export("anki", output=f"{self.path}.in.apkg")
        self.unpack(f"{self.path}.in.apkg")
        return self.get_note(min(self.find_notes("")))


@pytest.fixture
def anki(tmp_path):
    with closing(Anki(str(tmp_path / "own.anki2"))) as collection:
        collection.db.execute("PRAGMA synchronous = OFF")
        yield collection
