"""Logs edited at random, and imports cut short, against what the edits say must be there."""

import contextlib
import itertools
import os
import random

import pytest

import kb
from kb.edit.create import create_library
from kb.library.folder import Library

SECTIONS = {"paper": "Papers", "book": "Books", "card": "Cards"}


class Log:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.numbers = itertools.count(1)
        self.entries = []
        for _ in range(6):
            self.add()

    def words(self, count):
        return " ".join("".join(self.random.choices("bcdfghklmnpr", k=8)) for _ in range(count))

    def add(self):
        kind = self.random.choice(["paper", "book", "card", "card"])
        number = self.random.choice(["xx", next(self.numbers)])
        entry = {"type": kind, "number": number, "title": self.words(3), "notes": []}
        self.entries.append(entry | {"listed": True})

    def edit(self):
        known = self.random.sample(self.entries, 4)
        self.add()
        for entry in known:
            notes, action = entry["notes"], self.random.randrange(6)
            if action == 0 or not entry["listed"]:
                entry["listed"] = not entry["listed"]
            elif action == 1:
                entry["title"] += "e"
            elif action == 2 and entry["type"] != "card":
                entry["type"] = "book" if entry["type"] == "paper" else "paper"
            elif action == 2 and entry["number"] == "xx":
                entry["number"] = next(self.numbers)
            elif action == 3 and notes:
                notes[self.random.randrange(len(notes))] += "e"
            elif action == 2:
                others = [e for e in self.entries if e["type"] == "card" and e["listed"]]
                other = self.random.choice([e for e in others if e["number"] != "xx"])
                taken = other["number"]
                other["number"] = self.random.choice([entry["number"], next(self.numbers)])
                entry["number"] = taken if other is not entry else other["number"]
            else:
                notes.insert(self.random.randint(0, len(notes)), self.words(4))

    def text(self):
        lines = []
        for entry in self.random.sample(self.entries, len(self.entries)):
            if entry["listed"]:
                lead = f"{entry['number']}: " if entry["type"] == "card" else ""
                lines += [f"## {SECTIONS[entry['type']]}", f"- {lead}{entry['title']}"]
                lines += [f"  - {note}" for note in entry["notes"]]
        return "\n".join(lines)

    def expected(self):
        return {
            (
                entry["type"],
                str(entry["number"]) if entry["type"] == "card" else "",
                entry["title"],
                tuple(entry["notes"]),
            )
            for entry in self.entries
        }


def held(library):
    return [
        (
            item.type,
            "xx" if item.idea else item.id if item.is_card else "",
            item.title,
            tuple(line[2:] for line in item.body.split("\n") if line.startswith("- ")),
        )
        for item in map(library.read, library.item_files())
    ]


class Killed(BaseException):
    pass


def import_until_killed(library, path, writes, monkeypatch):
    left = itertools.count(writes, -1)

    def mortal(function):
        def call(*arguments):
            if next(left) <= 0:
                raise Killed
            function(*arguments)

        return call

    with monkeypatch.context() as patch, contextlib.suppress(Killed):
        patch.setattr(os, "replace", mortal(os.replace))
        patch.setattr(os, "rename", mortal(os.rename))
        kb.open(library.root).import_files(path)


@pytest.mark.parametrize("seed", range(20))
def test_the_library_follows_the_log(tmp_path, monkeypatch, seed):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    library, log, path = Library(tmp_path), Log(seed), tmp_path / "log.md"
    create_library(library)
    for _ in range(8):
        path.write_text(log.text())
        if seed % 2:
            import_until_killed(library, path, log.random.randrange(6), monkeypatch)
        assert kb.open(library.root).import_files(path).problems == []
        assert sorted(held(library)) == sorted(log.expected())
        log.edit()
