"""What each method is called and where it is described, readable without importing NumPy.

Each family of methods is a package here with a `methods.toml`, one table per method.
"""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Citation(NamedTuple):
    """A work that describes a method. A source matches it by DOI, arXiv id or title."""

    title: str
    doi: str = ""
    arxiv: str = ""


class Method(NamedTuple):
    """One reference implementation."""

    id: str
    title: str
    summary: str
    names: tuple[str, ...]  # what prose calls it; never a bare surname; acronyms match by case
    tags: tuple[str, ...]
    package: str
    exports: tuple[str, ...]  # a snippet that imports one of these runs the method
    path: Path  # the module, whose docstring holds the worked example as a Python fence
    described_in: tuple[Citation, ...]
    drills: tuple[str, ...]  # functions in the family's drills.py; no two families share a name
    extra: str  # the optional extra that it needs, if any
    checked_against: str
    ambiguous: tuple[str, ...] = ()  # those of the `names` that other fields use for other things
    context: tuple[str, ...] = ()  # words that show such a name to mean this method


@cache
def methods() -> dict[str, Method]:
    """Every method, by id."""
    return {
        name: Method(
            id=name,
            title=table["title"],
            summary=" ".join(table["summary"].split()),
            names=tuple(table["names"]),
            tags=tuple(table["tags"]),
            package=f"kb.methods.{listing.parent.name}",
            exports=tuple(table["exports"]),
            path=listing.with_name(f"{table['module']}.py"),
            described_in=tuple(Citation(**work) for work in table.get("described_in", ())),
            drills=tuple(table.get("drills", ())),
            extra=table.get("extra", ""),
            checked_against=table.get("checked_against", ""),
            ambiguous=tuple(table.get("ambiguous", ())),
            context=tuple(table.get("context", ())),
        )
        for listing in sorted(Path(__file__).parent.glob("*/methods.toml"))
        for name, table in tomllib.loads(listing.read_text(encoding="utf-8")).items()
    }


def drills() -> dict[str, Method]:
    """The name of every drill, and the method that ships it."""
    return {name: method for method in methods().values() for name in method.drills}
