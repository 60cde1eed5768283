"""Neural MTLR: multi-task logistic regression with a network in place of its linear scores.

Cut time at t₁ < … < tₘ. A network gives one number ψⱼ(x) per cut, where MTLR has θⱼ·x + bⱼ:

    fₖ(x)    = Σ ψⱼ(x)                over j ≥ k; the open interval after tₘ scores 0
    P(k | x) = exp fₖ(x) / Σ exp fⱼ(x)

The likelihood is MTLR's: the sum of P(k | x) over the intervals in which the event may lie.

Departures from the paper: early stopping and weight decay take the place of a penalty in the
loss. Time is cut at quantiles, and censoring inside an interval follows time_bins.py.

Fotso (2018), Deep Neural Networks for Survival Analysis Based on a Multi-Task Framework,
arXiv:1801.05512.

```python
import numpy as np

from kb.methods.survival import MTLR, NeuralMTLR, concordance

# Simulated: the risk is high at both ends of a line.
rng = np.random.default_rng(0)
X = rng.uniform(-1, 1, (2500, 2))
risk = (X[:, 0] + 2 * X[:, 1]) ** 2 / 2
time, event = rng.exponential(np.exp(-risk)), np.ones(2500)

c = {"truth": concordance(time[1500:], event[1500:], risk[1500:])}
for model in MTLR(), NeuralMTLR():
    model.fit(X[:1500], time[:1500], event[:1500])
    predicted = model.predict_risk(X[1500:])
    c[type(model).__name__] = concordance(time[1500:], event[1500:], predicted)
for name, value in c.items():
    print(f"{name:10} C = {value:.3f}")
assert c["MTLR"] < 0.56 and c["NeuralMTLR"] > c["truth"] - 0.03
```
"""

from torch import Tensor, nn

from kb.methods.survival.network import IntervalNetwork, IntervalScores
from kb.methods.training import perceptron


class NeuralMTLR(IntervalNetwork):
    """MTLR on `cuts` or at most `bins` quantiles, with ReLU layers of the widths in `hidden`."""

    def _build(self, features: int) -> nn.Module:
        psi = perceptron(features, self.hidden, len(self.cuts_))
        return psi.extend([IntervalScores(self._pooled[:-1] - self._pooled[-1]), _Softmax()])


class _Softmax(nn.Module):
    def forward(self, scores: Tensor) -> Tensor:
        return nn.functional.pad(scores, (0, 1)).log_softmax(dim=1)
