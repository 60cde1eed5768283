"""Average negative log probability (ANLP), and the censored log likelihood that keeps it honest.

`times` cuts time into intervals, with an open one after the last. An event in interval k was
given the probability S(tₖ₋₁) - S(tₖ). A subject censored in it counts as having outlived tₖ if
followed for long enough, by the rule in time_bins.py, and otherwise tₖ₋₁.

    ANLP           = mean of -log [S(tₖ₋₁) - S(tₖ)]        over events; lower is better
    log likelihood = mean of that log for an event, and of log S at that time for the censored

ANLP ignores the censored, so a model that predicts early events for everyone can beat the truth
on it. Report both. Scores compare only on the same subjects and `times`. An outcome that was
given no probability makes a score infinite.

Ren, Qin, Zheng, Yang, Zhang, Qiu and Yu (2019), Deep Recurrent Survival Analysis, AAAI 33.
arXiv:1809.02403

```python
import numpy as np

from kb.methods.survival import anlp, censored_log_likelihood

time, event, times = [1, 2, 2, 2], [1, 1, 0, 0], [1, 2]  # made up
honest, gloomy = [[0.75, 0.5]] * 4, [[0.51, 0.02]] * 4
scores = [
    [score(time, event, S, times) for score in (anlp, censored_log_likelihood)]
    for S in (honest, gloomy)
]
for name, row in zip(["honest", "gloomy"], scores):
    print("{}: ANLP {:.3f}, log likelihood {:.3f}".format(name, *row))
assert np.allclose(scores[0], [np.log(4), np.log(1 / 4 / 4 / 2 / 2) / 4])
assert scores[1][0] < scores[0][0] and scores[1][1] < scores[0][1]
```
"""

import numpy as np
from numpy.typing import ArrayLike

from kb.methods.survival.inputs import Bools, Floats, outcome, require
from kb.methods.survival.predictions import on_grid
from kb.methods.survival.risk_sets import ROUNDING
from kb.methods.survival.time_bins import earliest_interval


def anlp(time: ArrayLike, event: ArrayLike, survival: ArrayLike, times: ArrayLike) -> float:
    """Over the events alone, from predicted survival laid out as subjects × times."""
    time, event = outcome(time, event, survival=survival)
    if not event.any():
        raise ValueError("event is 0 for everyone: ANLP needs at least one event")
    return -float(_log_probability(time, event, *_curves(survival, time, times))[event].mean())


def censored_log_likelihood(
    time: ArrayLike, event: ArrayLike, survival: ArrayLike, times: ArrayLike
) -> float:
    """The mean over all subjects; higher is better. Times that nobody reached are left out."""
    time, event = outcome(time, event, survival=survival)
    survival, times = _curves(survival, time, times)
    # If follow-up ends in censoring, the data cannot say how many would outlive a later time.
    known = (times <= time.max()) | event[time == time.max()].all()
    if not known.any():
        raise ValueError(
            f"follow-up ends at {time.max():g}, before all of times: give earlier ones"
        )
    return float(_log_probability(time, event, survival[:, known], times[known]).mean())


def _curves(survival: ArrayLike, time: Floats, times: ArrayLike) -> tuple[Floats, Floats]:
    survival, times = on_grid("survival", survival, len(time), times)
    falling = np.diff(survival, prepend=1) <= ROUNDING
    require("survival", survival, falling, "a survival curve cannot rise")
    return survival, times


def _log_probability(time: Floats, event: Bools, survival: Floats, times: Floats) -> Floats:
    levels = np.column_stack([np.ones(len(time)), survival, np.zeros(len(time))])
    subject, k = np.arange(len(time)), earliest_interval(time, event, times)
    probability: Floats = np.maximum(levels[subject, k] - event * levels[subject, k + 1], 0)
    with np.errstate(divide="ignore"):
        return np.log(probability)
