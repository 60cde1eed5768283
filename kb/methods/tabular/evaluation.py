"""How a tuned model does on held-out rows, and which inputs it leans on."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn import metrics
from sklearn.model_selection import GridSearchCV

from kb.methods.survival.inputs import Floats, Ints, labels, same_index
from kb.methods.tabular.severity import binary


def evaluate(
    model: GridSearchCV, X: pd.DataFrame, y: ArrayLike, period: ArrayLike | None = None
) -> pd.DataFrame:
    """AUROC, precision, recall, specificity and F1, for all rows and for each period.

    The last four call a patient severe above a probability of 0.5, or the SVM's margin of 0.
    A score with nothing to divide by is NaN.
    """
    same_index(X=X, y=y, period=period)
    outcome, called, risk = binary(y, len(X)), model.predict(X), _risk(model, X)
    names, code = ([], np.empty(0)) if period is None else labels("period", period, len(X))
    groups = [np.full(len(X), True), *(code == k for k in range(len(names)))]
    scores = [_scores(outcome[rows], risk[rows], called[rows]) for rows in groups]
    return pd.DataFrame(scores, index=["all", *names])


def roc_curve(model: GridSearchCV, X: pd.DataFrame, y: ArrayLike) -> pd.DataFrame:
    """The share of mild and of severe patients called severe, as the threshold falls.

    A threshold is a probability, or the SVM's margin. The area under the curve is the AUROC.
    """
    same_index(X=X, y=y)
    curve = metrics.roc_curve(binary(y, len(X), least=1), _risk(model, X))
    names = "false_positive_rate", "true_positive_rate", "threshold"
    return pd.DataFrame(dict(zip(names, curve, strict=True)))


def importances(model: GridSearchCV) -> pd.Series:
    """Largest first: XGBoost's gain, the forest's Gini, or a standardised coefficient's size."""
    fitted = model.best_estimator_["model"]
    if hasattr(fitted, "feature_importances_"):
        values = fitted.feature_importances_
    elif hasattr(fitted, "coef_"):
        values = np.abs(fitted.coef_[0])
    else:
        raise ValueError("model is a kernel SVM, which has no importances: use another model")
    names = model.best_estimator_["prepare"].scaler_.feature_names_in_
    return pd.Series(values, index=names).sort_values(ascending=False)


def _risk(model: GridSearchCV, X: pd.DataFrame) -> Floats:
    if hasattr(model, "predict_proba"):
        return np.asarray(model.predict_proba(X)[:, 1])
    return np.asarray(model.decision_function(X))


def _scores(y: Ints, risk: Floats, called: Ints) -> dict[str, float]:
    tn, fp, fn, tp = np.bincount(2 * y + called, minlength=4)
    with np.errstate(invalid="ignore"):
        return {
            "n": len(y),
            "auroc": metrics.roc_auc_score(y, risk) if 0 < y.sum() < len(y) else np.nan,
            "precision": tp / (tp + fp),
            "recall": tp / (tp + fn),
            "specificity": tn / (tn + fp),
            "f1": 2 * tp / (2 * tp + fp + fn),
        }
