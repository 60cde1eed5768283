"""A reference as people print or type it, read by its shape. It knows no journal and no site.

    authors first    Roe, J. (1999). Title. Venue.        J. Roe, “Title,” Venue, 1999.
                     Roe J. Title. Venue 1999;3:1-9.      J. Roe, Title, Venue 3, 1 (1999).
    title first      Title by Jo Roe, Venue 1999          Topic: TITLE (1999), J. Roe et al.

In the text, a NUL stands for each letter of what no title or name holds, such as an address.
"""

import re
from collections.abc import Sequence

from kb.formats.citation.authors_first import authors_first
from kb.formats.citation.names import read_names
from kb.formats.citation.parts import YEAR, Citation, Mark, after_labels, find_year
from kb.formats.citation.title_first import title_first

__all__ = ["YEAR", "Citation", "Mark", "read_citation"]

NUMBER = re.compile(r"\d{1,3} |[⁰¹²³⁴-⁹]+ ?")  # bare, so `12 Angry Men` has the same shape
QUOTED = re.compile(r"""“(?:[^“”]|“[^“”]*”)+”|"[^"]+"|(?<!\S)[‘'].{4,300}?[’'](?=[.,])""")
RUNS_ON = re.compile(r":| +(?!by |in [A-Z\d])[a-z]")


def read_citation(text: str, marks: Sequence[Mark] = (), is_book: bool = False) -> Citation:
    text = text.replace("\xa0", " ")
    start = after_labels(text, 0, len(text))
    marks = [*marks, *(Mark(*quoted.span()) for quoted in QUOTED.finditer(text))]
    marks = [mark for mark in marks if mark.is_link or _stands_alone(text, mark)]
    marks.sort(key=lambda mark: (not mark.is_link, mark.start))
    lists = read_names(text, start) + (read_names(text[: marks[0].start], start) if marks else [])
    if number := NUMBER.match(text, start):
        lists = [names for names in read_names(text, number.end()) if names.sure]
    readings = filter(None, (authors_first(text, names, marks) for names in lists))
    found = next(readings, None) or title_first(text, start, marks, is_book)
    return found._replace(year=find_year(text[: found.start]) or find_year(text[found.end :]))


def _stands_alone(text: str, mark: Mark) -> bool:
    """Unlike the first words of `**DeepHit**: a deep…` or `*Drosophila* Wing Growth`."""
    words = text[mark.start : mark.end]
    short = len(words.split()) < 3 and re.match(r" +[A-Z][a-z]", text[mark.end :])
    return bool(re.search(r"[.,]\W?$", words)) or not (short or RUNS_ON.match(text, mark.end))
