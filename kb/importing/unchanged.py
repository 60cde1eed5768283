"""Sparing a file that would be merged to no effect.

The cache folder remembers each file's digest and the items that its entries became. The file is not
read again while it, kb and its record are the same, and each item is still there or still deleted.
In any other case the merge runs, so that it alone decides what happens.
"""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from kb.errors import Problem
from kb.formats.contents import Contents
from kb.formats.limits import BIBLIOGRAPHY_BYTES
from kb.importing.merge import Import
from kb.importing.papers import Papers
from kb.importing.report import Outcome
from kb.library.files import write_atomic
from kb.library.records import UNREADABLE
from kb.model import key

# A history is merged with the library's, which may have changed, so a file that brings one is read.
SELF_CONTAINED = ("entries", "problems", "cards", "media", "document", "guessed", "files")


class Unchanged:
    def __init__(self, run: Import, papers: Papers) -> None:
        self.run, self.draft, self._papers = run, run.draft, papers
        self._file = run.draft.library.cache / "imported.json"
        self._build, self._is_new = _build(), False
        self._memory: dict[str, Any] = {}
        with suppress(OSError, *UNREADABLE):
            self._memory = dict(json.loads(self._file.read_bytes())[self._build])

    def spare(self, path: Path, manner: object) -> bool:
        """Report the file as its merge would, if that is sure to change nothing.

        `manner` is all that bears on how the file is read, besides its content.
        """
        with suppress(OSError, *UNREADABLE):
            if (last := self._memory.get(self.run.place(path))) and self._holds(path, manner, last):
                there = [self._outcome(*item) for item in last["there"]]
                remarks = [Problem(str(path), *remark) for remark in last["remarks"]]
                deleted, removed = (
                    [Outcome(*item) for item in last[fate]] for fate in ("deleted", "removed")
                )
                if all(there) and self._are_gone(deleted, removed):
                    report = self.run.report
                    report.kinds[str(path)] = last["kind"]
                    report.unchanged += filter(None, (*there, *removed))
                    report.deleted += deleted
                    report.problems += remarks
                    if last["files"]:  # the PDFs may have changed, and are merged afterwards
                        from kb.importing.attached import attach_listed

                        attach_listed(self._papers, path, last["files"])
                    return True
        return False

    @contextmanager
    def remembering(self, path: Path, manner: object) -> Iterator[list[Contents]]:
        """Remember the merge in this block, which puts the file's contents into the list."""
        run, report, place = self.run, self.run.report, self.run.place(path)
        groups: list[list[Any]] = [report.added, report.changed, report.unchanged]
        groups += report.deleted, report.problems
        starts, digest = list(map(len, groups)), _digest(path, manner)
        run.depends_on, run.file_fields = [], []
        read: list[Contents] = []
        yield read
        *kept, deleted, problems = (group[at:] for group, at in zip(groups, starts, strict=True))
        self._is_new |= bool(self._memory.pop(place, None))
        if not (digest and (any(kept) or deleted) and _is_self_contained(contents := read[0])):
            return
        refused = any(p.serious for p in set(problems) - set(contents.problems))
        if refused or None in run.depends_on or digest != _digest(path, manner):
            return
        there, removed = [], []
        for item in (item for group in kept for item in group):
            if self.draft.listing(item.id):
                is_card = item.type in ("card", "idea")
                there.append([item.id, *(self.draft.uids(item.id)[:1] if is_card else ())])
            else:
                removed.append(item[:3])
        self._is_new = True
        self._memory[place] = {
            "digest": digest,
            "record": self._record(place),
            "outside": {str(file): _stamp(str(file)) for file in run.depends_on},
            "media": list(contents.media),
            "files": run.file_fields,
            "kind": report.kinds[str(path)],
            "remarks": [problem[1:] for problem in contents.problems],
            "there": there,
            "deleted": [item[:3] for item in deleted],
            "removed": removed,
        }

    def save(self) -> None:
        """Safe before the change is applied: if that fails, the records are not as remembered."""
        if self._is_new and not self.draft.dry_run:
            with suppress(OSError):  # it only saves time
                write_atomic(self._file, json.dumps({self._build: self._memory}))

    def _holds(self, path: Path, manner: object, last: dict[str, Any]) -> bool:
        return (
            last["digest"] == _digest(path, manner)
            and last["record"] == self._record(self.run.place(path))
            and all(stamp == _stamp(file) for file, stamp in last["outside"].items())
            and all((self.draft.library.root / "media" / name).exists() for name in last["media"])
        )

    def _outcome(self, item_id: str, uid: str = "") -> Outcome | None:
        """None if the item is gone, emptied or broken, or another card has taken its place."""
        item = self.draft.listing(item_id)
        if not item or item.title == item.id or (item.type == "card") != bool(uid):
            return None
        if uid and self.draft.holder(uid) != key(item_id):
            return None
        return Outcome(item.id, "idea" if item.idea else item.type, item.title)

    def _are_gone(self, deleted: list[Outcome], removed: list[Outcome]) -> bool:
        """Whether they have not come back, under any id, and `kb rm` still keeps the same ones."""
        if not (gone := [item.id for item in (*deleted, *removed)]):
            return True
        draft = self.draft
        return (
            not any(map(draft.taken, gone))
            and {item.id for item in removed} == set(filter(draft.removed.named, gone))
            and not any(self.run.item_id(b) or draft.find(b.item) for b in draft.records.of(*gone))
        )

    def _record(self, place: str) -> str:
        touched, base = self.run.records.touched, self.run.documents.get(place)
        texts = [r.text() if r in touched else r.stored for r in self.run.by_place.get(place, ())]
        texts += [repr((base.id, base.item, base.left, base.file))] if base else []
        return hashlib.sha256("".join(texts).encode(errors="replace")).hexdigest()


def _is_self_contained(contents: Contents) -> bool:
    others = (getattr(contents, name) for name in contents._fields if name not in SELF_CONTAINED)
    histories = (card.reviews or card.suspended or card.origin for card in contents.cards)
    return not any(others) and not any(histories)


def _digest(path: Path, manner: object) -> str:
    """Nothing for a pipe, which can be read only once, or for a very large file."""
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= BIBLIOGRAPHY_BYTES:
            with path.open("rb") as file:
                return f"{hashlib.file_digest(file, 'sha256').hexdigest()} {path.name} {manner}"
    return ""


def _stamp(file: str) -> str:
    with suppress(OSError):
        status = os.stat(file)
        return f"{status.st_ctime_ns} {status.st_size}"
    return ""


def _build() -> str:
    """Changes with any module of kb, since a later one may read a file better."""
    modules = Path(__file__).parents[1].rglob("*.py")
    return str(max(module.stat().st_ctime_ns for module in modules))
