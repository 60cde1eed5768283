"""The variance of a weighted Kaplan-Meier curve, when weights are not numbers of subjects.

Greenwood's formula would take a weight of 10 for ten subjects. The infinitesimal jackknife adds up
the square of each row's influence on log S(t) instead. With C(t) Greenwood's sum up to t,

    influenceᵢ(t) = wᵢ (C(min(t, Tᵢ)) - C(startᵢ) - 1[event by t] / (n(Tᵢ) - d(Tᵢ)))
"""

import numpy as np

from kb.methods.survival.inputs import Bools, Floats, Ints
from kb.methods.survival.risk_sets import RiskSets


def jackknife_variance(
    table: RiskSets, time: Floats, event: Bools, start: Floats | None, weight: Floats
) -> Floats:
    """Of log S, at each time in the table."""
    n, d = table.at_risk, table.events
    survivors = np.where(n > d, n - d, np.inf)
    C = np.cumsum(d / n / survivors)
    last = table.time.searchsorted(time)
    first = np.zeros_like(last) if start is None else table.time.searchsorted(start, "right")
    missed = np.append(0, C)[first]

    def so_far(rows: Ints, values: Floats) -> Floats:
        return np.cumsum(np.bincount(rows, weight**2 * values, len(C)), dtype=float)

    left = so_far(last, (C[last] - missed - event / survivors[last]) ** 2)
    # Σ w² (C - missed)² over the rows still followed, multiplied out so that running sums give it.
    m0, m1, m2 = (so_far(first, missed**k) - so_far(last, missed**k) for k in range(3))
    return np.asarray(np.maximum(left + m0 * C**2 - 2 * m1 * C + m2, 0))
