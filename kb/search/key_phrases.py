"""The phrases that recur in a group of items: a topic's name, or a concept to propose."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache, partial, reduce

from kb.index import Index
from kb.search.phrases import Stems, distinct, phrases, plainest
from kb.search.similarity import rarity, texts

SAMPLE = 150  # items of a group that are read
OPENING = 300  # characters of each, after its title
IN_TEXT = 0.4  # what a phrase counts for there, against 1 in a title


class Tally:
    """How often each phrase occurs in an even sample of these items."""

    def __init__(self, index: Index, keys: list[str], sample: int = SAMPLE) -> None:
        self.items: Counter[Stems] = Counter()
        self.titles: Counter[Stems] = Counter()
        self._spellings: dict[Stems, list[str]] = defaultdict(list)
        keys = keys[:: 1 + len(keys) // (sample + 1)]
        self.size = len(keys)
        # A range of cards may share one title, which is then said once.
        for title, prose in dict.fromkeys(found[1:] for found in texts(index, keys, OPENING)):
            self.titles.update(phrases(title).keys())
            for stems, (text, _) in phrases(f"{title}\n{prose}").items():
                self.items[stems] += 1
                self._spellings[stems].append(text)

    def weight(self, stems: Stems) -> float:
        return self.titles[stems] + IN_TEXT * (self.items[stems] - self.titles[stems])

    def written(self, stems: Stems) -> str:
        """The commonest form, with the fewest capitals that it has unless it is an acronym."""
        spellings = self._spellings[stems]
        usual = Counter(spellings).most_common(1)[0][0]
        alike = (text for text in spellings if text.lower() == usual.lower())
        return usual if usual.isupper() else reduce(plainest, alike)

    def recurring(self, least: int) -> list[Stems]:
        """Without those that are nearly always part of a longer one: Meier, in Kaplan-Meier."""
        found = [stems for stems, count in self.items.items() if count >= least]
        parts = {
            part
            for stems in found
            for part in (stems[1:], stems[:-1])
            if self.items[stems] >= 0.7 * self.items[part]
        }
        return [stems for stems in found if stems not in parts]


def key_phrases(index: Index, groups: list[list[str]], most: int) -> list[list[str]]:
    """For each group of keys, the phrases that are common in it and rare in the library."""
    weight = cache(partial(rarity, index))
    found = []
    for keys in groups:
        tally = Tally(index, keys)
        scores = {}
        for stems in tally.recurring(max(2, tally.size // 30)):
            # The log of its share of the items here, over its share of the library.
            lift = math.log(tally.items[stems] / tally.size) + max(map(weight, stems))
            scores[stems] = tally.weight(stems) * max(lift, 0.01) * len(stems) ** 0.6
        found.append(list(map(tally.written, distinct(scores, most, 0.35))))
    return found


def recurring_phrases(
    index: Index, keys: list[str], most: int, is_wanted: Callable[[str], bool]
) -> list[tuple[str, int]]:
    """The likeliest subjects of these items, each with the number in which it was seen.

    A lone word is often an ordinary one, so it must recur in titles or be an acronym.
    """
    tally, weight = Tally(index, keys, 10 * SAMPLE), cache(partial(rarity, index))
    scores = {}
    for stems in tally.recurring(3):
        written = tally.written(stems)
        if len(stems) > 1 or written.isupper() or tally.titles[stems] >= 3:
            lone = 0.2 if len(stems) == 1 else 1
            if is_wanted(written):
                scores[stems] = tally.weight(stems) * sum(map(weight, stems)) / len(stems) * lone
    return [(tally.written(stems), tally.items[stems]) for stems in distinct(scores, most, 0)]
