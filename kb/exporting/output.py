"""Writing where the user asks, unless that would destroy something of theirs."""

import os
import re
from pathlib import Path

from kb.errors import UsageError
from kb.library.files import write_atomic
from kb.library.folder import STORES, Library
from kb.library.records import imported_files


def write_output(
    library: Library, path: Path, content: bytes, suffixes: str, opening: bytes = b""
) -> None:
    """Replace `path` whole or not at all."""
    with library.lock():
        write_atomic(check_output(library, path, suffixes, opening), content)


def check_output(library: Library, path: Path, suffixes: str, opening: bytes = b"") -> Path:
    """The real path, if an output may go there. Its kind is known by a suffix or its `opening`."""
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise UsageError(f"{path} is a folder or a device. Give the name of a file.")
    if _belongs_to_a_library(library, target):
        raise UsageError(f"{path} is among a library's own files. Choose another place.")
    for step in (path.absolute(), *path.absolute().parents):
        link = Path(os.path.realpath(step.parent), step.name)
        if link.is_symlink() and link.is_relative_to(library.root):
            library.resolve(link.relative_to(library.root))  # refuses one that is not trusted
    if not target.exists():
        return target
    # By the file and not its name, since a disk may ignore letter case.
    if any(os.path.exists(file) and target.samefile(file) for file in imported_files(library)):
        raise UsageError(f"{path} is a file that you import from. Choose another name.")
    with target.open("rb") as file:
        start = file.read(200)
    same_kind = target.suffix.lower() in suffixes.split() or (opening and re.match(opening, start))
    if start and not same_kind:
        advice = "Choose another name, or delete the file first."
        raise UsageError(f"{path} exists, and is no {suffixes.split()[0]} file. {advice}")
    return target


def _belongs_to_a_library(library: Library, target: Path) -> bool:
    for place in (target, *target.parents):
        if place.name.casefold() in STORES and place.with_name("kb.yaml").is_file():
            return True
    # This library may also reach a folder or a file through a link.
    own = [library.root / name for name in STORES]
    if target.exists():
        own += [file for folder in own for file in folder.rglob("*") if file.is_symlink()]
    return any(target.is_relative_to(os.path.realpath(place)) for place in own)
