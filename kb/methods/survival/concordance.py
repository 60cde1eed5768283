"""Harrell's concordance index: how often the subject with the higher risk has the event first.

A pair is comparable when one of the two has the event while the other is known to go on:
the other's time is later, or is the same and censored. Two events at one time are not.

    C = (concordant pairs + pairs with tied risks / 2) / comparable pairs

A perfect ranking scores 1 and a constant one 0.5. C sees only the order of the risks, and its
value depends on how the data is censored. It takes O(n log n) time and O(n) memory.

Harrell, Califf, Pryor, Lee and Rosati (1982), Evaluating the Yield of Medical Tests,
JAMA 247, 2543-2546. doi:10.1001/jama.1982.03320430047030

```python
from itertools import combinations

from kb.methods.survival import concordance

time = [2, 4, 5, 7]  # made up
event = [1, 0, 1, 1]
risk = [0.8, 0.3, 0.8, 0.9]

credits = []
for i, j in combinations(range(4), 2):
    print(f"times {time[i], time[j]}, risks {risk[i], risk[j]}:", end=" ")
    if event[i]:
        credits.append((risk[i] > risk[j]) + (risk[i] == risk[j]) / 2)
        print(f"counts {credits[-1]:g}")
    else:
        print("not comparable, the earlier is censored")

c = concordance(time, event, risk)
print(f"C = {sum(credits)} / {len(credits)} = {c:.3f}")
assert c == sum(credits) / len(credits) == 0.375
```
"""

import numpy as np
from numpy.typing import ArrayLike

from kb.methods.survival.errors import NoComparablePairsError
from kb.methods.survival.inputs import Bools, Floats, Ints, outcome, per_subject
from kb.methods.survival.risk_sets import risk_sets


def concordance(time: ArrayLike, event: ArrayLike, risk: ArrayLike) -> float:
    """Harrell's C, where a higher risk predicts an earlier event."""
    time, event = outcome(time, event, risk=risk)
    return weighted_concordance(time, event, risk, np.ones(len(time)))


def weighted_concordance(time: Floats, event: Bools, risk: ArrayLike, weight: Floats) -> float:
    """C, where a pair has the weight of the subject whose event comes first."""
    _, rank = np.unique(per_subject("risk", risk, len(time)), return_inverse=True)
    table = risk_sets(time, event)

    # Line the subjects up by time, with events ahead of censorings at a tie.
    by_time = np.argsort(time)
    row = np.repeat(np.arange(len(table.time)), table.events + table.censored)
    line = by_time[np.argsort(2 * row + ~event[by_time], kind="stable")]
    # Each event is then comparable with everyone behind the last event at its time.
    behind = np.repeat(len(time) - table.at_risk + table.events, table.events)

    earlier = line[event[line]]
    comparable = weight[earlier] @ (len(time) - behind)
    if not comparable:
        raise NoComparablePairsError(
            "no pair of subjects is comparable: concordance needs an event that another "
            "subject is known to outlast"
        )
    concordant, tied = _count_lower_and_equal(rank[line], behind, rank[earlier])
    return float(weight[earlier] @ (concordant + tied / 2) / comparable)


def _count_lower_and_equal(values: Ints, start: Ints, limit: Ints) -> tuple[Ints, Ints]:
    """For each k, how many of `values[start[k]:]` are below `limit[k]`, and how many equal it.

    A wavelet matrix answers every k at once, one bit at a time from the highest. The slice
    start:stop holds the values that match the limit so far. Where the limit's next bit is 1,
    those with a 0 are lower. Moving all the 0s ahead of the 1s, in order, keeps the values that
    still match in one slice.
    """
    lower = np.zeros_like(start)
    stop = np.full_like(start, len(values))
    zeros_before = np.zeros(len(values) + 1, dtype=np.intp)
    for bit in reversed(range(int(values.max()).bit_length())):
        zero = (values & (1 << bit)) == 0
        np.cumsum(zero, out=zeros_before[1:])
        zeros_start, zeros_stop = zeros_before[start], zeros_before[stop]
        one = (limit >> bit) & 1
        lower += one * (zeros_stop - zeros_start)
        start = np.where(one, zeros_before[-1] + start - zeros_start, zeros_start)
        stop = np.where(one, zeros_before[-1] + stop - zeros_stop, zeros_stop)
        values = np.concatenate([values.compress(zero), values.compress(~zero)])
    return lower, stop - start
