"""A table of works as bullets: the title's cell, with the row's other cells as lines below it."""

import re
from collections.abc import Iterator

from kb.formats import limits
from kb.formats.citation import YEAR
from kb.formats.log.inline import read_line
from kb.formats.log.outline import Node
from kb.markup.parser import parser

TITLES = (r"(?:\w+ )?title\b.*", r"(?:paper|book|article|reading)s?(?: name)?")
FIELDS = {
    "Authors": r"(?:first )?author.*|by",
    "Tags": r"tags?|keywords?|topics?|category",
    "Read on": r"date read|read on|read|finished",
    "DOI": r"doi\b.*",
    "arXiv": r"arxiv\b.*",
    "Link": r"(?:paper )?(?:links?|url|pdf)|paper",
}
OWN_DATE = re.compile(r"(?i)read|finish|start|add|updat|cit(?:ed|ations)")
TICKED = re.compile(r"\[x\]|x|yes|read|done|[✅✓✔☑]\ufe0f?|:\w*check\w*:", re.IGNORECASE)


def rows_as_bullets(node: Node) -> list[Node]:
    """The node's rows if it is a table of works, or else the node."""
    rows = list(_rows(node)) if node.kind == "paragraph" else []
    if len(rows) < 2:
        return [node]
    (start, head), *body = rows
    names = [read_line(cell[:200]).text.strip() for cell in head]
    column = _title_column(names, [cells for _, cells in body])
    if column is None:
        return [node]
    caption = "\n".join(node.text.split("\n")[: start - node.line])
    dated = _year_column(names, [cells for _, cells in body], column)
    bullets = [_bullet(line, names, cells, column, dated) for line, cells in body if any(cells)]
    return [Node("paragraph", node.line, caption)] * bool(caption) + bullets


def _rows(node: Node) -> Iterator[tuple[int, list[str]]]:
    line = 0
    cells: list[str] = []
    for token in parser("inline").parse(node.text):
        if token.type == "tr_open":
            line, cells = node.line + (token.map or [0])[0], []
        elif token.type == "inline":
            cells.append(token.content)
        elif token.type == "tr_close":
            yield line, cells.copy()


def _title_column(names: list[str], rows: list[list[str]]) -> int | None:
    """The column that is called Title or Paper, or else the first whose links name something."""
    for title in TITLES:
        for column, name in enumerate(names):
            if re.fullmatch(title, name.lower()) and not _only_labels(rows, column):
                return column
    for column in range(len(names)):
        cells = (read_line(row[column][: limits.ENTRY_LENGTH]) for row in rows)
        if 2 * sum(bool(cell.named_links()) for cell in cells) > len(rows):
            return column
    has_paper = {"paper", "author", "authors"} & set(map(str.lower, names))
    named = (at for at, name in enumerate(names) if name.lower() in ("name", "model", "method"))
    return next(named, None) if has_paper else None


def _year_column(names: list[str], rows: list[list[str]], title: int) -> int | None:
    """The first column of dates or of `Venue 2020`, in any language, that is not about reading."""
    for column in sorted(range(len(names)), key=lambda at: names[at].lower() != "year"):
        cells = [row[column] for row in rows if row[column].strip("-–— ")]
        dated = 2 * sum(bool(_year(cell)) for cell in cells) > len(cells)
        if dated and column != title and not OWN_DATE.search(names[column]):
            return column
    return None


def _year(cell: str) -> str:
    text = read_line(cell[:500]).text
    year = re.search(rf"(?<![\d/=]){YEAR}(?!\.?\d{{3}}|\d)|(?<=\d/){YEAR}$", text)
    return year[0] if year and len(text.split()) <= 4 and "://" not in text else ""


def _only_labels(rows: list[list[str]], column: int) -> bool:
    return all(
        re.fullmatch(r"(?i)\W*(?:(?:pdf|link|paper|arxiv)\W*\]\S+|http\S+)?", row[column])
        for row in rows
    )


def _bullet(line: int, names: list[str], cells: list[str], column: int, dated: int | None) -> Node:
    row = Node("bullet", line, cells[column], is_row=True)
    for at, (name, cell) in enumerate(zip(names, cells, strict=True)):
        if at == column or not cell.strip("-–— ") or (name in ("#", "No.", "") and cell.isdigit()):
            continue
        if name.lower() in ("read", "done", "status", "") and TICKED.fullmatch(cell):
            row.text = f"[x] {row.text}"
            continue
        known = (key for key, spelt in FIELDS.items() if re.fullmatch(spelt, name.lower()))
        key = next(known, name)
        year = _year(cell) if at == dated else ""
        lines = [f"Year: {year}"] * bool(year) + [f"{key}: {cell}" if key else cell] * (
            cell != year
        )
        row.children += [Node("bullet", line, text) for text in lines]
    return row
