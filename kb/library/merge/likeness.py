"""Which card of an edited deck is which. In doubt a card is new, so no history goes astray."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property

from kb.markup.cloze import OPENING, blanked, deletions, numbers

FILLERS = frozenset(
    "the an of in on to for is are was were be do does did s what which how name define "
    "definition explain describe give meant by it its this that and".split()
)
NEGATIONS = frozenset("not no non never t except without".split())
CROWD = 20  # a word that more cards share suggests no pair
TELLING = 4  # so many words in common are no accident


class Text:
    """A card's body, in the forms in which it compares."""

    def __init__(self, body: str) -> None:
        self.question, _, self.answer = body.removeprefix("## Question").partition("\n## Answer\n")
        self.whole = " ".join(re.sub(OPENING, "{{c::", body).split())
        self.hidden = [deletion.text for deletion in deletions(self.question)]
        self.asked = " ".join(blanked(self.question).split()).rstrip("?.: ")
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
    return all(any(_slip(word, new) for new in gained) for word in lost)


def _slip(one: str, other: str) -> bool:
    """One letter is missing or out of place. Iceland is no slip for Ireland."""
    short, long = sorted((one, other), key=len)
    if not (5 <= len(long) <= 40 and (one + other).isalpha()):
        return False
    dropped = (long[:n] + long[n + 1 :] for n in range(len(long)))
    swapped = (long[:n] + long[n + 1] + long[n] + long[n + 2 :] for n in range(len(long) - 1))
    return short in (*dropped, *swapped)


def pair(new: Mapping[int, Text], old: Mapping[int, Text], found: dict[int, int]) -> None:
    """Add edited cards to `found`, which holds the unchanged ones: by new place, the old."""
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

    _pair_by(new, old, found, lambda text: [text.asked], same_question)
    _pair_by(new, old, found, lambda text: [text.asked, text.answered, *text.words], rewording)
    _pair_by(new, old, found, lambda text: [text.answered], same_answer)
    _pair_by(new, old, found, lambda text: [text.frame], corrected_deletion)


def _pair_by(
    new: Mapping[int, Text],
    old: Mapping[int, Text],
    found: dict[int, int],
    keys: Callable[[Text], Iterable[Hashable]],
    alike: Callable[[Text, Text], bool],
) -> None:
    """Pair the cards that are like each other and like no third."""
    under = defaultdict(list)
    for at in old.keys() - found.values():
        for name in keys(old[at]):
            under[name].append(at)
    pairs = [
        (at, was)
        for at in (new.keys() - found.keys() if under else ())
        for was in {n for name in keys(new[at]) if len(under[name]) <= CROWD for n in under[name]}
        if bool(new[at].hidden) == bool(old[was].hidden) and alike(new[at], old[was])
    ]
    news, olds = Counter(at for at, _ in pairs), Counter(was for _, was in pairs)
    found.update((at, was) for at, was in pairs if news[at] == olds[was] == 1)
