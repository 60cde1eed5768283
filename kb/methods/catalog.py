"""What each method is called and where it is described, readable without importing NumPy.

Each family of methods is a package here with a `methods.toml`, one table per method.
"""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple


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
    exports: tuple[str, ...]  # a snippet that imports one of these runs it; if none, any name
    path: Path  # the module, whose docstring holds the worked example as a Python fence
    described_in: tuple[Citation, ...]
    drills: tuple[str, ...]  # functions in the family's drills.py; no two families share a name
    extra: str  # the optional extra that it needs, if any
    checked_against: str
    ambiguous: tuple[str, ...] = ()  # those of the `names` that other fields use for other things
    context: tuple[str, ...] = ()  # words that show such a name to mean this method
    line: int = 0  # of its table in the user's methods.toml

    @property
    def is_own(self) -> bool:
        """Whether it is the user's. Its `package` is then its module, and `path` is relative."""
        return self.line > 0


@cache
def methods() -> dict[str, Method]:
    """Every method of kb's, by id."""
    return {
        name: _method(name, table, f"kb.methods.{listing.parent.name}", listing.parent)
        for listing in sorted(Path(__file__).parent.glob("*/methods.toml"))
        for name, table in tomllib.loads(listing.read_text(encoding="utf-8")).items()
    }


def own_method(name: str, table: dict[str, Any]) -> Method:
    """A method from a library's `code/methods.toml`, once its table has been checked."""
    return _method(name, table, table["module"], Path("code"))


def _method(name: str, table: dict[str, Any], package: str, folder: Path) -> Method:
    return Method(
        id=name,
        title=table["title"],
        summary=" ".join(table.get("summary", "").split()),
        names=tuple(table.get("names", [table["title"]])),
        tags=tuple(table.get("tags", ())),
        package=package,
        exports=tuple(table.get("exports", ())),
        path=folder / f"{table['module'].replace('.', '/')}.py",
        described_in=tuple(Citation(**work) for work in table.get("described_in", ())),
        drills=tuple(table.get("drills", ())),
        extra=table.get("extra", ""),
        checked_against=table.get("checked_against", ""),
        ambiguous=tuple(table.get("ambiguous", ())),
        context=tuple(table.get("context", ())),
        line=table.get("line", 0),
    )


def drills() -> dict[str, Method]:
    """The name of every drill of kb's, and the method that ships it."""
    return {name: method for method in methods().values() for name in method.drills}
