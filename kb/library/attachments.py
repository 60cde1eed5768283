"""The PDF that a source's header names, and whether kb may open it."""

import os
import shlex
from functools import cached_property
from pathlib import Path

from kb.errors import KbError
from kb.library.folder import Library
from kb.library.named import Named
from kb.library.trust import is_inside


class Attachments:
    """Anyone may have written a header, so in an untrusted library it alone opens no outside file.

    Make one for each piece of work, since it looks at the trust only once.
    """

    def __init__(self, library: Library) -> None:
        self.library = library

    @cached_property
    def named(self) -> Named:
        return Named(self.library)

    @cached_property
    def _trusted(self) -> bool:
        return self.library.trusted

    @cached_property
    def _starts(self) -> dict[str, str]:
        return {"": f"{self.library.root}/", "~/": f"{os.path.realpath(Path.home())}/"}

    def spelled(self, real: Path) -> str:
        """A file's path for a header, in the form most likely to hold on another computer."""
        path = str(real)
        forms = (short + path[len(s) :] for short, s in self._starts.items() if path.startswith(s))
        return next(forms, path)

    def real(self, pdf: str) -> Path:
        """Where a header's path leads, allowed or not."""
        path = Path.home() / pdf[2:] if pdf.startswith("~/") else self.library.root / pdf
        return Path(os.path.realpath(str(path).replace("\0", "")))

    def allows(self, real: Path) -> bool:
        inside = is_inside(self.library.root, real)
        return inside or self._trusted or bool(self.named.covering(real))

    def locate(self, pdf: str) -> Path:
        """The real path of a file that is named like a PDF and may be read, or else a KbError."""
        real = self.real(pdf)
        if real.suffix.lower() != ".pdf":
            raise KbError(f"{pdf} is not a PDF, and is not opened.")
        if not self.allows(real):
            raise KbError(
                f"{pdf} is not opened, since it is outside a library that is not trusted. Run "
                f"`kb trust`, or import it once by name: kb import {shlex.quote(str(real))}"
            )
        if not os.path.isfile(real):
            raise KbError(f"{pdf} is not on this computer.")
        return real

    def open(self, pdf: str) -> Path:
        """The same for a file that goes to another program, so its content must agree."""
        real = self.locate(pdf)
        try:
            with real.open("rb") as file:
                if b"%PDF-" in file.read(1024):
                    return real
        except OSError as error:
            raise KbError(f"{pdf} cannot be read: {error.strerror}.") from None
        raise KbError(f"{pdf} is not a PDF, and is not opened.")
