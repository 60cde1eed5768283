"""Comorbidity-aware DeepSurv: one branch for demographics and one for comorbidities.

The loss and the curves are DeepSurv's. Only g(x) differs: the branches give vectors d and c of
one width, a linear layer reads both, and they are joined in one of two ways.

    cross-stitch   after every layer, (d, c) ← A (d, c), with a learnt 2 × 2 matrix A per unit
    attention      at the end, (d, c) ← (a₁ d, a₂ c), with a = softmax(W [d, c]) per subject

Unjoined, g would be a sum of a demographic and a comorbidity term. The join is what lets age
change the weight of a disease.

There is no paper to depart from: the design is this project's own, after a step that the DeepSurv
comorbidity study plans but does not specify.

The cross-stitch unit is from Misra, Shrivastava, Gupta and Hebert (2016), Cross-stitch Networks
for Multi-task Learning, arXiv:1604.03539.

```python
from kb.methods.survival import BranchedDeepSurv, comorbid_cohort, concordance

X, time, event, risk = comorbid_cohort(6000, interaction=1.0)  # synthetic
truth = concordance(time[4000:], event[4000:], risk[4000:])
for join in "attention", "cross_stitch":
    model = BranchedDeepSurv(demographics=5, join=join)
    model.fit(X[:4000], time[:4000], event[:4000])
    c = concordance(time[4000:], event[4000:], model.predict_risk(X[4000:]))
    print(f"{join:12} C = {c:.3f}, true risk {truth:.3f}")
    assert c > truth - 0.03
```
"""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from kb.methods.counts import require_count
from kb.methods.survival.deepsurv import DeepSurv
from kb.methods.training import Training, perceptron


class BranchedDeepSurv(DeepSurv):
    """The first `demographics` columns of X feed one branch, and the rest the other."""

    def __init__(
        self,
        demographics: int,
        join: str = "cross_stitch",
        hidden: Sequence[int] = (16, 16),
        training: Training | None = None,
        *,
        dropout: float = 0,
    ) -> None:
        super().__init__(hidden, training, dropout=dropout)
        require_count("demographics", demographics)
        if join not in ("attention", "cross_stitch"):
            raise ValueError(f"join is {join!r}: give 'attention' or 'cross_stitch'")
        self.demographics, self.join = demographics, join

    def _build(self, features: int) -> nn.Module:
        if self.demographics >= features:
            raise ValueError(
                f"demographics is {self.demographics}, but X has {features} columns: "
                "put the demographics first and at least one comorbidity after them"
            )
        columns = [self.demographics, features - self.demographics]
        return (_Attention if self.join == "attention" else _CrossStitch)(columns, self.hidden)


class _Attention(nn.Module):
    def __init__(self, columns: list[int], hidden: Sequence[int]) -> None:
        super().__init__()
        self.columns = columns
        self.branches = nn.ModuleList(perceptron(count, hidden) for count in columns)
        self.attend = nn.Linear(2 * hidden[-1], 2)
        self.head = nn.Linear(2 * hidden[-1], 1)

    def forward(self, z: Tensor) -> Tensor:
        both = _side_by_side(self.branches, torch.split(z, self.columns, dim=1))
        weight = self.attend(both.flatten(1)).softmax(dim=1)
        risk: Tensor = self.head((weight[:, :, None] * both).flatten(1))
        return risk


class _CrossStitch(nn.Module):
    def __init__(self, columns: list[int], hidden: Sequence[int]) -> None:
        super().__init__()
        self.columns = columns
        widths = pairwise([columns, *([width, width] for width in hidden)])
        self.layers = nn.ModuleList(
            nn.ModuleList(perceptron(count, after[:1]) for count in before)
            for before, after in widths
        )
        # Learnt as departures from a light mix, which is then what weight decay pulls towards.
        self.stitches = nn.ParameterList(torch.zeros(2, 2, width) for width in hidden)
        self.head = nn.Linear(2 * hidden[-1], 1)

    def forward(self, z: Tensor) -> Tensor:
        parts: Sequence[Tensor] = torch.split(z, self.columns, dim=1)
        light_mix = z.new_tensor([[0.9, 0.1], [0.1, 0.9]])[:, :, None]
        for layer, stitch in zip(self.layers, self.stitches, strict=True):
            both = _side_by_side(layer, parts)
            parts = torch.einsum("abu,nbu->nau", light_mix + stitch, both).unbind(dim=1)
        risk: Tensor = self.head(torch.cat(list(parts), dim=1))
        return risk


def _side_by_side(branches: nn.Module, parts: Sequence[Tensor]) -> Tensor:
    """Each branch on its own part: subjects × 2 × width."""
    pairs = zip(branches.children(), parts, strict=True)
    return torch.stack([branch(part) for branch, part in pairs], dim=1)
