"""Target encoding: a category becomes its mean outcome, shrunk towards a prior.

    S = λ·mean + (1 − λ)·prior,    λ = n / (n + m)

for a category of n rows. The prior is the mean of all rows or, in a hierarchy, the parent's S.
Empirical Bayes takes m = σ²/τ² from the data: the variance within categories over that between.

    smooth="pooled"  one σ² for all k categories, and τ² = (Σ n (mean − prior)² − k σ²) / Σ n
    smooth="auto"    scikit-learn's: σ² is the category's own variance and τ² that of all rows,
                     so a category of one row is not shrunk at all
    smooth=m         a number: the prior counts as m rows

Micci-Barreca (2001), A preprocessing scheme for high-cardinality categorical attributes in
classification and prediction problems. The pooled moment estimate is this module's own choice.

```python
from kb.methods.tabular import TargetEncoding

shop, fraud = ["a"] * 2 + ["b"] * 8, [1, 1, 1, 0, 0, 0, 0, 0, 0, 0]  # made up
a, b, new = TargetEncoding(smooth=2).fit(shop, fraud).transform(["a", "b", "new"])
print(f"prior 3/10; a: (2 + 2 × 0.3) / (2 + 2) = {a:.2f}; b: {b:.2f}; unseen: {new:.2f}")
assert abs(a - 0.65) + abs(b - 0.16) + abs(new - 0.3) < 1e-12
```
"""

from numbers import Real
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import ArrayLike

from kb.methods.survival.inputs import Floats, Ints, labels, numbers, same_index

if TYPE_CHECKING:
    import pandas as pd


class TargetEncoding:
    """Encodes one attribute: a list of labels, or a hierarchy's columns from coarse to fine."""

    def __init__(self, smooth: float | str = "pooled") -> None:
        if smooth not in ("pooled", "auto") and not (
            isinstance(smooth, Real) and float(smooth) >= 0
        ):
            raise ValueError(f'smooth is {smooth!r}: give "pooled", "auto" or a number from 0 up')
        self.smooth = smooth

    def fit(self, categories: ArrayLike, y: ArrayLike) -> Self:
        """Learn the code of each category, at each level."""
        same_index(categories=categories, y=y)
        table = _table(categories)
        target = _target(y, len(table))
        self._table, self.prior_ = table, float(target.mean())
        self._codes: list[Floats] = []
        prior = np.full(len(target), self.prior_)
        for group in _groups(self._table):
            prior = _shrink(group, target, prior, self.smooth)[group]
            self._codes.append(prior)
        return self

    def transform(self, categories: ArrayLike) -> Floats:
        """Codes for new rows. An unseen category takes its nearest seen ancestor's.

        The rows of the fit would see their own outcome: encode those with `cross_fit`.
        """
        import pandas as pd

        new, (seen, depth) = _table(categories), self._table.shape
        if new.shape[1] != depth:
            raise ValueError(f"categories has {new.shape[1]} columns, but the fit had {depth}")
        encoded = np.full(len(new), self.prior_)
        groups = _groups(pd.concat([self._table, new]))
        for group, codes in zip(groups, self._codes, strict=True):
            lookup = np.full(group.max() + 1, np.nan)
            lookup[group[:seen]] = codes
            found = lookup[group[seen:]]
            encoded = np.where(np.isnan(found), encoded, found)
        return encoded


def cross_fit(
    categories: ArrayLike,
    y: ArrayLike,
    smooth: float | str = "pooled",
    folds: int | ArrayLike = 5,
    seed: int = 0,
) -> Floats:
    """Codes for training rows, each from the other folds. `folds` is a count or a label per row."""
    same_index(categories=categories, y=y, folds=folds)
    table = _table(categories)
    target = _target(y, len(table))
    if isinstance(folds, int | np.integer):
        folds = np.random.default_rng(seed).permutation(len(table)) % max(int(folds), 1)
    names, fold = labels("folds", folds, len(table))
    if len(names) < 2:
        raise ValueError("folds: cross-fitting needs at least two folds and two rows")
    encoded = np.empty(len(table))
    for held in (fold == k for k in range(len(names))):
        encoding = TargetEncoding(smooth).fit(table[~held], target[~held])
        encoded[held] = encoding.transform(table[held])
    return encoded


def _shrink(group: Ints, y: Floats, row_prior: Floats, smooth: float | str) -> Floats:
    n = np.bincount(group)
    mean, prior = np.bincount(group, y) / n, np.bincount(group, row_prior) / n
    squares = np.bincount(group, (y - mean[group]) ** 2)
    if smooth == "auto":
        within, between = squares / n, y.var()
    elif smooth == "pooled":
        if len(n) == len(y):  # with one row each, noise cannot be told from real differences
            return prior
        within = squares.sum() / (len(y) - len(n))
        between = max(0, (n @ (mean - prior) ** 2 - len(n) * within) / len(y))
    else:
        within, between = np.full(len(n), smooth), 1
    weight = n * between / (n * between + within) if between else 0
    return np.asarray(weight * mean + (1 - weight) * prior)


def _groups(table: "pd.DataFrame") -> list[Ints]:
    """Each row's category at each level. One label under two parents is two categories."""
    paths = [list(table.columns[: depth + 1]) for depth in range(table.shape[1])]
    return [table.groupby(path, sort=False, dropna=False).ngroup().to_numpy() for path in paths]


def _table(categories: ArrayLike) -> "pd.DataFrame":
    import pandas as pd

    array = np.asarray(categories, dtype=object)
    if array.ndim not in (1, 2) or not array.size:
        raise ValueError(f"categories has shape {array.shape}: give a label, or a path, per row")
    return pd.DataFrame(array, dtype=object)


def _target(y: ArrayLike, rows: int) -> Floats:
    target = numbers("y", y)
    if target.shape != (rows,):
        raise ValueError(f"y has shape {target.shape}: give {rows} numbers, one per row")
    return target
