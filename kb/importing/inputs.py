"""Which files an import reads: those named, those in a folder, or those that it read before."""

import json
import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from kb.errors import FileError, KbError, Problem, UsageError
from kb.formats.contents import Contents
from kb.formats.limits import PAGE_BYTES
from kb.formats.readers import KINDS, SUFFIXES, ReadText, kind_of
from kb.importing.documents import documents
from kb.importing.merge import Import
from kb.library.files import BINARY, read_text
from kb.library.folder import OWN, is_conflicted_copy
from kb.library.named import Named
from kb.library.records import GIVEN, read_given
from kb.library.trust import is_inside
from kb.model import Item

ATTACHMENT = "attachment"
DATA = (".csv", ".tsv", ".json")  # in a folder, mostly a project's own data
READ = {*SUFFIXES, "readme"}
AUTO = "auto"  # forgets the kind that was chosen


class Inputs:
    def __init__(self, run: Import) -> None:
        self.run, self.report, self.root = run, run.report, run.draft.library.root
        given = read_given(run.draft.change).items()
        self.given = {place: kind if kind in KINDS else "" for place, kind in given}
        self._stored = dict(self.given)
        self._listed = set(run.by_place)
        self._documents: dict[str, Item | None] = {b.file: b.item for b in documents(run)}
        self._named = Named(run.draft.library)
        self.found: set[Path] = set()  # in a folder, and not named

    def files(self, paths: list[Path], kind: str) -> list[Path]:
        """Each file once, in the order given."""
        if kind and kind not in (*KINDS, AUTO):
            raise UsageError(f'"{kind}" is no kind of file. There are: {", ".join(KINDS)}, {AUTO}.')
        if kind and not paths:
            raise UsageError(f"Name the files to read as {kind}.")
        files: dict[str, Path] = {}
        if not self.run.draft.dry_run:
            self._named.add(paths)
        for path in paths or dict.fromkeys(self._earlier()):
            if self._is_own(path):
                self.pass_over("library file", path)
                continue
            inside = [path]
            if os.path.isdir(path):
                self.given.setdefault(self.run.place(path), "")
                inside = list(self._walk(path))
                self.found.update(set(inside) - set(paths))
            for file in inside:
                files.setdefault(self.run.place(file), file)
        return list(files.values())

    def read(self, path: Path, chosen: str) -> Contents | None:
        """What a file holds. If that is nothing, the report says why."""
        place, text = self.run.place(path), _text_of(path)
        if chosen == AUTO and place in self._documents:
            self._documents[place] = None  # it is to be judged afresh
        chosen = "" if chosen == AUTO else chosen or self.given.get(place, "")
        kind, contents = "", Contents()
        try:
            kind = chosen or self._kind(path, place, text)
            contents = KINDS[kind].read(path, text)
        except KbError as error:
            problem = Problem(str(path), 1, str(error))
            contents = Contents(problems=[getattr(error, "problem", problem)])
        arrives = bool(contents.entries or contents.cards or contents.reviews or contents.document)
        unasked = path in self.found and not chosen and place not in self._listed
        if unasked and path.suffix.lower() in DATA and (contents.guessed or not arrives):
            self.pass_over(ATTACHMENT, path)
            return None
        if contents.document and not text(PAGE_BYTES).strip():
            self.pass_over("empty file", path)
            return None
        if kind:
            self.report.kinds[str(path)] = kind
        if arrives and (chosen or contents.reviews or place in self.given):
            self.given[place] = chosen
        return contents

    def _kind(self, path: Path, place: str, text: ReadText) -> str:
        """A log that has shrunk is still a log. In a vault, a list of wikilinks is no log."""
        if place not in self._listed and self._is_same_document(path, place, text):
            return "document"
        kind = kind_of(path, text)
        if place in self._listed:
            return "log" if kind in ("note", "document") else kind
        in_vault = path in self.found or place in self._documents
        return "document" if kind == "log" and in_vault and _is_hub(text(PAGE_BYTES)) else kind

    def _is_same_document(self, path: Path, place: str, text: ReadText) -> bool:
        """Telling a document from the other kinds takes far longer than reading it."""
        document, said = KINDS["document"], self._documents.get(place)
        if said and said.type == "document" and path.suffix.lower() in document.suffixes:
            with suppress(KbError):
                return document.read(path, text).document == said
        return False

    def pass_over(self, reason: str, path: Path) -> None:
        self.report.passed_over.setdefault(reason, []).append(str(path))

    def save(self) -> None:
        if self.given != self._stored:
            lines = (json.dumps(pair) + "\n" for pair in sorted(self.given.items()))
            self.run.draft.change.write(GIVEN, "\n".join(lines))

    def _is_own(self, path: Path) -> bool:
        return self.run.place(path).partition("/")[0] in OWN

    def _walk(self, folder: Path) -> Iterator[Path]:
        try:
            paths = sorted(folder.iterdir())
        except OSError as error:
            message = f"cannot be read: {error.strerror}."
            self.report.problems.append(Problem(str(folder), 1, message))
            return
        for path in paths:
            is_folder = os.path.isdir(path)
            if path.name.startswith("."):
                self.pass_over("hidden folder" if is_folder else "hidden file", path)
            elif os.path.islink(path):  # it may lead in a circle, or to what was not meant
                self.pass_over("symbolic link", path)
            elif is_conflicted_copy(path.name):
                self.pass_over("conflicted file", path)
            elif self._is_own(path):
                self.pass_over("library folder" if is_folder else "library file", path)
            elif is_folder:
                yield from self._walk(path)
            elif os.path.isfile(path) and (path.suffix or path.name).lower() in READ:
                yield path
            else:
                self.pass_over(ATTACHMENT, path)

    def _earlier(self) -> Iterator[Path]:
        """A record may list several computers' paths. The newest that is here stands for it."""
        groups = [[place] for place in self.given]
        groups += ([place] for place in self._documents)
        groups += filter(None, (record.files for record in self.run.records.all.values()))
        if not groups:
            raise KbError("Nothing was imported before. Name a file or a folder: kb import log.md")
        unnamed: set[Path] = set()
        for places in dict.fromkeys(map(tuple, groups)):
            here = [self.root / place for place in places if os.path.exists(self.root / place)]
            reals = [Path(os.path.realpath(path)) for path in here]
            if allowed := list(filter(None, map(self._allowed, reals))):
                yield Path(os.path.relpath(allowed[-1]))
            elif here:
                unnamed.add(reals[-1])
            else:
                self.pass_over("missing file", Path(os.path.relpath(self.root / places[-1])))
        for real in sorted(path for path in unnamed if unnamed.isdisjoint(path.parents)):
            self._ask_for(real)

    def _allowed(self, real: Path) -> Path | None:
        """What may be read for a recorded path. A named folder gives only what its walk finds."""
        return real if is_inside(self.root, real) else self._named.covering(real)

    def _ask_for(self, real: Path) -> None:
        path = os.path.relpath(real)
        where = "hidden" if real.is_relative_to(self.root) else "outside the library"
        message = (
            f"not read, since it is {where} and this clone was never given it. If it belongs "
            f"here, import it once by name: kb import {shlex.quote(path)}"
        )
        self.report.problems.append(Problem(path, 1, message, serious=False))


def _is_hub(text: str) -> bool:
    """Whether most of a list's entries only point at other notes."""
    entries = re.findall(r"(?m)^(?:[-*+]|\d+[.)]) +(?:\[.\] +)?(\[\[)?", text)
    return 2 * entries.count("[[") > len(entries)


def _text_of(path: Path) -> ReadText:
    """Reads the file once however often it is asked, since it may be a pipe."""
    texts: list[str] = []

    def text(limit: int) -> str:
        if not texts or len(texts[0]) > limit:
            texts[:] = [read_text(path, limit=limit)]
        if (at := texts[0].find("\0")) >= 0:
            raise FileError(path, texts[0].count("\n", 0, at) + 1, BINARY)
        return texts[0]

    return text
