"""A bibliography whose entries list their PDFs."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from kb.formats.bibliography.files import pdfs_in
from kb.importing.lists import ListRules
from kb.importing.merge import merge
from kb.importing.papers import Papers
from kb.library.records import Base
from kb.model import Entry


class AttachingRules(ListRules):
    """A list's rules, noting the source that each entry became."""

    def __init__(self, papers: Papers, path: Path, entries: Sequence[Entry]) -> None:
        super().__init__(papers.run, path, entries)
        self.sources: dict[tuple[int, str], str] = {}

    def finish(self, at: int, base: Base) -> Sequence[str]:
        self.sources[self.entries[at].line, self.entries[at].item.citekey] = base.id
        return super().finish(at, base)


def merge_with_pdfs(
    papers: Papers, path: Path, entries: Sequence[Entry], files: Mapping[int, str]
) -> None:
    merge(rules := AttachingRules(papers, path, entries))
    for at, field in files.items():
        line, item = entries[at]
        source = rules.sources.get((line, item.citekey))
        if not source and (twin := papers.run.draft.find(item)):  # it was listed twice
            source = twin.id
        papers.run.file_fields += [(source, field, line)] if source else []
    attach_listed(papers, path, papers.run.file_fields)


def attach_listed(papers: Papers, path: Path, fields: Iterable[tuple[str, str, int]]) -> None:
    for source, field, line in fields:
        for places in pdfs_in(field, path):
            papers.attach(source, places, path, line)
