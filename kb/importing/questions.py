"""Which card of an edited deck is which, and which deletion. In doubt it is a new one.

History goes by a card's identity and a deletion's number, so a wrong pair would send it astray.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from kb.markup.cloze import OPENING, blanked, deletions, numbers, opening
from kb.markup.embeds import picture_name, with_pictures
from kb.model.titles import best_pairs, is_slip

T = TypeVar("T", bound=Hashable)
FILLERS = frozenset(
    "the an of in on to for is are was were be do does did s what which how name define "
    "definition explain describe give meant by it its this that and".split()
)
NEGATIONS = frozenset("not no non never t except without".split())
TELLING = 4  # so many words in common are no accident


class Text:
    """A card's body, in the forms in which it compares."""

    def __init__(self, body: str) -> None:
        self.question, _, self.answer = body.removeprefix("## Question").partition("\n## Answer\n")
        self.whole = " ".join(re.sub(OPENING, "{{c::", body).split())
        self.hidden = [deletion.text for deletion in deletions(self.question)]
        named = with_pictures(self.question, picture_name)  # a picture may be moved or redrawn
        self.asked = " ".join(blanked(named).split()).rstrip("?.: ")
        self.answered = " ".join(self.answer.split())

    @cached_property
    def frame(self) -> str:
        return " ".join(blanked(self.question, *numbers(self.question)).split())

    @cached_property
    def words(self) -> set[str]:
        return words(self.asked)


def words(text: str) -> set[str]:
    """Signs count as words, since 2+2 is not 2*2."""
    found = re.findall(r"[^\W_]+|[^\w\s.,;:?'’\"`$(){}\\]", re.sub(r"\*\*", "", text.casefold()))
    return set(found) - FILLERS


def reworded(one: set[str], other: set[str]) -> bool:
    """Words were added, dropped or respelt, but none was put in another's place."""
    few, many = sorted((one, other), key=len)
    lost, gained = few - many, many - few
    if not few or len(many) > 2 * len(few) + 1 or len(lost) > 3:
        return False
    return all(any(is_slip(word, new) for new in gained) for word in lost)


def pair_rereadings(
    lines: Mapping[int, Sequence[str]], old: Mapping[T, Text], found: dict[int, T]
) -> None:
    """Add the cards whose lines in the file are those of an old card that was parted otherwise.

    The two cards of a reversed pair have the same lines, and the second has them turned round.
    """
    taken = set(found.values())
    olds: dict[tuple[str, bool], list[T]] = defaultdict(list)
    for was, text in old.items():
        for turned in (False, True) if was not in taken else ():
            sides = (text.answer, text.question) if turned else (text.question, text.answer)
            olds[_letters("\n".join(sides)), turned].append(was)
    for at in lines if olds else ():
        turned = lines.get(at - 1) == lines[at]
        whole = "\n".join(lines[at])
        # A heading, or the mark between the sides, may have ended the old card.
        for part in (whole, *re.split(r"(?m)^#+\s.*", whole), re.split(r"\n\s*\?+\n", whole)[0]):
            fitting = olds.get((_letters(part), turned), []) if _letters(part) else []
            if at not in found and len(fitting) == 1 and fitting[0] not in taken:
                found[at] = fitting[0]
                taken.add(fitting[0])


def _letters(text: str) -> str:
    """Without all that a reader may take for markup."""
    markup = rf"(?m){OPENING}|\]\(\.\./media/[^()]*\)|\[\^\w+\]|^[>\s]*(?:[-*+]|\d+[.)])\s"
    return re.sub(r"[^\w+/-]|_", "", re.sub(markup, "", text))


