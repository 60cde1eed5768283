"""A spreadsheet of questions and answers, saved as CSV or TSV."""

import re
from itertools import islice
from pathlib import PurePath

from kb.errors import FileError, Problem
from kb.formats import review_csv
from kb.formats.contents import Contents, DeckCard
from kb.formats.decks import anki_text
from kb.formats.decks.rows import DELIMITERS, card_rows, likely_delimiter, rows
from kb.markup.cloze import numbers
from kb.model import Item

NAMES = {
    "question": "question questions front q prompt term word text",
    "answer": "answer answers back a response definition meaning translation extra",
    "tags": "tags tag",
    "deck": "deck topic category subject",
}
HEADERS = set("title author authors url doi year date id time question answer tags".split())


def recognises(text: str) -> bool:
    """Any table but one whose header is that of a review history."""
    top = "\n".join(text[:10_000].splitlines()[: review_csv.HEADER_WITHIN]).lower()
    cells = {cell.strip(' "').replace(" ", "_") for cell in re.split(r"[,;\t\n]", top)}
    named = cells & set(review_csv.COLUMNS)
    return not named or (len(named) == 1 and bool(_header(text)))


def is_pairs(text: str) -> bool:
    """Whether a text file is nothing but cards: words beside words with a tab, or questions."""
    top = text[:20_000].rpartition("\n")[0] if text[20_000:] else text
    if not re.match(r"\s*[^\t|;\n]+[\t|;]", top):
        return False
    delimiter = likely_delimiter(top)
    found = [cells for _, cells in card_rows(top, delimiter, 2)]

    def is_card(front: str, back: str = "", *more: str) -> bool:
        names_a_work = re.match(r"https?://|10\.\d+/|\d{4}$", back) or re.match(
            r"[-*#]|[\d.]+$", front
        )
        asks = front.endswith("?") or (delimiter == "\t" and not names_a_work)
        return bool(back and asks and not any(more))

    titled = found and HEADERS & {cell.lower() for cell in found[0]} and not _header(top)
    return len(found) > 1 and not titled and sum(is_card(*row) for row in found) >= 0.9 * len(found)


def read_table(text: str, path: str) -> Contents:
    if anki_text.recognises(text):
        return anki_text.read(text, path)
    problems: list[Problem] = []
    delimiter, header, width, places = _header(text) or _assumed(text, path, problems)
    cards = []
    for line, cells in card_rows(text, delimiter, width, path, problems):
        if line <= header or (not header and cells[0].startswith("# ")) or _is_layout(cells):
            continue
        said = {name: "".join(cells[at : at + 1]) for name, at in places.items()}
        if any(cells[width:]):
            message = f"not imported: over {width} cells. Quote a cell that holds {delimiter!r}."
            problems.append(Problem(path, line, message))
        elif not (said["question"] and (said["answer"] or numbers(said["question"]))):
            problems.append(Problem(path, line, "not imported: a question or answer is missing."))
        else:
            tags = said.get("tags", "")
            listed = re.split("[,;]" if re.search("[,;]", tags) else " ", tags)
            names = (said.get("deck") or PurePath(path).stem, *listed)
            item = Item(tags=anki_text.tag_names(names))
            cards.append(DeckCard(line, item, said["question"], said["answer"], lines=cells))
    below = [problem for problem in problems if problem.line > header]
    return Contents(cards=cards, problems=below, guessed=not header)


def _is_layout(cells: list[str]) -> bool:
    """The line that tells Excel the separator, or the rule below the header of a typed table."""
    return cells[0] == "sep=" or all(re.fullmatch(r"(:?---+:?)?", cell) for cell in cells)


def _header(text: str) -> tuple[str, int, int, dict[str, int]] | None:
    """The delimiter, the header's line and width, and the place of each column."""
    for delimiter in DELIMITERS:
        for line, cells in islice(rows(text[:20_000], delimiter, "", []), review_csv.HEADER_WITHIN):
            titles = [cell.lower().rstrip(":") for cell in cells]
            places = {
                column: titles.index(name)
                for column, names in NAMES.items()
                for name in reversed(names.split())
                if name in titles
            }
            if {"question", "answer"} <= set(places):
                return delimiter, line, len(cells), places
    return None


def _assumed(text: str, path: str, problems: list[Problem]) -> tuple[str, int, int, dict[str, int]]:
    """Without a header, only two columns are surely a deck; or three, if the first asks."""
    delimiter = likely_delimiter(text)
    opening = card_rows(text[:20_000], delimiter, 2)
    top = [cells for _, cells in opening if len(cells) > 1 and not _is_layout(cells)]
    pairs = sum(not any(cells[2:]) for cells in top)
    asking = sum(cells[0].endswith("?") and len(cells) == 3 for cells in top)
    if 2 * max(pairs, asking) <= len(top) or HEADERS & {cell.lower() for cell in top[0]}:
        raise FileError(
            path,
            1,
            "a deck starts with the header question,answer, and a review history with "
            f"{','.join(review_csv.COLUMNS)}.",
        )
    columns = ["question", "answer", "tags"][: 2 if pairs > asking else 3]
    remark = f"has no known header, so every row is taken as {', '.join(columns)}."
    problems.append(Problem(path, 1, remark, serious=False))
    return delimiter, 0, len(columns), {name: at for at, name in enumerate(columns)}
