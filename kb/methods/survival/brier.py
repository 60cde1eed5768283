"""The Brier score: the mean squared error of predicted survival, weighted for censoring.

Subject i is observed until Tᵢ and was predicted to outlive t with probability Sᵢ(t).
G(t) is the chance of remaining uncensored beyond t, and G(t-) its value just before t.

    BS(t) = 1/n Σ wᵢ(t) (1[Tᵢ > t] - Sᵢ(t))²

    wᵢ(t) = 1 / G(Tᵢ-)   after an event at Tᵢ ≤ t
            1 / G(t)     while Tᵢ > t
            0            after censoring at Tᵢ ≤ t

    IBS   = ∫ BS(t) dt / (last time - first time)

Lower is better, and predicting 0.5 for everyone scores 0.25. G is estimated from the subjects
being scored, and censoring must depend neither on their event times nor on their features.
The left limit G(Tᵢ-) is that of R's riskRegression; it matters when times are tied.

Graf, Schmoor, Sauerbrei and Schumacher (1999), Assessment and comparison of prognostic
classification schemes for survival data, Statistics in Medicine 18, 2529-2545.

```python
from kb.methods.survival import brier_score, censoring_weights

time = [1, 2, 3, 5, 6]  # made up
event = [1, 0, 1, 0, 1]
predicted = [0.2, 0.6, 0.4, 0.7, 0.9]  # chance of outliving t
t = 4

weights = censoring_weights(time, event, t)[:, 0]
print(f"time  at t = {t}  predicted  error²  weight")
for T, seen, s, w in zip(time, event, predicted, weights):
    status = "alive" if T > t else "event" if seen else "censored"
    error = f"{((T > t) - s) ** 2:.2f}" if w else "?"
    print(f"{T:4}  {status:8} {s:10.2f} {error:>7} {w:7.2f}")

score = brier_score(time, event, predicted, t)
print(f"Brier score: {score:.4f}")
# One of the four who reach time 2 is censored there, so G falls to 3/4.
assert abs(score - (0.04 + (0.16 + 0.09 + 0.01) * 4 / 3) / 5) < 1e-12
```
"""

import numpy as np
from numpy.typing import ArrayLike

from kb.methods.survival.censoring import weights_by_status
from kb.methods.survival.inputs import Floats, horizons, outcome, require
from kb.methods.survival.predictions import probabilities

BLOCK = 1024  # subjects at a time, so that the working arrays stay in the processor's cache


def brier_score(time: ArrayLike, event: ArrayLike, survival: ArrayLike, times: ArrayLike) -> Floats:
    """One score per time, from predicted survival laid out as subjects × times."""
    time, event = outcome(time, event, survival=survival)
    times = horizons(times)
    survival = probabilities("survival", survival, len(time), times.size)
    once_ended, followed = weights_by_status(time, event, np.atleast_1d(times))
    total = np.zeros(times.size)
    for first in range(0, len(time), BLOCK):
        rows = slice(first, first + BLOCK)
        alive = time[rows, None] > times
        weight = np.where(alive, followed, once_ended[rows, None])
        error = alive - survival[rows]
        total += np.einsum("it,it,it->t", weight, error, error)
    return total.reshape(times.shape) / len(time)


def integrated_brier_score(
    time: ArrayLike, event: ArrayLike, survival: ArrayLike, times: ArrayLike
) -> float:
    """The mean Brier score over the range of `times`, by the trapezoid rule."""
    times = horizons(times)
    if times.size < 2:
        raise ValueError("times needs at least two values to integrate over; see brier_score")
    require("times", times, np.diff(times, prepend=-np.inf) > 0, "times must increase")
    area = np.trapezoid(brier_score(time, event, survival, times), times)
    return float(area / (times[-1] - times[0]))
