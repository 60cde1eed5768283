"""When two titles are one title, reworded. In doubt they are not: a wrong pair loses a title."""

import re

from kb.model import key, plain_words

SMALL_WORDS = frozenset({"a", "an", "the", "of", "on", "in", "to", "for", "and"})
# Words that make another work or another question of a title, however long it is.
DECISIVE = re.compile(r".*\d.*|[ivx]+|\w|no|not|non|without|part|one|two|three|revisited|reply")
SUBTITLE = re.compile(r":\s|\s[-–—]\s|\s\(")


def title_key(title: str) -> str:
    return " ".join(plain_words(title)) or key(title)


def stems(title: str) -> list[str]:
    """The words that carry a title, without a plural's `s`."""
    words = plain_words(title)
    kept = [word for word in words[:-1] if word not in SMALL_WORDS] + words[-1:]  # "Part A"
    return [word.removesuffix("s") if len(word) > 3 else word for word in kept]


def titles_agree(one: str, other: str, fewest: int = 4) -> bool:
    """Alike but for spelling, a subtitle, or words added to at least `fewest` others."""
    if title_key(one) == title_key(other):
        return True
    (short, _), (long, long_title) = sorted(
        [(stems(one), one), (stems(other), other)], key=lambda pair: len(pair[0])
    )
    if not short or numbering(one) != numbering(other):
        return False
    if "".join(short) == "".join(long):
        return True
    if len(short) == len(long):
        return all(map(spelled_alike, short, long))
    if len(short) > 1 and stems(SUBTITLE.split(long_title)[0]) == short:
        return True
    rest = iter(long)
    return len(short) >= max(fewest, len(long) / 2) and all(word in rest for word in short)


def in_series(one: str, other: str) -> bool:
    """Whether two titles are told apart by a number or a "not", rather than merely holding one."""
    ours, theirs = set(stems(one)), set(stems(other))
    marks = numbering(one), numbering(other)
    alike = ours - {*marks[0]} <= theirs or theirs - {*marks[1]} <= ours
    return marks[0] != marks[1] and (alike or (all(marks) and bool(ours & theirs)))


def numbering(title: str) -> list[str]:
    return [word for word in stems(title) if DECISIVE.fullmatch(word)]


def spelled_alike(one: str, other: str) -> bool:
    """Equal, or one slip of the finger apart. A slip near the start is `micro` for `macro`."""
    if one == other:
        return True
    shared = min(len(one), len(other))
    start = next((at for at in range(shared) if one[at] != other[at]), shared)
    if start < 2 or max(len(one), len(other)) < 6:
        return False
    a, b = one[start:], other[start:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