def pair(new: Mapping[int, Text], old: Mapping[T, Text], found: dict[int, T]) -> None:
    """Add edited cards to `found`, which holds the unchanged ones. Each is like no third."""
    counts = [
        Counter(part for text in side.values() for part in {text.asked, text.answered, text.frame})
        for side in (new, old)
    ]

    def lone(part: str) -> bool:
        return all(count[part] == 1 for count in counts)

    def same_question(a: Text, b: Text) -> bool:
        return a.asked == b.asked and lone(a.asked)

    def rewording(a: Text, b: Text) -> bool:
        if not reworded(a.words, b.words):
            return False
        turned = (not word.isalpha() or word in NEGATIONS for word in a.words ^ b.words)
        if not a.hidden and any(turned):  # a sign, a number or a "not" asks something else
            return False
        one, other = words(a.answered), words(b.answered)
        sure = len(a.words) == len(b.words) or len(one & other) >= TELLING
        return one == other or (sure and reworded(one, other))

    def same_answer(a: Text, b: Text) -> bool:
        telling = not a.hidden and len(words(a.answered)) >= TELLING
        return telling and a.answered == b.answered and lone(a.answered)

    def corrected_deletion(a: Text, b: Text) -> bool:
        if not (a.hidden and a.frame == b.frame and lone(a.frame)):
            return False
        changed = sum(x != y for x, y in zip(a.hidden, b.hidden, strict=False))
        return changed == 1 and (len(a.hidden) == 1 or len(a.words & b.words) >= TELLING)

    def pair_by(clues: Callable[[Text], list[str]], alike: Callable[[Text, Text], bool]) -> None:
        taken = set(found.values())
        olds = {was: clues(text) for was, text in old.items() if was not in taken}
        news = {at: clues(text) for at, text in new.items() if olds and at not in found}

        def score(at: int, was: T) -> bool:
            return bool(new[at].hidden) == bool(old[was].hidden) and alike(new[at], old[was])

        found.update(best_pairs(news, olds, score))

    pair_by(lambda text: [text.asked], same_question)
    pair_by(lambda text: [text.asked, text.answered, *sorted(text.words)], rewording)
    pair_by(lambda text: [text.answered], same_answer)
    pair_by(lambda text: [text.frame], corrected_deletion)


class Gap(NamedTuple):
    """All that one number hides, and the words around the first of it."""

    text: str
    first: set[str]  # the words of the first of it
    before: list[str]
    after: list[str]


RULES: tuple[Callable[[Gap, Gap], bool], ...] = (
    lambda a, b: a == b,
    lambda a, b: a.text == b.text and (a.before == b.before or a.after == b.after),
    lambda a, b: a.text == b.text,
    lambda a, b: (a.before, a.after) == (b.before, b.after),
    lambda a, b: reworded(words(a.text), words(b.text)),
    lambda a, b: bool(a.first) and a.first <= b.first and a.before[-1:] == b.before[-1:],
)


def renumbered(question: str, earlier: str, highest_reviewed: Callable[[], int]) -> str:
    """The question with the numbers of `earlier`. A new deletion's number has no history."""
    new, old = _gaps(question), _gaps(earlier)
    if not old:  # a card that gains its first deletion keeps its history
        return question
    if list(new.values()) == list(old.values()):
        found = dict(zip(new, old, strict=True))
    else:
        found = _paired(new, old)
    if fresh := [number for number in new if number not in found]:
        highest = max(highest_reviewed(), *old, 0)
        found |= {number: highest + n for n, number in enumerate(fresh, 1)}
    return re.sub(
        OPENING,
        lambda mark: opening(found.get(n, n) for n in map(int, mark[1].split(","))),
        question,
    )


def _paired(new: dict[int, Gap], old: dict[int, Gap]) -> dict[int, int]:
    found: dict[int, int] = {}
    for rule in RULES:
        free = old.keys() - found.values()
        pairs = [(n, o) for n in new.keys() - found.keys() for o in free if rule(new[n], old[o])]
        # Of several numbers on one deletion, such as c1,2, each takes an old one in turn.
        pairs = [(n, o) for n, o in pairs if _turn(new, n) == _turn(old, o)]
        news, olds = Counter(n for n, _ in pairs), Counter(o for _, o in pairs)
        found.update((n, o) for n, o in pairs if news[n] == olds[o] == 1)
    return found


def _turn(gaps: dict[int, Gap], number: int) -> int:
    return sum(other < number and gap == gaps[number] for other, gap in gaps.items())


def _gaps(question: str) -> dict[int, Gap]:
    gaps: dict[int, Gap] = {}
    each = ((number, deletion) for deletion in deletions(question) for number in deletion.numbers)
    for number, (_, text, _, start, end) in each:
        if number in gaps:
            gaps[number] = gaps[number]._replace(text=f"{gaps[number].text} {text}")
        else:
            before, after = question[max(0, start - 300) : start], question[end : end + 300]
            around = [re.findall(r"\w+", blanked(side)) for side in (before, after)]
            gaps[number] = Gap(text, words(text), around[0][-3:], around[1][:3])
    return gaps
