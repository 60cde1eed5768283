"""The PDFs in an entry's `file` field, which each reference manager writes in its own way.

paper.pdf;slides.pdf                               Better BibTeX
Full Text:files/12/paper.pdf:application/pdf       Zotero
:papers/paper.pdf:PDF                              JabRef
:home/me/my{\\_}paper.pdf:pdf                       Mendeley, without the first slash
file:///home/me/my%20paper.pdf                     RIS
internal-pdf://1234/paper.pdf                      EndNote
"""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from kb.formats.bibliography.latex import to_text


def pdfs_in(field: str, bibliography: Path) -> Iterator[list[Path]]:
    """For each PDF, the places where it may be."""
    folder = bibliography.parent
    for part in re.split(r"(?<!\\);|\n(?=\S)", field.replace("\0", "")):
        if part.strip().startswith("internal-pdf://"):
            name = part.strip().removeprefix("internal-pdf://")
            part = f"{bibliography.stem}.Data/PDF/{name}"
        if re.search(r"(?i)\b(?:https?|ftp)\\?://", part):
            continue
        described = re.fullmatch(r"(?s)(?:\\.|[^:\\])*:(.*):[\w/ .+-]*", part.strip())
        name = described[1] if described else part.strip()
        if name.startswith("file:"):
            name = unquote(re.sub(r"^file:(?://(?:localhost)?)?", "", name)).replace("\0", "")
        name = re.sub(r"\{\\(\W|_)\}|\\([:;_&%#$\\])", lambda mark: mark[1] or mark[2], name)
        if name.lower().endswith(".pdf"):
            names = dict.fromkeys((name, name.replace("\\", "/"), to_text(name)))
            home = [Path.home() / name[2:]] if name.startswith("~/") else []
            yield [*home, *(start / n for start in (folder, Path("/")) for n in names)]
