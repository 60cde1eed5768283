"""The dates on which a log says that its entries were read."""

import re
from contextlib import suppress
from datetime import datetime

from kb.formats.citation import YEAR
from kb.model import plain_words

FIGURES = r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}"
DATE = re.compile(rf"(?:{FIGURES})\b[\s:,–—-]*")
YEAR_LAST = re.compile(rf"(?<![\w/.-])(\d\d?)[-/.](\d\d?)[-/.]({YEAR})\b")
MONTH = (
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
DATE_WORD = re.compile(
    rf"\d+(?:st|nd|rd|th)?|[qw]\d+|day|week|of|to|today|spring|summer|autumn|fall|winter|{MONTH}"
    r"|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"
)
DAY = r"\d\d?(?:st|nd|rd|th)?\b"
WRITTEN = re.compile(
    rf"(?i)\b(?:{FIGURES}|\d{{4}}[-/.]\d\d?"
    rf"|(?:{DAY} (?:of )?)?(?:{MONTH})\b\.?(?: {DAY})?(?:,? {YEAR})?)(?!\d)"
)


def is_date(text: str) -> bool:
    words = plain_words(text)
    return bool(words) and all(DATE_WORD.fullmatch(word) for word in words)


def read_date(text: str, above: str = "") -> str:
    """`2021-03-04`, `2021-03` or `2021`. `above` is an outer heading's date, for the year.

    `04/03/2021` gives `2021-04?03`, for `in_order` to settle.
    """
    if figures := YEAR_LAST.search(text):
        return f"{figures[3]}-{figures[1]}?{figures[2]}"
    year = re.search(rf"\b{YEAR}\b", f"{text} {above}")
    written = WRITTEN.search(text)
    if not (year and written):
        return year[0] if year and year[0] in text else ""
    from dateutil.parser import parse

    try:  # the day is the text's own if two defaults agree on it
        one, other = (parse(written[0], default=datetime(int(year[0]), 1, day)) for day in (1, 2))
    except ValueError:
        return ""
    return one.date().isoformat()[: 10 if one == other else 7]


def month_places(text: str) -> set[int]:
    """Where the month can stand, 0 or 1, in all of a file's dates that end in their year."""
    dates = [(int(one), int(other)) for one, other, _ in YEAR_LAST.findall(text)]
    return {at for at in (0, 1) if all(date[at] <= 12 or min(date) > 12 for date in dates)}


def in_order(read: str, places: set[int]) -> str:
    """The date, if it is a real one and the file leaves one way to read it."""
    if not (found := re.fullmatch(r"(\d{4})-(\d\d?)\?(\d\d?)", read)):
        return read
    year, *parts = map(int, found.groups())
    days = set()
    for at in places:
        with suppress(ValueError):
            days.add(datetime(year, parts[at], parts[1 - at]).date().isoformat())
    return days.pop() if len(days) == 1 else ""
