"""History goes by a deletion's number, so each keeps its own wherever it moves in the text."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from kb.library.merge.likeness import reworded, words
from kb.markup.cloze import OPENING, blanked, deletions


class Gap(NamedTuple):
    """All that one number hides, and the words around the first of it."""

    text: str
    before: list[str]
    after: list[str]


RULES: tuple[Callable[[Gap, Gap], bool], ...] = (
    lambda a, b: a == b,
    lambda a, b: a.text == b.text and (a.before == b.before or a.after == b.after),
    lambda a, b: a.text == b.text,
    lambda a, b: (a.before, a.after) == (b.before, b.after),
    lambda a, b: reworded(words(a.text), words(b.text)),
)


def renumbered(question: str, earlier: str, highest_reviewed: Callable[[], int]) -> str:
    """The question with the numbers of `earlier`. A new deletion's number has no history."""
    new, old = _gaps(question), _gaps(earlier)
    if list(new.values()) == list(old.values()):
        found = dict(zip(new, old, strict=True))
    else:
        found = _paired(new, old)
    if fresh := [number for number in new if number not in found]:
        highest = max(highest_reviewed(), *old, 0)
        found |= {number: highest + n for n, number in enumerate(fresh, 1)}
    return re.sub(OPENING, lambda mark: f"{{{{c{found.get(int(mark[1]), mark[1])}::", question)


def _paired(new: dict[int, Gap], old: dict[int, Gap]) -> dict[int, int]:
    found: dict[int, int] = {}
    for rule in RULES:
        free = old.keys() - found.values()
        pairs = [(n, o) for n in new.keys() - found.keys() for o in free if rule(new[n], old[o])]
        news, olds = Counter(n for n, _ in pairs), Counter(o for _, o in pairs)
        found.update((n, o) for n, o in pairs if news[n] == olds[o] == 1)
    return found


def _gaps(question: str) -> dict[int, Gap]:
    gaps: dict[int, Gap] = {}
    for number, text, _, start, end in deletions(question):
        if number in gaps:
            gaps[number] = gaps[number]._replace(text=f"{gaps[number].text} {text}")
        else:
            before, after = question[max(0, start - 300) : start], question[end : end + 300]
            around = [re.findall(r"\w+", blanked(side)) for side in (before, after)]
            gaps[number] = Gap(text, around[0][-3:], around[1][:3])
    return gaps
