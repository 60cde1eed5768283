"""Penalised Cox regression: the lasso, ridge, and the elastic net between them.

With n rows, standardised columns, λ = penalty and α = l1_ratio, `Cox` minimises

    -log L(β) / n + λ (α Σ |βₖ| + (1 - α) / 2 Σ βₖ²)

The lasso (α = 1) holds a coefficient at exactly 0 unless its score per row passes λ. Ridge
(α = 0) shrinks them all. Either has an answer where the plain model has none: with collinear
columns, separation, or more columns than events. These are the λ and α of R's glmnet.

Simon, Friedman, Hastie and Tibshirani (2011), Regularization Paths for Cox's Proportional Hazards
Model via Coordinate Descent, Journal of Statistical Software 39(5). doi:10.18637/jss.v039.i05
The objective is theirs. The solver is not: it writes β as β⁺ - β⁻, both at least 0, which makes
|β| the smooth β⁺ + β⁻, and leaves the bounds to L-BFGS-B.

```python
import numpy as np

from kb.methods.survival import Cox

# Simulated: only the first two of eight columns matter.
rng = np.random.default_rng(0)
X = rng.normal(size=(400, 8))
time = rng.exponential(np.exp(-X[:, 0] + X[:, 1] / 2))

for penalty in 0, 0.02, 0.15:
    coef = Cox(penalty=penalty, l1_ratio=1).fit(X, time, np.ones(400)).coef_
    print(f"penalty {penalty:<4}", *(f"{b:5.2f}" if b else "    ." for b in coef))
assert list(np.flatnonzero(coef)) == [0, 1]
```
"""

import numpy as np

from kb.methods.survival.errors import ConvergenceError
from kb.methods.survival.inputs import Floats
from kb.methods.survival.partial_likelihood import PartialLikelihood


def maximise_penalised(
    likelihood: PartialLikelihood, rows: int, columns: int, l1: float, l2: float
) -> Floats:
    """The β that maximises log L / rows - l1 Σ |β| - l2 / 2 Σ β²."""
    from scipy.optimize import Bounds, minimize

    def loss(parts: Floats) -> tuple[float, Floats]:
        beta = parts[:columns] - parts[columns:]
        value, score = likelihood.gradient(beta)
        penalty, slope = l1 * parts.sum() + l2 / 2 * beta @ beta, l2 * beta - score / rows
        return penalty - value / rows, l1 + np.append(slope, -slope)

    options = {"gtol": 1e-9, "ftol": 0}
    start, bounds = np.zeros(2 * columns), Bounds(0, np.inf)
    with np.errstate(all="ignore"):  # a trial step may overflow
        result = minimize(loss, start, method="L-BFGS-B", jac=True, bounds=bounds, options=options)
    # At the optimum the gradient is 0, except where it pushes a part against its bound.
    if not np.abs(np.minimum(result.x, result.jac)).max() < 1e-6:
        raise ConvergenceError("the penalised Cox model did not converge: try a larger penalty")
    return np.asarray(result.x[:columns] - result.x[columns:])
