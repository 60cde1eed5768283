"""The phrases that recur in a group of items: a topic's name, or a concept to propose."""

from collections import Counter, defaultdict
from functools import cache, partial

from kb.index import Index
from kb.search.phrases import Stems, distinct, plainest, spellings
from kb.search.similarity import rarity, texts

SAMPLE = 100  # items of a group that are read
OPENING = 400  # characters of each, after its title
IN_TEXT = 0.5  # what a phrase counts for there, against 1 in a title


class Tally:
    """How often each phrase occurs in an even sample of these items."""

    def __init__(self, index: Index, keys: list[str], sample: int = SAMPLE) -> None:
        self.items: Counter[Stems] = Counter()
        self.weights: dict[Stems, float] = defaultdict(float)
        self.written: dict[Stems, str] = {}
        for _, title, prose in texts(index, keys[:: 1 + len(keys) // (sample + 1)], OPENING):
            in_title = spellings(title)
            for stems, text in spellings(f"{title}\n{prose}").items():
                self.items[stems] += 1
                self.weights[stems] += 1 if stems in in_title else IN_TEXT
                if self.written.setdefault(stems, text) != text:
                    self.written[stems] = plainest(text, self.written[stems])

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
        scores = {
            stems: tally.weights[stems] * sum(map(weight, stems)) / len(stems) ** 0.3
            for stems in tally.recurring(2)
        }
        found.append([tally.written[stems] for stems in distinct(scores, most)])
    return found
