"""A bibliography whose entries list their PDFs."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from kb.formats.bibliography.files import pdfs_in
from kb.importing.lists import ListRules
from kb.importing.merge import merge
from kb.importing.papers import Papers
from kb.library.records import Base
from kb.model import Entry, Item


class AttachingRules(ListRules):
    """A list's rules, in which an entry is also known by its PDF."""

    def __init__(
        self, papers: Papers, path: Path, entries: Sequence[Entry], files: Mapping[int, str]
    ) -> None:
        super().__init__(papers.run, path, entries)
        self.papers = papers
        # By line and key, which stay as they are when an entry that is listed twice is folded.
        self.listed = {_name(entries[at]): (entries[at].item, files[at]) for at in files}

    def find(self, at: int, base: Base | None) -> Item | None:
        _, field = self.listed.get(_name(self.entries[at]), (None, ""))
        made = map(self.papers.made_from, pdfs_in(field, self.path))
        return super().find(at, base) or (None if base else next(made, None))

    def finish(self, at: int, base: Base) -> Sequence[str]:
        self.attach(_name(self.entries[at]), base.id)
        return super().finish(at, base)

    def attach(self, name: tuple[int, str], source_id: str) -> None:
        _, field = self.listed.pop(name, (None, ""))
        self.run.file_fields += [(source_id, field, name[0])] if field else []


def merge_with_pdfs(
    papers: Papers, path: Path, entries: Sequence[Entry], files: Mapping[int, str]
) -> None:
    merge(rules := AttachingRules(papers, path, entries, files))
    for name, (item, _) in list(rules.listed.items()):  # those that were folded into another
        if source := papers.run.draft.find(item):
            rules.attach(name, source.id)
    attach_listed(papers, path, papers.run.file_fields)


def attach_listed(papers: Papers, path: Path, fields: Iterable[tuple[str, str, int]]) -> None:
    for source, field, line in fields:
        for places in pdfs_in(field, path):
            papers.attach(source, places, path, line)


def _name(entry: Entry) -> tuple[int, str]:
    return entry.line, entry.item.citekey
