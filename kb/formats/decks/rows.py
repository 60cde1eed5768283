"""Delimited text as rows that know their lines."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from kb.errors import Problem
from kb.markup.cloze import DEEPEST, deletions
from kb.markup.maths import masked

DELIMITERS = "\t|;,"  # of two that fit alike, the first is less likely to be text
Row = tuple[int, list[str]]


def rows(
    text: str, delimiter: str, path: str, problems: list[Problem], first: int = 1
) -> Iterator[Row]:
    """The rows that hold something. A broken one costs its first line, and joins `problems`."""
    stream, line = io.StringIO(text, newline=None), first
    while True:
        place = stream.tell()
        reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells = next(reader, None)
        except csv.Error as error:
            message = f'not imported: {error}. Close each quote, and write "" for one inside.'
            problems.append(Problem(path, line, message))
            stream.seek(place)
            stream.readline()
            line += 1
            continue
        if cells is None:
            return
        if "".join(cells).strip():
            yield line, [cell.strip() for cell in cells]
        line += reader.line_num


def card_rows(
    text: str, delimiter: str, width: int, path: str = "", problems: list[Problem] | None = None
) -> Iterator[Row]:
    """Rows as people type them, who put no quotes around a deletion, code or a formula."""
    lines = re.split(r"\r\n?|\n", text)
    for number, cells in rows(text, delimiter, path, [] if problems is None else problems):
        line = lines[number - 1]
        if re.search(r"[{`$]|\\[(\[]", line) and not re.search(f'(^|[{delimiter}]) *"', line):
            choices = [_unparted(line, delimiter, code) for code in (False, True)]
            cells = choices[any(choices[0][width:]) and len(choices[1]) > 1]
        yield number, cells


def likely_delimiter(text: str) -> str:
    """The one that splits the opening rows most alike. A tab is seldom text, so it needs less."""
    widths = {
        delimiter: [len(cells) for _, cells in card_rows(text[:20_000], delimiter, 2) if cells[1:]]
        for delimiter in DELIMITERS
    }
    if len(widths["\t"]) >= 0.7 * max(map(len, widths.values())):
        return "\t"
    return max(
        DELIMITERS, key=lambda d: len(widths[d]) + max(Counter(widths[d]).values(), default=0)
    )


def _unparted(line: str, delimiter: str, code: bool) -> list[str]:
    """The cells of a row without quotes. Deletions stay whole, and with `code`, code and maths."""
    bare = list(masked(line) if code else line)
    for *_, start, end in deletions(line, DEEPEST - 1):  # the outermost
        bare[start:end] = "\0" * (end - start)
    cuts = [-1, *(at for at, letter in enumerate(bare) if letter == delimiter), len(line)]
    return [line[start + 1 : end].strip() for start, end in pairwise(cuts)]
