"""Multi-task logistic regression (MTLR): a survival curve without proportional hazards.

Cut time at t₁ < … < tₘ, and give each cut a logistic regression θⱼ·x + bⱼ for "the event has
happened by tⱼ". An event in interval k answers yes from cut k on, so that interval scores

    fₖ(x)    = Σ (θⱼ·x + bⱼ)          over j ≥ k; the open interval after tₘ scores 0
    P(k | x) = exp fₖ(x) / Σ exp fⱼ(x)
    S(tₖ | x) = Σ P(j | x)            over j > k

A subject's likelihood is the sum of P(k | x) over the intervals in which the event may lie: one
for an observed event, and all that a censored subject is not counted as surviving (time_bins.py
has that rule). The fit minimises

    C/2 Σ ‖θⱼ‖² - Σ log likelihood    with C = penalty × m

on standardised features. It solves for the weights of the scores fₖ, whose differences are the
θⱼ: the optimum is the same, and L-BFGS reaches it in far fewer steps.

Yu, Greiner, Lin and Baracos (2011), Learning Patient-Specific Cancer Survival Distributions as
a Sequence of Dependent Regressors, Advances in Neural Information Processing Systems 24.

```python
import numpy as np

from kb.methods.survival import MTLR
from kb.snippets import plot

# Simulated: surgery is dangerous at first and better in the long run.
rng = np.random.default_rng(0)
surgery = rng.integers(0, 2, 4000)
true_time = rng.weibull(np.where(surgery, 0.6, 2.0))
censor = rng.uniform(0, 6, 4000)
time, event = np.minimum(true_time, censor), true_time <= censor

model = MTLR(bins=20).fit(surgery[:, None], time, event)
t = model.cuts_[:-1]
drug, knife = model.predict_survival([[0], [1]], t)
true_drug, true_knife = np.exp(-(t**2.0)), np.exp(-(t**0.6))

print("time   drug (truth)  surgery (truth)")
for row in list(zip(t, drug, true_drug, knife, true_knife))[::3]:
    print("{:4.2f}  {:.3f} ({:.3f})    {:.3f} ({:.3f})".format(*row))
assert np.allclose([drug, knife], [true_drug, true_knife], atol=0.04)
assert knife[0] < drug[0] and knife[-1] > drug[-1]  # the curves cross

curves = {"drug": (t, drug), "surgery": (t, knife)}
plot(curves, title="MTLR on simulated data", xlabel="time", step=True)
```
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from kb.methods.counts import require_count
from kb.methods.survival.errors import ConvergenceError
from kb.methods.survival.inputs import Bools, Floats
from kb.methods.survival.model import SurvivalModel, all_or_nothing
from kb.methods.survival.time_bins import BinnedCurves, Bins, checked_cuts, earliest_interval

BLOCK = 1024  # subjects at a time, so that the work stays in the processor's cache


class MTLR(SurvivalModel):
    """Linear MTLR on the given `cuts`, or else on at most `bins` quantiles of the event times."""

    cuts_: Floats
    weights_: Floats  # of the scores: one row per interval, the intercept and then the features

    def __init__(
        self, bins: int = 20, penalty: float = 1.0, *, cuts: ArrayLike | None = None
    ) -> None:
        require_count("bins", bins)
        if not 0 < penalty < np.inf:
            raise ValueError(f"penalty is {penalty!r}: give a finite number above 0")
        self.bins, self.penalty = bins, penalty
        self.cuts = None if cuts is None else checked_cuts(cuts)

    @all_or_nothing
    def fit(self, X: ArrayLike, time: ArrayLike, event: ArrayLike) -> Self:
        """Maximise the penalised censored likelihood."""
        Z, time, event = self._training_data(X, time, event)
        self._bins = Bins.of(time, event, self.bins, self.cuts)
        self.cuts_ = self._bins.cuts
        earliest = earliest_interval(time, event, self.cuts_)
        # If nobody is known to reach the open interval its probability is 0, and it is left out.
        interval = np.arange(earliest.max() + 1)[:, None]
        possible = np.where(event, interval == earliest, interval >= earliest)
        self.weights_ = _minimise(_design(Z), possible, self.penalty * len(self.cuts_))
        return self

    def _curves(self, Z: Floats) -> BinnedCurves:
        odds = _odds(self.weights_ @ _design(Z))
        survival = 1 - np.cumsum(odds[: len(self.cuts_)], axis=0) / odds.sum(axis=0)
        return self._bins.curves(np.maximum(survival, 0).T)

    def _risk(self, Z: Floats) -> Floats:
        """Minus the mean survival time, restricted to the last cut."""
        return -self._curves(Z).area()


def _loss(flat: Floats, design: Floats, possible: Bools, C: float) -> tuple[float, Floats]:
    """The objective and its gradient, per subject. `possible` is intervals × subjects."""
    weights = flat.reshape(len(possible), -1)
    theta = weights[:-1, 1:] - weights[1:, 1:]
    loss, gradient = C / 2 * np.sum(theta**2), np.zeros_like(weights)
    for first in range(0, design.shape[1], BLOCK):
        x, allowed = design[:, first : first + BLOCK], possible[:, first : first + BLOCK]
        odds = _odds(weights @ x)
        odds_allowed = odds * allowed
        total, total_allowed = odds.sum(axis=0), odds_allowed.sum(axis=0)
        loss -= np.log(total_allowed / total).sum()
        # The predicted probabilities less those given the outcome, times x.
        gradient += odds @ (x / total).T - odds_allowed @ (x / total_allowed).T
    gradient[:-1, 1:] += C * theta
    gradient[1:, 1:] -= C * theta
    return loss / design.shape[1], gradient.ravel() / design.shape[1]


def _minimise(design: Floats, possible: Bools, C: float) -> Floats:
    from scipy.optimize import minimize

    # L-BFGS does best when the loss curves alike in all directions. It curves less in the weights
    # of an interval that few subjects are known to lie in, so those are searched in larger units.
    known = np.count_nonzero(possible & (possible.sum(axis=0) == 1), axis=1) + 1 + C
    unit = np.sqrt(known.max() / known).repeat(len(design))

    def loss(steps: Floats) -> tuple[float, Floats]:
        value, gradient = _loss(steps * unit, design, possible, C)
        return value, gradient * unit

    options = {"gtol": 1e-6, "ftol": 0}
    result = minimize(loss, np.zeros(len(unit)), method="L-BFGS-B", jac=True, options=options)
    # SciPy also calls it success when progress stalls, so the gradient decides.
    if not np.abs(result.jac).max() < 1e-5:
        raise ConvergenceError("MTLR did not converge: try fewer bins or a penalty nearer 1")
    return np.reshape(result.x * unit, (len(possible), len(design)))


def _design(Z: Floats) -> Floats:
    """One column per subject, so that sums over the few intervals run along long rows."""
    return np.vstack([np.ones(len(Z)), Z.T])


def _odds(scores: Floats) -> Floats:
    """exp(scores), relative to each column's highest. The floor keeps every sum above 0."""
    return np.asarray(np.exp(np.maximum(scores - scores.max(axis=0), -600)))
