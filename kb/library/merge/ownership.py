"""Which record belongs to a file."""

import os
from collections.abc import Hashable, Iterator
from pathlib import Path, PurePosixPath

from kb.library.ids import free_id, slug
from kb.library.merge.matching import agreeing
from kb.library.merge.records import DOCUMENTS, Record
from kb.library.merge.shelf import Shelf
from kb.model import Item, key
from kb.model.identity import clues


def place_of(shelf: Shelf, path: Path) -> str:
    return os.path.relpath(shelf.real(path), shelf.library.root)


def recorded_at(shelf: Shelf, place: str) -> list[Record]:
    return shelf.by(_files).records(("place", place))


def record_for(shelf: Shelf, place: str, entries: list[Item]) -> Record:
    """The record of the file at `place`: its own, the one that it continues, or a new one."""
    for record in recorded_at(shelf, place):
        if not _succeeded(shelf, record, place) or agreeing(entries, record.entries):
            return record
        record.files.remove(place)
        shelf.save(record)
    marks = (mark for entry in entries for mark in _marks(entry))
    for record in shelf.by(_entries).records(*marks) if _any_forerunner(shelf, place) else ():
        if may_continue(shelf, record, place) and agreeing(entries, record.entries):
            return record
    return new_record(shelf, place)


def may_continue(shelf: Shelf, record: Record, place: str) -> bool:
    """Whether the recorded file had this one's name, or is gone."""
    same_name = _name(place) in map(_name, record.files)
    return same_name or not any(map(shelf.is_here, record.files))


def new_record(shelf: Shelf, place: str) -> Record:
    paths = shelf.by(_files)
    name = free_id(slug(PurePosixPath(place).stem), lambda name: f"imports/{name}.jsonl" in paths)
    shelf.records.append(Record(f"imports/{name}.jsonl"))
    return shelf.records[-1]


def _any_forerunner(shelf: Shelf, place: str) -> bool:
    """Asked first, since it needs no record's entries."""
    return ("name", _name(place)) in shelf.by(_files) or "gone" in shelf.by(shelf.gone)


def _name(place: str) -> str:
    return place.rpartition("/")[2]


def _files(record: Record) -> Iterator[tuple[Hashable, int]]:
    yield record.path.lower(), 0
    for at, place in enumerate(record.files):
        yield ("place", place), at
        yield ("name", _name(place)), at


def _entries(record: Record) -> Iterator[tuple[str, int]]:
    for at, known in enumerate(() if record.path.startswith(DOCUMENTS) else record.entries):
        yield from ((mark, at) for mark in (key(known.id), *_marks(known.said)))


def _marks(item: Item) -> Iterator[str]:
    """Two entries that agree share one of these."""
    return filter(None, (key(item.id), key(item.citekey), *clues(item)))


def _succeeded(shelf: Shelf, record: Record, place: str) -> bool:
    """Whether the recorded file lives on elsewhere, so that this may be a new one in its place."""
    later = record.files[record.files.index(place) + 1 :]
    return any(map(shelf.is_here, later))
