"""Uno's C: a concordance index that does not depend on how the data is censored.

Censoring hides late pairs more often than early ones, so Harrell's C leans towards the early
ones. Both of a pair are still uncensored at time T with chance G(T-)², so Uno's C weighs each
pair by the inverse of that, where T is the time of its earlier event:

    C = Σ wᵢ × (1 if concordant, 1/2 if tied) / Σ wᵢ       wᵢ = 1 / G(Tᵢ-)², for Tᵢ ≤ horizon

The last events get huge weights, so give a horizon at which a fair share is still followed. This
is R's `concordance(timewt = "n/G2", ymax = horizon)`. Censoring must be independent of the risk.

Uno, Cai, Pencina, D'Agostino and Wei (2011), On the C-statistics for evaluating overall adequacy
of risk prediction procedures with censored survival data, Statistics in Medicine 30, 1105-1117.
doi:10.1002/sim.4154

```python
from kb.methods.survival import concordance, uno_concordance

time, event, risk = [1, 2, 3, 4], [1, 0, 1, 1], [9, 5, 1, 2]  # made up
c = uno_concordance(time, event, risk)
print("Three concordant pairs weigh 1. After the censoring G = 2/3,")
print("so the one discordant pair weighs 9/4.")
print(f"Uno's C {c:.3f}, Harrell's {concordance(time, event, risk):.3f}")
assert abs(c - 3 / (3 + 9 / 4)) < 1e-12
```
"""

import numpy as np
from numpy.typing import ArrayLike

from kb.methods.survival.censoring import censoring_survival
from kb.methods.survival.concordance import weighted_concordance
from kb.methods.survival.inputs import outcome
from kb.methods.survival.risk_sets import tie_up


def uno_concordance(
    time: ArrayLike, event: ArrayLike, risk: ArrayLike, horizon: float = np.inf
) -> float:
    """Uno's C over the events up to `horizon`, where a higher risk predicts an earlier event."""
    time, event = outcome(time, event, risk=risk)
    if np.ndim(horizon) or not horizon >= 0:
        raise ValueError(f"horizon is {horizon}: give one time, of 0 or more")
    time, _ = tie_up(time)
    weight = (time <= horizon) / censoring_survival(time, event).before(time) ** 2
    return weighted_concordance(time, event, risk, weight)
