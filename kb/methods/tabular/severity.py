r"""Severity prediction from the first hospital day, after the N3C cohort study.

Hold out 30% of the patients, stratified by outcome. On the rest, choose each model's settings by
five-fold cross-validated AUROC. The preparation is a step of the pipeline that is searched, so
every fold learns its own columns, medians, levels and scales.

The National COVID Cohort Collaborative: Clinical Characterization and Early Severity Prediction.
The study refines its grids by hand, and does not list them: these coarse ones are this module's.

```python
from kb.methods.tabular import evaluate, hold_out, importances, simulated_admissions, tune

X, severe, period, _ = simulated_admissions(1500, seed=0)
train, test = hold_out(severe)
print("Simulated patients")
for name in ("l2", "xgboost"):
    model = tune(X[train], severe[train], name, normal={"ferritin": 100})
    scores = evaluate(model, X[test], severe[test], period[test])
    top = list(importances(model).index[:3])
    print(f"\n{name}, {model.best_params_}, led by {top}", scores.round(2), sep="\n")
    assert scores.loc["all", "auroc"] > 0.75 and "spo2" in top
```
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold, train_test_split
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

from kb.methods.survival.inputs import Bools, Ints, numbers, require, same_index
from kb.methods.tabular.preparation import Preparation

FOLDS = 5
MODELS: dict[str, Mapping[str, Sequence[object]]] = {
    "logistic": {},
    "l1": {"C": [0.01, 0.1, 1, 10]},
    "l2": {"C": [0.001, 0.01, 0.1, 1, 10]},
    "forest": {"min_samples_leaf": [3, 10, 30]},
    "svm": {"C": [0.1, 1, 10], "gamma": [0.003, 0.03]},
    "xgboost": {"max_depth": [2, 4], "n_estimators": [100, 300]},
}


def hold_out(y: ArrayLike, share: float = 0.3, seed: int = 0) -> tuple[Bools, Bools]:
    """Masks of the training and the test rows, each with the same share of severe outcomes."""
    outcome = binary(y, least=2)
    rows = np.arange(len(outcome))
    _, held = train_test_split(rows, test_size=share, stratify=outcome, random_state=seed)
    test = np.isin(rows, held)
    return ~test, test


def tune(
    X: pd.DataFrame,
    y: ArrayLike,
    model: str,
    *,
    normal: Mapping[str, float] | None = None,
    present: float = 0.15,
    grid: Mapping[str, Sequence[object]] | None = None,
    seed: int = 0,
) -> GridSearchCV:
    """Search one of `MODELS` on training rows, and refit the best settings on them all."""
    if model not in MODELS:
        raise ValueError(f"model is {model!r}: choose one of {', '.join(MODELS)}")
    same_index(X=X, y=y)
    outcome = binary(y, len(X), least=FOLDS)
    if getattr(y, "name", None) in list(getattr(X, "columns", ())):
        raise ValueError("X holds the outcome y as a column: drop it")
    steps = [
        ("prepare", Preparation(normal, present)),
        # XGBoost refuses column names with < or [ in them, as in "age=<50".
        ("unname", FunctionTransformer(np.asarray)),
        ("model", _classifier(model, seed)),
    ]
    settings = MODELS[model] if grid is None else grid
    return GridSearchCV(
        Pipeline(steps),
        {f"model__{name}": values for name, values in settings.items()},
        scoring="roc_auc",
        cv=StratifiedKFold(FOLDS, shuffle=True, random_state=seed),
        error_score="raise",
    ).fit(X, outcome)


def binary(y: ArrayLike, rows: int | None = None, least: int = 0) -> Ints:
    """An outcome of 0 or 1 for each row, with at least `least` of each."""
    outcome = numbers("y", y)
    if outcome.ndim != 1 or rows not in (None, len(outcome)):
        raise ValueError(f"y has shape {outcome.shape}: give one outcome per row of X")
    require("y", outcome, np.isin(outcome, (0, 1)), "use 1 for severe and 0 for the rest")
    if min(outcome.sum(), (1 - outcome).sum()) < least:
        raise ValueError(f"y needs at least {least} rows of each outcome")
    return outcome.astype(np.intp)


def _classifier(model: str, seed: int) -> Any:
    match model:
        case "logistic":
            return LogisticRegression(C=np.inf, max_iter=2000)
        case "l1":
            return LogisticRegression(l1_ratio=1, solver="liblinear", random_state=seed)
        case "l2":
            return LogisticRegression(max_iter=2000)
        case "forest":
            return RandomForestClassifier(random_state=seed)
        case "svm":
            return SVC()
    from xgboost import XGBClassifier

    return XGBClassifier(learning_rate=0.05, importance_type="gain", n_jobs=1, random_state=seed)
