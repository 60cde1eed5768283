"""The rules for a PDF: it is one source, or joins the one that the library has."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from kb.edit.ids import slug
from kb.errors import Problem
from kb.importing.documents import DocumentRules
from kb.importing.fields import VALUES
from kb.importing.highlights import make_cards, merge_highlights
from kb.importing.merge import Body
from kb.library.records import Base
from kb.markup.highlights import section
from kb.model import Entry, Item, key, plain_words
from kb.model.identifiers import ARXIV_ID
from kb.model.identity import disagreements, identity, is_untitled
from kb.model.titles import likeness

if TYPE_CHECKING:
    from kb.importing.papers import Papers, Pdf

TELLING_TITLE = 4  # words: enough to know a paper by when the first author is read otherwise
SAME_TEXT = 0.7  # the share of their words that two versions of one paper have in common


class PdfRules(DocumentRules):
    """What is read off a first page is a guess, so it fills gaps and corrects nothing."""

    def __init__(self, papers: "Papers", pdf: "Pdf", digest: str) -> None:
        self.papers, self.pdf, self.digest = papers, pdf, digest
        self.paper = papers.cache.paper(digest)
        self.here = papers.attachments.spelled(pdf.real)
        item, name = self.paper.item, pdf.path.stem
        arxiv = re.fullmatch(ARXIV_ID, name)
        theirs = item._replace(
            title=item.title or _title_from(name),
            arxiv=item.arxiv or (arxiv[1] if arxiv else ""),
            pdf=self.here,
            body=section(self.paper.highlights),
        )
        if papers.copy and not self.here.startswith("media/"):
            theirs = theirs._replace(pdf=f"media/{slug(name)}-{digest[:8]}.pdf")
        super().__init__(papers.run, pdf.path, theirs)
        self.before = ""  # the highlights that it had when last read
        self.is_new = False

    def expected(self) -> list[Base]:
        return []

    def match(self) -> dict[int, Base]:
        base = self._own_base() or self._moved_base()
        if not base and (ours := self._source()):
            left = (b for b in self._having("source", key(ours.id)) if self._is_gone(b))
            base = next(left, None) or self._joining(ours)
        if base:
            self.before = base.item.body
            self._follow_file(base)
        self.entries, self.is_new = [Entry(1, self.theirs)], not base
        return {0: base} if base else {}

    def find(self, at: int, base: Base | None) -> Item | None:
        return self.papers.holder(self.pdf.real) if base else None  # its id changed by hand

    def merge_body(self, ours: Item, base: str, theirs: str) -> Body:
        body = merge_highlights(ours.body, base, theirs)
        for path, png in self.papers.cache.pictures(self.digest).items() if body.parts else ():
            if path in body.text and not self.draft.library.resolve(path).exists():
                self.draft.change.write(path, png)
        return body

    def finish(self, at: int, base: Base) -> tuple[()]:
        if self.paper.is_scan and base.file != self.place:
            self._remark(
                "is a scan without text, so it cannot be searched. OCR would give it some."
            )
        self.run.records.set(base, file=self.place)
        make_cards(self.run, base.id, self.before, self.theirs.body)
        for other in self.pdf.sources:
            if key(other) != key(base.id) and not (sharer := self.draft.require(other)).pdf:
                self.draft.update(sharer._replace(pdf=self.theirs.pdf))
        if (copy := self.theirs.pdf) != self.here and self.papers.copy:
            wanted = self.draft.require(base.id).pdf == copy
            if wanted and not self.draft.library.resolve(copy).exists():
                self.draft.change.write(copy, self.pdf.real)
                if not self._having("place", copy):  # it is the copy that will now be marked
                    self.run.records.add(Base(self.record, base.id, self.theirs, file=copy))
        return ()

    def _own_base(self) -> Base | None:
        """That of this place, unless another paper has been saved under the same name."""
        for base in self._having("place", self.place):
            old, new = base.item, self.theirs
            unread = _title_from(self.pdf.path.stem) in (old.title, new.title)
            if unread or old.title == new.title or _is_one_work(old, new):
                return base
            if (ours := self.draft.get(base.id)) and ours.pdf == self.here:
                self.draft.update(ours._replace(pdf=""))
                self._remark(f"is another paper now, so {ours.id} no longer has a PDF.")
            self.run.records.drop([base])
        return None

    def _moved_base(self) -> Base | None:
        places = (self.run.place(path) for path in self.papers.cache.paths(self.digest))
        bases = [base for place in places for base in self._having("place", place)]
        bases += self._having("name", (self.pdf.real.name, self.theirs.title))
        return next(filter(self._is_gone, bases), None)

    def _is_gone(self, base: Base) -> bool:
        return not self.run.exists(base.file)

    def _source(self) -> Item | None:
        """The source that lists this file, or else the one that is the same work."""
        draft, theirs = self.draft, self.theirs
        if named := next(map(draft.get, self.pdf.sources), None) or self.papers.holder(
            self.pdf.real
        ):
            return named
        for path in self.papers.cache.paths(self.digest):  # a second copy
            for base in self._having("place", self.run.place(path)):
                if ours := draft.get(base.id):
                    return ours
        for described in self._descriptions():
            if (ours := draft.find(described)) and not ours.is_card and self._could_be(ours):
                return ours
            if ours and described.doi and identity(ours).doi == key(described.doi):
                self.theirs = theirs._replace(doi="")  # it is their book's
        return None

    def _descriptions(self) -> Iterator[Item]:
        yield (theirs := self.theirs)
        yield theirs._replace(year="")  # a preprint is older than its paper
        if len(plain_words(theirs.title)) >= TELLING_TITLE:
            yield theirs._replace(year="", authors=())

    def _could_be(self, ours: Item) -> bool:
        """A course's slides share a title, and a book's chapters a DOI."""
        if not (other := self.papers.digest_of(ours)) or other == self.digest:
            return True
        if _shares_identifier(ours, self.theirs) and likeness(ours.title, self.theirs.title):
            return True
        one, two = (set(" ".join(self.papers.cache.pages(d)).split()) for d in (other, self.digest))
        return len(one & two) > SAME_TEXT * max(len(one), len(two))

    def _joining(self, ours: Item) -> Base:
        """A base that already says whatever the source is not to take from the PDF."""
        gaps = [] if self.pdf.sources else [name for name in VALUES if not getattr(ours, name)]
        gaps = [name for name in gaps if name != "et_al" or not ours.authors]
        gaps += ["title"] * bool(is_untitled(ours) and self.paper.item.title)
        said = self.theirs._replace(**{name: getattr(ours, name) for name in gaps}, body="")
        if (
            ours.pdf
            and not self.papers.has_lost(ours)
            and self.papers.digest_of(ours) != self.digest
        ):
            self._remark(f"gives {ours.id} only its highlights, since that has `pdf: {ours.pdf}`.")
        return self.run.records.add(Base(self.record, ours.id, said))

    def _follow_file(self, base: Base) -> None:
        """The header takes the file's path if it names none that is here, or on `--copy`."""
        if not self.papers.copy and self.run.place(self.pdf.path) == base.file:
            self.theirs = self.theirs._replace(pdf=base.item.pdf)
        elif ours := self.draft.get(base.id):
            copied = self.papers.copy and self.papers.attachments.real(ours.pdf) == self.pdf.real
            follows = not ours.pdf or copied or self.papers.has_lost(ours)
            said = base.item._replace(pdf=ours.pdf if follows else self.theirs.pdf)
            self.run.records.set(base, item=said)

    def _having(self, *clue: object) -> list[Base]:
        return self.run.records.having(_clues, clue)

    def _remark(self, message: str) -> None:
        self.run.report.problems.append(Problem(str(self.path), 1, message, serious=False))


def _clues(base: Base) -> Sequence[tuple[str, object]]:
    if not (base.file and base.item.pdf):
        return ()
    name = base.file.rpartition("/")[2], base.item.title
    return ("place", base.file), ("source", key(base.id)), ("name", name)


def _title_from(name: str) -> str:
    return " ".join(name.replace("_", " ").split()) or "Untitled"


def _shares_identifier(one: Item, other: Item) -> bool:
    a, b = identity(one), identity(other)
    return bool((a.doi and a.doi == b.doi) or (a.arxiv and a.arxiv == b.arxiv))


def _is_one_work(old: Item, new: Item) -> bool:
    same_highlights = bool(old.body) and old.body in new.body
    retitled = "title" in disagreements(identity(old), identity(new))
    alike = not retitled or likeness(old.title, new.title, loosely=True)
    return bool(same_highlights or alike or _shares_identifier(old, new))
