"""A paper's title, identifiers and year, from its first page. What is unsure stays empty."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from statistics import median_high

from kb.formats.pdf.bylines import Line, authors_of, is_raised
from kb.formats.pdf.characters import Characters, whole_characters
from kb.formats.pdf.text import HYPHEN, cleaned, mended
from kb.model import Item, letters
from kb.model.identifiers import find_arxiv, find_doi

LONGEST_TITLE = 300
# What a publisher prints large above a title.
BANNER = re.compile(
    r"(?i)(the )?(\w+ )?(journal|proceedings|transactions|annals) o[fn]\b|arxiv:|https?:|www\."
    r"|((original|research|review|regular|short|full|open|technical|working) ?)*"
    r"(article|paper|research|access|report|letter|review|communication|preprint|abstract|draft)s?$"
    r"|\S*\d{4}\S*$|(accepted|author) manuscript$|(\d\.? )?introduction$|contents$"
)
YEAR = r"\b((?:19|20)\d\d)\b(?![-–/.]\d)"
DATED = (
    rf"\b(?:Published|PUBLISHED|[;,/] published)\b[^\n;]{{0,40}}?{YEAR}",
    rf"(?:©|\bCopyright\b|c ?[⃝○])[^\n\d]{{0,40}}{YEAR}",
    r"\barXiv:\S+ +\[[^\]\n]+\] +\d+ \w{3} (\d{4})",
    # A journal's line, at the top or at the foot of the page.
    rf"(?i)\A(?=.*(?:\bvol|\d[-–:]\d|\d ?\(\d|proceedings|conference)).*?{YEAR}",
)
ARXIV_STAMP = re.compile(r"(?m)arXiv:\S+ +(?:\[[^\]\n]+\] +)?\d+ \w{3} \d{4}")


def described(characters: Characters, text: str, fields: Mapping[str, str]) -> Item:
    """`text` is the page's without its references, and `fields` are the file's own."""
    lines = list(_lines(characters))
    title, below = _title(characters, lines, " ".join(cleaned(fields.get("Title", "")).split()))
    authors, et_al = authors_of(characters, lines[below:], cleaned(fields.get("Author", "")), text)
    stamp = ARXIV_STAMP.search(text)  # any other arXiv id may be that of a cited paper
    return Item(
        type="paper",
        title=mended(title, text.lower().split()),
        authors=authors if title else (),
        et_al=et_al and bool(title),
        year=next((found[1] for pattern in DATED if (found := re.search(pattern, text))), ""),
        doi=_doi(fields.get("Subject", "")) or _doi(text),
        arxiv=find_arxiv(stamp[0]) if stamp else "",
    )


def _doi(text: str) -> str:
    text = re.sub(r"(\b10\.(?:\d{4,9}/(?:\S*[-/_(])?)?)\n", r"\1", text.replace(HYPHEN, "-"))
    text = re.sub(r"(\b10\.\d{4,9}/\S*\.)\n(?=\d{3}|[a-z]+[.\d]\d)", r"\1", text)
    for found in re.finditer(r"(?<![\d.])10\.\d{4,9}/\S+", text):
        # Not a template's blank, nor the address of the paper's data.
        if not re.search(r"(?i)nnnn|xxxx|1122445\.1122456|zenodo|figshare|dryad|osf\.io", found[0]):
            return find_doi(found[0].partition("/-/")[0])
    return ""


def _lines(characters: Characters) -> Iterator[Line]:
    for line in re.finditer(rf"[^\r\n{HYPHEN}]+{HYPHEN}?", characters.text):
        starts = [line.start() + word.start() for word in re.finditer(r"\w\w+", line[0][:40])]
        if starts:  # a line of marks alone is none
            sizes = {at: characters.size(at) for at in starts[:3]}
            size = median_high(sizes.values())
            first = next(at for at in sizes if sizes[at] == size)
            yield Line(cleaned(whole_characters(line[0])).strip(), *line.span(), first, size)


def _title(characters: Characters, lines: list[Line], stated: str) -> tuple[str, int]:
    """The stated title if the page has it, or else the largest text; and the next line's index."""
    blocks = list(_blocks(characters, lines))
    if not blocks:
        return "", 0
    _, start, stop = max(blocks, key=lambda block: (block[0], -block[1]))
    parts = [
        *(line.text for line in lines[start : stop - 1]),
        _unmarked(characters, lines[stop - 1]),
    ]
    largest = " ".join(" ".join(parts).replace(f"{HYPHEN} ", HYPHEN).split()).strip("*∗†‡⋆ ")
    wanted, seen = letters(stated), ""
    # A short title for the running head, or a journal's name, is on the page as well.
    is_part = wanted != letters(largest) and wanted in letters(largest)
    if len(wanted) > 10 and not (is_part or BANNER.match(stated) or find_doi(stated)):
        for at, line in enumerate(lines):
            if wanted in (seen := seen + letters(line.text)):
                return stated, stop if wanted == letters(largest) else at + 1
    body = median_high(line.size for line in lines for _ in range(len(line.text) // 10 + 1))
    stands_out = lines[start].size > body or stop - start < 3
    return largest if stands_out and len(largest) <= LONGEST_TITLE else "", stop


def _unmarked(characters: Characters, line: Line) -> str:
    """A title's last line, without the mark of a footnote."""
    end = line.end
    while end > line.first and (
        characters.text[end - 1] == " " or is_raised(characters, line, end - 1)
    ):
        end -= 1
    return cleaned(whole_characters(characters.text[line.start : end])).strip()


def _blocks(characters: Characters, lines: list[Line]) -> Iterator[tuple[float, int, int]]:
    """Each run of close lines of one size that could be a title: its size, start and stop."""
    start = 0
    for size, group in groupby(lines, key=lambda line: round(line.size)):
        run = list(group)
        heights = [characters.baseline(line.first) for line in run]
        breaks = [
            n for n in range(1, len(run)) if not -1 < heights[n - 1] - heights[n] < 2.1 * size
        ]
        for first, last in zip([0, *breaks], [*breaks, len(run)], strict=True):
            text = " ".join(line.text for line in run[first:last])
            if (
                size
                and sum(map(str.isalpha, text)) > max(3, len(text) / 2)
                and not BANNER.match(text)
            ):
                yield size, start + first, start + last
        start += len(run)
