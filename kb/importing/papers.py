"""The PDFs of one import. They come last, together, so that all cores read them."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from kb.errors import KbError, Problem
from kb.formats.pdf.paper import CRASHED
from kb.importing.merge import Import, merge
from kb.importing.pdfs import PdfRules
from kb.index.pdfs import PdfCache, pdf_cache
from kb.library.attachments import Attachments
from kb.model import Item, key

MISSING_SHOWN = 10  # missing attachments that get a line each


class Pdf(NamedTuple):
    path: Path  # as it is shown
    real: Path
    sources: tuple[str, ...] = ()  # the ids of those that list it; chapters may share a book


class Papers:
    cache: PdfCache  # while they are merged

    def __init__(self, run: Import, copy: bool) -> None:
        self.run, self.copy, self.attachments = run, copy, Attachments(run.draft.library)
        self._pdfs: dict[Path, Pdf] = {}
        self._missing: list[Problem] = []

    def without_pdfs(self, files: Iterable[Path]) -> list[Path]:
        """Keep the PDFs among these files for `merge`, and return the others."""
        others, root = [], self.run.draft.library.root
        for path in files:
            if path.suffix.lower() == ".pdf":
                real = Path(os.path.normpath(f"{root}/{self.run.place(path)}"))
                self._pdfs.setdefault(real, Pdf(path, real))
            else:
                others.append(path)
        return others

    def may_follow(self, listed_in: Path, real: Path) -> bool:
        """An outside file was given by name. One in the library may be anyone's work."""
        outside = self.run.place(listed_in).startswith("../")
        return outside or self.attachments.allows(real)

    def attach(self, source_id: str, places: Sequence[Path], listed_in: Path, line: int) -> None:
        """A PDF that an entry lists, at the first of the places where it may be."""
        if (real := _first_there(places)) and self.may_follow(listed_in, real):
            earlier = self._pdfs.get(real, Pdf(real, real))
            self._pdfs[real] = earlier._replace(sources=(*earlier.sources, source_id))
            return
        cause = "is outside a library that is not trusted" if real else "is not on this computer"
        message = f"the PDF of {source_id} {cause}: {places[0]}"
        self._missing.append(Problem(str(listed_in), line, message, serious=False))

    def merge(
        self, shown: Callable[[Sequence[Any], str], Iterable[Any]], attachments: Iterable[Path] = ()
    ) -> None:
        """`attachments` were found beside notes, and are passed over if they are only figures."""
        report, pdfs, beside = self.run.report, list(self._pdfs.values()), set(attachments)
        report.problems += self._missing[:MISSING_SHOWN]
        if more := self._missing[MISSING_SHOWN:]:
            report.problems.append(
                more[0]._replace(message=f"and {len(more):,} more PDFs are missing.")
            )
        if not pdfs:
            return
        if not self.run.draft.dry_run:
            self.attachments.named.add(pdf.real for pdf in pdfs if pdf.sources)
        self.run.shown = iter
        with pdf_cache(self.run.draft.library) as self.cache:
            digests = self.cache.read(
                [str(pdf.real) for pdf in pdfs], lambda error: error == CRASHED or len(pdfs) == 1
            )
            for pdf, digest in zip(shown(pdfs, "Reading PDFs"), digests, strict=True):
                if pdf.real.suffix.lower() != ".pdf":
                    digest = KbError("leads to a file that is not named like a PDF.")
                if isinstance(digest, KbError):
                    report.problems.append(Problem(str(pdf.path), 1, str(digest), not pdf.sources))
                elif pdf.path in beside and self.cache.paper(digest).is_figure:
                    report.passed_over.setdefault("attachment", []).append(str(pdf.path))
                else:
                    merge(PdfRules(self, pdf, digest))
        report.list_each_once()

    def made_from(self, places: Sequence[Path]) -> Item | None:
        """The source that this PDF became, if no bibliography has described it since."""
        ours = self.holder(real) if (real := _first_there(places)) else None
        return ours if ours and not ours.entry_type else None

    def holder(self, real: Path) -> Item | None:
        """The source whose header names this file."""
        ours = self.run.draft.get(self._holders.get(real, ""))
        return ours if ours and self.attachments.real(ours.pdf) == real else None

    @cached_property
    def _holders(self) -> Mapping[Path, str]:
        named = self.run.draft.inventory.pdfs()
        return {self.attachments.real(pdf): key(name) for name, pdf in named.items()}

    def has_lost(self, source: Item) -> bool:
        """Whether its header is a path to a PDF that is not there."""
        is_path = source.pdf.lower().endswith(".pdf") and "://" not in source.pdf
        coming = source.pdf in self.run.draft.change.files
        return is_path and not coming and not os.path.exists(self.attachments.real(source.pdf))

    def digest_of(self, source: Item) -> str:
        """That of a source's own PDF; empty if it has none that can be read."""
        coming = self.run.draft.change.files.get(source.pdf)
        real = coming if isinstance(coming, Path) else self.attachments.real(source.pdf)
        if real.suffix.lower() != ".pdf" or not (
            real in self._pdfs or self.attachments.allows(real)
        ):
            return ""
        [digest] = self.cache.read([str(real)])
        return digest if isinstance(digest, str) else ""


def _first_there(places: Sequence[Path]) -> Path | None:
    reals = (Path(os.path.realpath(place)) for place in places)
    return next((r for r in reals if r.suffix.lower() == ".pdf" and os.path.isfile(r)), None)
