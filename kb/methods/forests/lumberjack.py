"""LumberJack: a random forest that cuts along sparse random projections, not single features.

Each node draws `candidates` directions a, whose entries are mostly 0 and otherwise +1 or -1, and
takes the best Gini cut of the form

    a · x > threshold,    such as x₂ - x₅ + x₉ > 0.3

So one cut can use features that say nothing alone, or add up many that each say little. A sum of
columns depends on their units, so they are standardised first.

Tomita et al., Randomer Forests, arXiv:1506.03410; also called SPORF.

```python
import numpy as np

from kb.methods.forests import LumberJack, RandomForest, trunk

# Simulated: two Gaussian classes, whose means differ a little in each of ten features.
new, truth = trunk(3000, seed=99)
errors = []
for seed in range(10):
    X, y = trunk(100, seed=seed)
    forests = RandomForest(trees=50).fit(X, y), LumberJack(trees=50).fit(X, y)
    errors.append([(forest.predict(new) != truth).mean() for forest in forests])
axes, oblique = np.mean(errors, axis=0)
print(f"error along axes {axes:.3f}, along projections {oblique:.3f}")
assert oblique < 0.065 < axes
```
"""

from __future__ import annotations

import numpy as np

from kb.methods.forests.classifier import RandomForest
from kb.methods.survival.inputs import Floats
from kb.methods.trees import Directions

CANDIDATES, NONZEROS = 40, 3


def sparse_projections(count: int, nonzeros: float) -> Directions:
    """`count` signed sums, each of `nonzeros` columns on average, of those that vary in a node."""

    def draw(X: Floats, rng: np.random.Generator) -> Floats:
        varies = np.not_equal(X, X[0]).any(axis=0)
        columns = np.flatnonzero(varies)
        if not columns.size:
            return np.zeros((0, X.shape[1]))
        # Capped at a half, or narrow data would never be offered a single column.
        chance = min((nonzeros - 1) / max(len(columns) - 1, 1), 0.5)
        u = rng.random((count, X.shape[1]))
        signs = np.copysign((u < chance) & varies, u - chance / 2)
        # One column is always in, so that no projection is empty.
        signs[np.arange(count), columns[rng.integers(len(columns), size=count)]] = 1
        return np.asarray(signs)

    return draw


class LumberJack(RandomForest):
    """A node tries `candidates` projections, each of about `nonzeros` features."""

    def __init__(
        self,
        trees: int = 100,
        min_leaf: int = 1,
        candidates: int = CANDIDATES,
        nonzeros: float = NONZEROS,
        seed: int = 0,
    ) -> None:
        super().__init__(trees, min_leaf, candidates, seed)
        if not isinstance(nonzeros, int | float | np.number) or not nonzeros >= 1:
            raise ValueError(f"nonzeros is {nonzeros!r}: give a number of features, 1 or more")
        self.nonzeros = nonzeros

    def _directions(self, count: int) -> Directions:
        return sparse_projections(count, self.nonzeros)
