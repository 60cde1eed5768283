"""Weibull regression: proportional hazards, with a baseline that is a power of time.

    H(t | x) = (t / scale)^shape exp(β · x)        S(t | x) = exp(-H(t | x))
    log L    = Σ event × log(shape H / t) - H      over subjects, each at their own time t

The hazard rises with time if shape > 1, and falls if shape < 1. Unlike Cox's, the curve goes on
past the data. The same model also stretches time: a unit of x multiplies every quantile of the
event time by exp(-β / shape). R's `survreg` reports it that way, with the coefficients -β / shape,
the intercept log(scale), and 1 / shape as its "scale".

log H is linear in the shape and β, so log L is concave and Newton's method finds its maximum.

```python
import numpy as np

from kb.methods.survival import Weibull

# Simulated: shape 2, scale 10, and treatment halves the hazard.
rng = np.random.default_rng(0)
treated = rng.integers(0, 2, 3000)
true_time = 10 * np.sqrt(rng.exponential(2.0**treated))
model = Weibull().fit(treated[:, None], np.minimum(true_time, 12), true_time <= 12)

ratio = np.exp(model.coef_[0])
print(f"shape {model.shape_:.2f}, scale {model.scale_:.1f}, hazard ratio {ratio:.2f}")
assert np.allclose([model.shape_, model.scale_, ratio], [2, 10, 0.5], rtol=0.08)
```
"""

from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from kb.methods.survival.baseline import ProportionalCurves
from kb.methods.survival.inputs import Floats, horizons, require
from kb.methods.survival.model import SurvivalModel, all_or_nothing
from kb.methods.survival.newton import maximise
from kb.methods.survival.partial_likelihood import Derivatives
from kb.methods.survival.wald import hazard_ratios

if TYPE_CHECKING:
    import pandas as pd


class Weibull(SurvivalModel):
    """Coefficients are log hazard ratios in the units of X, and a risk is as in `Cox`."""

    coef_: Floats
    standard_error_: Floats
    shape_: float
    scale_: float  # where x = 0
    log_likelihood_: float

    @all_or_nothing
    def fit(self, X: ArrayLike, time: ArrayLike, event: ArrayLike) -> Self:
        """Maximise the censored likelihood."""
        Z, time, event = self._training_data(X, time, event)
        require("time", time, (time > 0) | ~event, "a Weibull model has no events at time 0")
        if not (time[event] < time.max()).any():
            raise ValueError("a Weibull model needs an event before the last time")
        Z, event, log_time = Z[time > 0], event[time > 0], np.log(time[time > 0])
        # The search starts from the best exponential model: shape 1, and a scale of `unit`.
        events, unit = event.sum(), time.sum() / event.sum()
        design = np.vstack([np.ones(len(Z)), log_time - np.log(unit), Z.T])

        def likelihood(change: Floats) -> Derivatives:
            shape, log_hazard = 1 + change[1], design[1] + change @ design
            hazard = np.exp(log_hazard)
            value = event @ (np.log(shape) + log_hazard - log_time) - hazard.sum()
            score, information = design @ (event - hazard), (design * hazard) @ design.T
            score[1] += events / shape
            information[1, 1] += events / shape**2
            return Derivatives(value, score, information)

        names = ["the intercept", "log time", *self.features_.labels]
        change, best = maximise(likelihood, names, np.abs(design).max(axis=1))
        error = np.sqrt(np.linalg.inv(best.information).diagonal())
        self.shape_, self.log_likelihood_ = float(1 + change[1]), float(best.value)
        self.coef_, self.standard_error_ = np.array([change, error])[:, 2:] / self.features_.scale
        at_mean = unit * np.exp(-change[0] / self.shape_)
        self._baseline = _Power(np.unique(time[time > 0]), at_mean, self.shape_)
        with np.errstate(over="ignore"):  # x = 0 may be far from the data
            self.scale_ = float(at_mean * np.exp(self.coef_ @ self.features_.mean / self.shape_))
        return self

    def summary(self, level: float = 0.95) -> "pd.DataFrame":
        """A row for each column of X: its hazard ratio, with an interval and a p-value."""
        return hazard_ratios(self._fitted().labels, self.coef_, self.standard_error_, level)

    def _risk(self, Z: Floats) -> Floats:
        return np.asarray((Z * (self.coef_ * self.features_.scale)).sum(axis=1))

    def _curves(self, Z: Floats) -> ProportionalCurves:
        return ProportionalCurves(self._baseline, self._risk(Z))


class _Power(NamedTuple):
    """The cumulative hazard at the training mean."""

    time: Floats  # those of the fit, which are where `conditional_median` reads a curve
    scale: float
    shape: float

    def at(self, times: ArrayLike) -> Floats:
        return (horizons(times) / self.scale) ** self.shape
