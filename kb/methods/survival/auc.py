"""Time-dependent AUC: how well risk separates those with an event by t from those without.

Cases have had the event by t, and controls are still followed after t (cumulative/dynamic).
Case i weighs wᵢ = 1 / G(Tᵢ-), as in the Brier score. The controls' weights are equal and cancel.

    AUC(t) = Σᵢ Σⱼ wᵢ (1[riskᵢ > riskⱼ] + 1[riskᵢ = riskⱼ] / 2) / (Σᵢ wᵢ × controls)

It sees only the order of the risks, so unlike the Brier score it is blind to calibration.

Uno, Cai, Tian and Wei (2007), Evaluating Prediction Rules for t-Year Survivors With Censored
Regression Models, Journal of the American Statistical Association 102, 527-537.

```python
from kb.methods.survival import cumulative_auc

time, event = [1, 2, 3, 5, 6], [1, 0, 1, 0, 1]  # made up
risk = [0.9, 0.5, 0.4, 0.6, 0.1]
auc = cumulative_auc(time, event, risk, 4)
print("The case at time 1 weighs 1 and outranks both controls.")
print("The case at time 3 weighs 4/3 and outranks one.")
print(f"AUC(4) = {auc:.4f}")
assert abs(auc - (2 + 4 / 3) / (2 * (1 + 4 / 3))) < 1e-12
```
"""

import numpy as np
from numpy.typing import ArrayLike

from kb.methods.survival.censoring import weights_by_status
from kb.methods.survival.errors import NoComparablePairsError
from kb.methods.survival.inputs import Floats, horizons, outcome, per_subject


def cumulative_auc(time: ArrayLike, event: ArrayLike, risk: ArrayLike, times: ArrayLike) -> Floats:
    """One value per time, where a higher risk predicts an earlier event."""
    time, event = outcome(time, event, risk=risk)
    times = horizons(times)
    levels, rank = np.unique(per_subject("risk", risk, len(time)), return_inverse=True)
    weight, _ = weights_by_status(time, event, times)

    # Going forward in time, subjects leave the controls, and those with an event become cases.
    cases, controls = np.zeros(len(levels)), np.bincount(rank)
    by_time = np.argsort(time)
    distinct, index = np.unique(times, return_inverse=True)
    batches = np.split(by_time, np.searchsorted(time[by_time], distinct, "right"))
    auc = np.empty(len(distinct))
    for k, leaving in enumerate(batches[:-1]):
        np.add.at(cases, rank[leaving], weight[leaving])
        np.subtract.at(controls, rank[leaving], 1)
        up_to = controls.cumsum()
        pairs = cases.sum() * up_to[-1]
        if not pairs:
            raise NoComparablePairsError(
                f"no pair is comparable at time {distinct[k]:g}: choose times from the first "
                "event on, and before the last subject's time"
            )
        auc[k] = cases @ (up_to - controls / 2) / pairs
    return auc[index].reshape(times.shape)[()]
