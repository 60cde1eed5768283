"""DeepHit: one network for the joint distribution of when an event happens and its cause.

Shared layers feed one branch per cause, which also sees x itself. A single softmax over all the
branches gives P(k, c | x), the chance of cause c in interval k, and so the cumulative incidence

    F_c(tₖ | x) = Σ P(j, c | x)       over j ≤ k

The loss is minus the censored log likelihood, plus `ranking` times a loss on pairs. If i had
cause c in interval k and j is known to have outlived that interval, i should have the higher F:

    exp(-(F_c(tₖ | xᵢ) - F_c(tₖ | xⱼ)) / σ)     averaged over such pairs in the batch

The ranking loss is not a proper score: a large weight buys order with calibration.

Departures from the paper: the softmax has a cell for outliving the last cut, so that curves need
not end at 0. The ranking loss is a mean over pairs, with one weight for all causes. A branch
gives its scores as running sums, as in MTLR, which trains better on few subjects. Time is cut at
quantiles, and censoring inside an interval follows time_bins.py.

Lee, Zame, Yoon and van der Schaar (2018), DeepHit: A Deep Learning Approach to Survival Analysis
with Competing Risks, AAAI 32. doi:10.1609/aaai.v32i1.11842

```python
import numpy as np

from kb.methods.survival import DeepHit

# Simulated: cause 1 has the rate 1, or 3 if exposed, and cause 2 the rate 1.
rng = np.random.default_rng(0)
exposed = rng.integers(0, 2, 3000)
latent = rng.exponential([1 / (1 + 2 * exposed), np.ones(3000)])
time, cause = latent.min(axis=0), latent.argmin(axis=0) + 1

model = DeepHit(causes=2, bins=10).fit(exposed[:, None], time, cause)
for of, truth in (1, [1 / 2, 3 / 4]), (2, [1 / 2, 1 / 4]):
    ever = model.predict_incidence([[0], [1]], time.max(), of=of)[:, 0]
    print(f"cause {of}, unexposed and exposed: {ever.round(2)}, truth {truth}")
    assert np.allclose(ever, truth, atol=0.06)
```
"""

from collections.abc import Sequence
from typing import Self

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from kb.methods.counts import require_count
from kb.methods.survival.inputs import Floats, cause_codes, horizons, require, same_index
from kb.methods.survival.model import all_or_nothing
from kb.methods.survival.network import IntervalNetwork, IntervalScores
from kb.methods.training import Training, perceptron


class DeepHit(IntervalNetwork):
    """The last width in `hidden` is that of each cause's branch; those before it are shared."""

    def __init__(
        self,
        causes: int = 1,
        bins: int = 20,
        hidden: Sequence[int] = (32, 32),
        ranking: float = 0.1,
        sigma: float = 0.5,
        training: Training | None = None,
        *,
        cuts: ArrayLike | None = None,
        dropout: float = 0,
    ) -> None:
        super().__init__(bins, hidden, training, cuts=cuts, dropout=dropout)
        require_count("causes", causes)
        if not 0 <= ranking < np.inf:
            raise ValueError(f"ranking is {ranking!r}: give a finite number, 0 or more")
        if not 0.02 <= sigma < np.inf:  # below that, exp(1 / σ) is too large to train on
            raise ValueError(f"sigma is {sigma!r}: give a finite number, 0.02 or more")
        self.causes, self.ranking, self.sigma = causes, ranking, sigma

    @all_or_nothing
    def fit(self, X: ArrayLike, time: ArrayLike, event: ArrayLike) -> Self:
        """`event` is 0 for censoring, and otherwise the cause, from 1 to `causes`."""
        same_index(X=X, time=time, event=event)
        cause = cause_codes("event", event)
        advice = f"use 0 for censoring and a cause up to {self.causes}, or set DeepHit(causes=…)"
        require("event", cause, cause <= self.causes, advice)
        Z, time, _ = self._training_data(X, time, cause > 0)
        return self._fit_intervals(Z, time, cause.astype(np.intp))

    def predict_incidence(self, X: ArrayLike, times: ArrayLike, of: int = 1) -> Floats:
        """Each subject's chance of having had cause `of` by each time: subjects × times."""
        if of not in range(1, self.causes + 1):
            raise ValueError(f"of is {of!r}: give a cause from 1 to {self.causes}")
        incidence = self._incidence(self._standardise(X))[:, int(of) - 1]
        return self._bins.curves(incidence, start=0).at(np.atleast_1d(horizons(times)))

    def _build(self, features: int) -> nn.Module:
        return _Branches(features, self.hidden, self.causes, self._pooled)

    def _loss(self, log_p: Tensor, earliest: Tensor, cause: Tensor) -> Tensor:
        incidence = log_p[:, :-1].exp().reshape(len(log_p), self.causes, -1).cumsum(dim=2)
        pairs = ranking_loss(incidence, earliest, cause, self.sigma)
        return super()._loss(log_p, earliest, cause) + self.ranking * pairs


def ranking_loss(incidence: Tensor, earliest: Tensor, cause: Tensor, sigma: float) -> Tensor:
    """The mean over comparable pairs. `incidence` is subjects × causes × intervals."""
    i = torch.nonzero(cause)[:, 0]
    everyone = incidence[:, cause[i] - 1, earliest[i]]  # each j, at the cause and time of each i
    own = incidence[i, cause[i] - 1, earliest[i]]
    outlived = earliest[:, None] > earliest[i]
    return (torch.exp((everyone - own) / sigma) * outlived).sum() / outlived.sum().clamp(min=1)


class _Branches(nn.Module):
    def __init__(self, features: int, hidden: Sequence[int], causes: int, pooled: Tensor) -> None:
        super().__init__()
        self.shared = perceptron(features, hidden[:-1])
        width = [features, *hidden][-2] + features
        self.branches = nn.ModuleList(
            perceptron(width, hidden[-1:], len(start)).append(IntervalScores(start))
            for start in (pooled[:-1] - pooled[-1]).reshape(causes, -1)
        )

    def forward(self, z: Tensor) -> Tensor:
        both = torch.cat([self.shared(z), z], dim=1)
        scores = torch.cat([branch(both) for branch in self.branches], dim=1)
        return nn.functional.pad(scores, (0, 1)).log_softmax(dim=1)
