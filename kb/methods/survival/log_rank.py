"""The log-rank test of whether groups share one survival curve.

At each time, d of the n at risk have the event, and a share p of those at risk are in each group.
If the groups do not differ, the events fall among them like draws without replacement:

    E  = Σ d p
    V  = Σ d (n - d) / (n - 1) × (diag(p) - p pᵀ)
    χ² = (O - E)ᵀ V⁻ (O - E)      on groups - 1 degrees of freedom; O counts the events seen

Early and late differences of opposite sign cancel, so it can miss hazards that cross.

Mantel (1966), Evaluation of survival data and two new rank order statistics arising in its
consideration, Cancer Chemotherapy Reports 50, 163-170.

```python
from kb.methods.survival import log_rank

test = log_rank([1, 2, 3, 4], [1, 1, 1, 1], ["a", "a", "b", "b"])  # made up
print("observed", test.observed, "expected", test.expected.round(2))
print(f"χ² = {test.statistic:.3f}, p = {test.p_value:.3f}")
# Group a is 1/2 of those at risk at time 1, then 1/3, then none.
by_hand = (2 - 1 / 2 - 1 / 3) ** 2 / (1 / 2 * 1 / 2 + 1 / 3 * 2 / 3)
assert abs(test.statistic - by_hand) < 1e-12
```
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from kb.methods.survival.errors import NoComparablePairsError
from kb.methods.survival.inputs import Floats, Ints, labels, outcome
from kb.methods.survival.risk_sets import risk_sets

MOST_GROUPS = 100


class LogRank(NamedTuple):
    """The test, and the events observed and expected in each of `groups`."""

    statistic: float
    degrees_of_freedom: int
    p_value: float
    groups: list[object]
    observed: Ints
    expected: Floats


def log_rank(time: ArrayLike, event: ArrayLike, group: ArrayLike) -> LogRank:
    """Compare two or more groups, labelled by numbers or text."""
    from scipy.special import chdtrc

    time, event = outcome(time, event, group=group)
    groups, code = labels("group", group, len(time))
    if not 2 <= len(groups) <= MOST_GROUPS:
        raise ValueError(f"group has {len(groups)} distinct labels: give 2 to {MOST_GROUPS}")
    table = risk_sets(time, event)
    when, n, d, _ = (column[table.events > 0] for column in table)
    members = (np.sort(time[code == k]) for k in range(len(groups)))
    share = np.array([len(own) - np.searchsorted(own, when) for own in members]) / n

    observed = np.bincount(code[event], minlength=len(groups))
    expected = (share @ d).astype(np.float64)
    spread = share * (d * (n - d) / np.maximum(n - 1, 1))
    variance = np.diag(spread.sum(axis=1)) - spread @ share.T
    # The groups' O - E add up to 0, so one says nothing more. Nor does one never at risk.
    keep = np.flatnonzero((spread * (1 - share)).any(axis=1))[1:]
    if not keep.size:
        raise NoComparablePairsError(
            "the groups cannot be compared: that needs an event while two groups are at risk, "
            "and a subject who gets through it"
        )
    excess = (observed - expected)[keep]
    chi2 = float(excess @ np.linalg.solve(variance[np.ix_(keep, keep)], excess))
    return LogRank(chi2, len(keep), float(chdtrc(len(keep), chi2)), groups, observed, expected)
