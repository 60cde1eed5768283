"""The phrases that recur in a group of items: a topic's name, or a concept to propose."""

import math
from collections import Counter, defaultdict
from functools import cache, partial, reduce

from kb.index import Index
from kb.search.phrases import Stems, distinct, phrases, plainest
from kb.search.similarity import rarity, texts

SAMPLE = 100  # items of a group that are read
OPENING = 400  # characters of each, after its title
IN_TEXT = 0.5  # what a phrase counts for there, against 1 in a title


class Tally:
    """How often each phrase occurs in an even sample of these items."""

    def __init__(self, index: Index, keys: list[str], sample: int = SAMPLE) -> None:
        self.items: Counter[Stems] = Counter()
        self.weights: dict[Stems, float] = defaultdict(float)
        self._spellings: dict[Stems, list[str]] = defaultdict(list)
        keys = keys[:: 1 + len(keys) // (sample + 1)]
        self.size = len(keys)
        # A range of cards may share one title, which is then said once.
        for title, prose in dict.fromkeys(found[1:] for found in texts(index, keys, OPENING)):
            in_title = phrases(title)
            for stems, (text, _) in phrases(f"{title}\n{prose}").items():
                self.items[stems] += 1
                self.weights[stems] += 1 if stems in in_title else IN_TEXT
                self._spellings[stems].append(text)

    def written(self, stems: Stems) -> str:
        """The commonest form, with as few capitals as any item gives it."""
        spellings = self._spellings[stems]
        form = Counter(map(str.lower, spellings)).most_common(1)[0][0]
        return reduce(plainest, (text for text in spellings if text.lower() == form))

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
        for stems in tally.recurring(2):
            # The log of its share of the items here, over its share of the library.
            lift = math.log(tally.items[stems] / tally.size) + max(map(weight, stems))
            scores[stems] = tally.weights[stems] ** 1.3 * max(lift, 0.01) * len(stems) ** 0.6
        found.append(list(map(tally.written, distinct(scores, most))))
    return found
