r"""Forward selection: start with no input, and keep adding the one that helps most.

Each round tries every remaining column beside those already chosen, and scores it by five-fold
cross-validated AUROC. It stops when the best gains less than `least_gain`. Choosing k of p columns
takes about k × p searches, so give a slow model a small grid.

The scores chose the columns, so they are optimistic: judge the result on held-out rows.

The workbooks of The National COVID Cohort Collaborative: Clinical Characterization and Early
Severity Prediction explore sequential selection, but leave it out of their final models.

```python
from kb.methods.tabular import forward_selection, simulated_admissions

X, severe, _, _ = simulated_admissions(1000, seed=0)
chosen = forward_selection(X[["sodium", "age", "sex", "spo2"]], severe)
print("Simulated: AUROC as each input joins", chosen.round(3).to_string(), sep="\n")
assert list(chosen.index) == ["spo2", "age"]  # sodium and sex are noise
```
"""

from collections.abc import Hashable, Mapping, Sequence

import pandas as pd
from numpy.typing import ArrayLike

from kb.methods.counts import require_count
from kb.methods.tabular.preparation import Preparation
from kb.methods.tabular.severity import tune


def forward_selection(
    X: pd.DataFrame,
    y: ArrayLike,
    model: str = "logistic",
    *,
    most: int = 10,
    least_gain: float = 0.005,
    normal: Mapping[str, float] | None = None,
    grid: Mapping[str, Sequence[object]] | None = None,
    seed: int = 0,
) -> pd.Series:
    """The AUROC after each addition, indexed by the columns in the order in which they joined."""
    require_count("most", most)
    usable = Preparation(normal).fit(X)
    left = [c for c in X if (c in usable.fill_ or c in usable.levels_) and X[c].nunique() > 1]
    chosen: dict[Hashable, float] = {}

    def auroc(column: Hashable) -> float:
        columns = [*chosen, column]
        fill = {c: value for c, value in (normal or {}).items() if c in columns}
        # A column that is common enough overall may fall just short in one fold.
        search = tune(X[columns], y, model, normal=fill, present=0.01, grid=grid, seed=seed)
        return float(search.best_score_)

    while left and len(chosen) < most:
        scores = {column: auroc(column) for column in left}
        best = max(scores, key=scores.__getitem__)
        if scores[best] < max(chosen.values(), default=0.5) + least_gain:
            break
        chosen[best] = scores[best]
        left.remove(best)
    return pd.Series(chosen, name="auroc", dtype=float)
