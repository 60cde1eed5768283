"""Discrete-time survival: any binary classifier, fitted to the person-period table.

Cut time at t₁ < … < tₘ. The hazard of interval j is a probability, and survival is a product:

    hⱼ(x)     = P(the event falls in (tⱼ₋₁, tⱼ] | it had not happened by tⱼ₋₁, x)
    S(tₖ | x) = Π (1 - hⱼ(x))    over j ≤ k

Give each subject one row for each interval at risk, labelled 1 if the event fell in it. The
likelihood of those labels is the censored likelihood, so a classifier that sees x and the
interval estimates hⱼ(x). The number of intervals is tuned by the cross-validated Brier score.

A subject censored inside an interval gets a row for it only if followed for long enough, by the
rule in time_bins.py.

Suresh, Severn and Ghosh (2022), Survival prediction models: an introduction to discrete-time
modeling, BMC Medical Research Methodology 22.

```python
import numpy as np

from kb.methods.survival import DiscreteTime

# Simulated: a hazard of 1 without treatment and 0.5 with it.
rng = np.random.default_rng(0)
treated = rng.integers(0, 2, 2000)
true_time, censor = rng.exponential(1 + treated), rng.uniform(0, 5, 2000)
time, event = np.minimum(true_time, censor), true_time <= censor

model = DiscreteTime().fit(treated[:, None], time, event)
for bins, score in model.scores_.items():
    print(f"{bins:2} intervals: cross-validated Brier score {score:.4f}")

t = model.cuts_[:-1]
error = abs(model.predict_survival([[0], [1]], t) - np.exp([-t, -t / 2])).max()
print(f"With {model.bins_}, the curves are within {error:.3f} of the truth at the cuts.")
assert error < 0.04
```
"""

from collections.abc import Iterable
from copy import deepcopy
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from kb.methods.survival.brier import brier_score
from kb.methods.survival.inputs import Bools, Floats, Ints, numbers, outcome, require
from kb.methods.survival.logistic import Logistic
from kb.methods.survival.model import SurvivalModel, all_or_nothing
from kb.methods.survival.time_bins import BinnedCurves, Bins, checked_cuts, earliest_interval

FOLDS = 3


class Classifier(Protocol):
    """As in scikit-learn: `predict_proba` returns the chances of 0 and of 1 as two columns."""

    def fit(self, X: Floats, y: Ints, /) -> object: ...
    def predict_proba(self, X: Floats, /) -> ArrayLike: ...


class PersonPeriod(NamedTuple):
    """One row for each subject and each interval at risk, both counted from 0."""

    subject: Ints
    interval: Ints
    event: Ints


def person_period(time: ArrayLike, event: ArrayLike, cuts: ArrayLike) -> PersonPeriod:
    """The table for the intervals [0, t₁], (t₁, t₂], …. Follow-up ends at the last cut."""
    return _person_period(*outcome(time, event), checked_cuts(cuts))


def _person_period(time: Floats, event: Bools, cuts: Floats) -> PersonPeriod:
    earliest = earliest_interval(time, event, cuts)
    subject, interval = np.nonzero(np.arange(len(cuts)) < (earliest + event)[:, None])
    return PersonPeriod(subject, interval, (interval == earliest[subject]) * 1)


class DiscreteTime(SurvivalModel):
    """Fits copies of `classifier`. Give the `cuts`, or in `bins` one or more numbers to try."""

    bins_: int
    cuts_: Floats
    scores_: dict[int, float]  # of each number of intervals tried

    def __init__(
        self,
        classifier: Classifier | None = None,
        bins: int | Iterable[int] = (5, 10, 20, 40),
        seed: int = 0,
        *,
        cuts: ArrayLike | None = None,
    ) -> None:
        choices = list(bins) if isinstance(bins, Iterable) else [bins]
        if not choices or not all(isinstance(b, int | np.integer) and b > 0 for b in choices):
            raise ValueError(f"bins is {bins!r}: give a whole number, 1 or more, or a list of them")
        self.classifier = Logistic() if classifier is None else classifier
        if not all(hasattr(self.classifier, name) for name in ("fit", "predict_proba")):
            raise ValueError(f"classifier is {classifier!r}: give one with fit and predict_proba")
        self.bins, self.seed = sorted(set(choices)), seed
        self.cuts = None if cuts is None else checked_cuts(cuts)

    @all_or_nothing
    def fit(self, X: ArrayLike, time: ArrayLike, event: ArrayLike) -> Self:
        """Choose the number of intervals, then fit the classifier on every subject."""
        Z, time, event = self._training_data(X, time, event)
        self.scores_ = self._cross_validate(Z, time, event)
        only = self.bins[0] if self.cuts is None else len(self.cuts)
        self.bins_ = min(self.scores_, key=self.scores_.__getitem__, default=only)
        self._bins = Bins.of(time, event, self.bins_, self.cuts)
        self.cuts_ = self._bins.cuts
        table = _person_period(time, event, self.cuts_)
        # Classifiers refuse a table with one label, and then the hazard is known without them.
        self.classifier_ = None if table.event.all() else deepcopy(self.classifier)
        if self.classifier_ is not None:
            self.classifier_.fit(self._design(Z[table.subject], table.interval), table.event)
        return self

    def _cross_validate(self, Z: Floats, time: Floats, event: Bools) -> dict[int, float]:
        """The mean Brier score of held-out curves; empty if there is no choice to make."""
        # At the very last time, the censoring weights can be undefined.
        early = time[event & (time < time.max())]
        if self.cuts is not None or len(self.bins) == 1 or len(early) < FOLDS:
            return {}
        times = np.linspace(np.quantile(early, 0.05), np.quantile(early, 0.95), 30)
        fold = np.random.default_rng(self.seed).permutation(len(time)) % FOLDS
        scores, survival = {}, np.empty((len(time), len(times)))
        for bins in self.bins:
            for held in (fold == k for k in range(FOLDS)):
                model = DiscreteTime(self.classifier, bins).fit(Z[~held], time[~held], event[~held])
                survival[held] = model.predict_survival(Z[held], times)
            scores[bins] = float(brier_score(time, event, survival, times).mean())
        return scores

    def _design(self, Z: Floats, interval: Ints) -> Floats:
        return np.hstack([Z, interval[:, None] == np.arange(len(self.cuts_))])

    def _curves(self, Z: Floats) -> BinnedCurves:
        hazard = np.ones((len(Z), len(self.cuts_)))
        if self.classifier_ is not None:
            for j in range(len(self.cuts_)):
                chances = self.classifier_.predict_proba(self._design(Z, np.full(len(Z), j)))
                hazard[:, j] = _chance_of_event(chances, len(Z))
        return self._bins.curves(np.cumprod(1 - hazard, axis=1, dtype=np.float64))

    def _risk(self, Z: Floats) -> Floats:
        """Minus the expected number of intervals survived."""
        return -np.asarray(self._curves(Z).levels[:, 1:].sum(axis=1))


def _chance_of_event(chances: ArrayLike, rows: int) -> Floats:
    array = numbers("predict_proba", chances)
    if array.shape != (rows, 2):
        raise ValueError(f"predict_proba has shape {array.shape}: return a column for 0 and for 1")
    require("predict_proba", array, (array >= 0) & (array <= 1), "return chances from 0 to 1")
    return array[:, 1]
