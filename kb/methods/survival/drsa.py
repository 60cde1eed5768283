"""Deep recurrent survival analysis (DRSA): an LSTM walks along time and gives each hazard.

At interval k the LSTM reads the features and k. Its state carries what came before, and its
output is hₖ, the chance of the event in k given none so far. By the chain rule,

    S(tₖ | x) = Π (1 - hⱼ)            over j ≤ k
    P(k | x)  = hₖ S(tₖ₋₁ | x)

The loss is -log P(k | x) for an event and -log S for a censored subject, with equal weights: the
censored likelihood.

Departures from the paper: it weights the two unequally, and adds a term for an event having
happened by the end of its subject's observation, a time that (time, event) does not record. Here
time is cut at quantiles, and censoring inside an interval follows time_bins.py.

Ren, Qin, Zheng, Yang, Zhang, Qiu and Yu (2019), Deep Recurrent Survival Analysis, AAAI 33.
arXiv:1809.02403

```python
import numpy as np

from kb.methods.survival import DRSA

# Simulated: one group's hazard falls with time and the other's rises.
rng = np.random.default_rng(0)
group = rng.integers(0, 2, 2000)
shape = np.array([0.6, 2.0])
model = DRSA(bins=8).fit(group[:, None], rng.weibull(shape[group]), np.ones(2000))

t = model.cuts_[:-1]
curves, truth = model.predict_survival([[0], [1]], t), np.exp(-(t ** shape[:, None]))
print("time  falling (truth)  rising (truth)")
for row in zip(t, curves[0], truth[0], curves[1], truth[1]):
    print("{:4.2f}    {:.3f} ({:.3f})   {:.3f} ({:.3f})".format(*row))
assert np.allclose(curves, truth, atol=0.06)
```
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid, pad

from kb.methods.survival.network import IntervalNetwork
from kb.methods.training import perceptron


class DRSA(IntervalNetwork):
    """The last width in `hidden` is the LSTM's; those before it embed the features."""

    def _build(self, features: int) -> nn.Module:
        return _Recurrent(features, self.hidden, self._pooled)


def chain_rule(logit: Tensor) -> Tensor:
    """log P(k) for each interval and then the open one, from the log odds of the hazards."""
    log_reached = pad(logsigmoid(-logit).cumsum(dim=1), (1, 0))
    return log_reached + pad(logsigmoid(logit), (0, 1))


class _Recurrent(nn.Module):
    def __init__(self, features: int, hidden: Sequence[int], pooled: Tensor) -> None:
        super().__init__()
        self.cuts = len(pooled) - 1
        self.embed = perceptron(features, hidden[:-1])
        self.lstm = nn.LSTM([features, *hidden][-2] + 1, hidden[-1], batch_first=True)
        self.hazard = nn.Linear(hidden[-1], 1)
        # The log odds of the pooled hazards, which leave the LSTM only the differences to learn.
        self.offset = nn.Parameter(pooled[:-1] - pooled.flip(0).logcumsumexp(0).flip(0)[1:])

    def forward(self, z: Tensor) -> Tensor:
        features = self.embed(z)[:, None].expand(-1, self.cuts, -1)
        clock = torch.linspace(-1, 1, self.cuts, dtype=z.dtype)[:, None].expand(len(z), -1, -1)
        states, _ = self.lstm(torch.cat([features, clock], dim=2))
        return chain_rule(self.hazard(states)[:, :, 0] + self.offset)
