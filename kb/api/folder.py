"""Making a library, trusting one, and getting a head start on its files."""

from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from kb.api.handle import Handle
from kb.errors import KbError

if TYPE_CHECKING:
    from kb.edit.create import Created


def init(folder: str | PathLike[str] = ".", *, starter: bool = False) -> "Created":
    """Make a folder a library, for `kb.open` to open. Nothing in it is overwritten."""
    from kb.edit.create import create_library
    from kb.library.folder import Library

    return create_library(Library(Path(folder).expanduser()), starter)


def allow_forks() -> None:
    """Let large scans and parses use every core, by forking while this process has one thread."""
    from kb.library import forks

    forks.allowed = True


def look_ahead(folder: str | None = None) -> None:
    """Begin the scan that the first call on this library needs, for a call that comes at once."""
    from kb.library.forks import cores
    from kb.library.locate import locate

    with suppress(KbError, OSError, RuntimeError):  # `kb.open` will say what is wrong
        library, missing = locate(folder)
        if not missing and cores() > 1:
            library.look_ahead()


class Folder(Handle):
    def init(self, *, starter: bool = False) -> "Created":
        """Add what the library lacks of its folders and, if asked, of the starter's items."""
        return init(self.library.root, starter=starter)

    def trust(self, *, revoke: bool = False) -> None:
        """Let the library's code run unasked, and follow the links that now lead out of it."""
        (self.library.distrust if revoke else self.library.trust)()
