"""Which files an import reads: those named, those in a folder, or those that it read before."""

import json
import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from kb.errors import KbError, Problem, UsageError
from kb.formats.contents import Contents
from kb.formats.limits import PAGE_BYTES
from kb.formats.readers import BIBLIOGRAPHIES, KINDS, SUFFIXES, TEXT, ReadText, kind_of
from kb.formats.zotero import DATABASE
from kb.importing.merge import Import
from kb.importing.text import FileText
from kb.importing.vaults import Vaults
from kb.library.folder import STORES, is_conflicted_copy
from kb.library.named import Named
from kb.library.records import GIVEN, read_given
from kb.library.trust import is_inside
from kb.model import Item
from kb.model.identity import LIKE_A_KEY

ATTACHMENT = "attachment"
DATA = (".csv", ".tsv", ".json")  # in a folder, mostly a project's own data
READ = {*SUFFIXES, "readme", ".pdf"}
AUTO = "auto"  # forgets the kind that was chosen


class Inputs:
    def __init__(self, run: Import) -> None:
        self.run, self.report, self.root = run, run.report, run.draft.library.root
        given = read_given(run.draft.change).items()
        self.given = {place: kind if kind in KINDS else "" for place, kind in given}
        self._stored = dict(self.given)
        self._listed = set(run.by_place)
        self._vaults = Vaults(run, self.given)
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
                # Bibliographies come first, since notes are named after their keys.
                inside = sorted(self._walk(path), key=lambda f: f.suffix not in BIBLIOGRAPHIES)
                self.found.update(set(inside) - set(paths))
            for file in inside:
                files.setdefault(self.run.place(file), file)
        return list(files.values())

    def read(self, path: Path, chosen: str) -> Contents | None:
        """What a file holds. If that is nothing, the report says why."""
        place, text = self.run.place(path), FileText(path)
        afresh = chosen == AUTO
        chosen = "" if afresh else chosen or self.given.get(place, "")
        kind, contents = "", Contents()
        try:
            kind = chosen or self._kind(path, place, text, afresh)
            contents = KINDS[kind].read(path, text)
            contents = contents._replace(problems=[*text.remarks(), *contents.problems])
            if kind in ("note", "document", "deck"):
                contents = self._vaults.placed(path, contents)
        except KbError as error:
            problem = Problem(str(path), 1, str(error))
            contents = Contents(problems=[getattr(error, "problem", problem)])
        if kind == "document" and not chosen and place in self._listed:
            contents = contents._replace(entries=())  # those that it had are reported as gone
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

    def _kind(self, path: Path, place: str, text: ReadText, afresh: bool) -> str:
        kind = kind_of(path, text)
        is_note = place in self.run.documents and not self.run.documents[place].left
        if place in self._listed and not (is_note or afresh) and kind in ("note", "document"):
            # A log that has shrunk is still a log, and a deck may have become a note with cards.
            contents = KINDS["log" if kind == "document" else kind].read(path, text)
            is_prose = kind == "document" and not contents.entries and contents.problems
            return kind if contents.cards or is_prose else "log"
        was_log = kind == "log" and place in self._listed and not is_note
        if kind in ("deck", "log", "document") and not was_log and self._names_a_paper(path):
            return "note"
        # In a vault, a list of wikilinks is no log.
        in_vault = not was_log and (path in self.found or is_note)
        return "document" if kind == "log" and in_vault and _is_hub(text(PAGE_BYTES)) else kind

    def _names_a_paper(self, path: Path) -> bool:
        """Whether a text file's name is the citation key of a source."""
        if path.suffix.lower() not in TEXT or not LIKE_A_KEY.fullmatch(path.stem):
            return False
        return bool(self.run.draft.find(Item(type="paper", aliases=(path.stem,))))

    def manner(self, path: Path, chosen: str) -> object:
        """All that bears on how a file is read, besides its content."""
        earlier = self.given.get(self.run.place(path), "")
        root = str(self._vaults.root(path))
        return chosen or earlier, path in self.found, root, self._names_a_paper(path)

    def pass_over(self, reason: str, path: Path) -> None:
        self.report.passed_over.setdefault(reason, []).append(str(path))

    def save(self) -> None:
        if self.given != self._stored:
            lines = (json.dumps(pair) + "\n" for pair in sorted(self.given.items()))
            self.run.draft.change.write(GIVEN, "\n".join(lines))

    def _is_own(self, path: Path) -> bool:
        """A PDF is not, since the user may have marked it there."""
        return self.run.place(path).partition("/")[0] in STORES and path.suffix.lower() != ".pdf"

    def _walk(self, folder: Path) -> Iterator[Path]:
        try:
            paths = sorted(folder.iterdir())
        except OSError as error:
            message = f"cannot be read: {error.strerror}."
            self.report.problems.append(Problem(str(folder), 1, message))
            return
        if (database := folder / DATABASE) in paths and (
            not database.is_symlink() or self.run.place(folder).startswith("../")
        ):
            yield database  # which says what the other files are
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
        groups += ([place] for place in self.run.documents)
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
