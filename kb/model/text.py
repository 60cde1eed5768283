"""Users' text in forms that stay text in a terminal or a spreadsheet."""

import io
import re
from collections.abc import Iterable

# C0 and C1 controls but tab and newline, and the overrides that reorder what follows them.
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text with nothing in it that a terminal would obey."""
    return CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def escaped(text: str, pattern: str = "\\u{:04x}") -> str:
    """What a terminal would obey, written as an escape that a data format reads back unchanged."""
    return CONTROLS.sub(lambda control: pattern.format(ord(control[0])), text)


def to_csv(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    import csv

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in (header, *rows))
    return text.getvalue()


def _cell(value: object) -> object:
    """A spreadsheet reads text that starts with = + - or @ as a formula; a quote stops it."""
    if isinstance(value, list | tuple):
        value = "; ".join(map(str, value))
    if isinstance(value, str):
        return printable(f"'{value}" if re.match(r"\s*[=+@-]", value) else value)
    return str(value).lower() if isinstance(value, bool) else value
