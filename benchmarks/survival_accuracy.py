"""Every survival model, with default arguments, on the GBSG2 trial: docs/survival-models.md."""

import numpy as np
from sksurv.datasets import load_gbsg2
from timing import head, row

from kb.methods import survival

MODELS = (
    "Cox Weibull MTLR DiscreteTime RandomSurvivalForest DeepSurv NeuralMTLR DeepHit DRSA".split()
)
FOLDS, RESAMPLES = 5, 1000
TIMES = np.linspace(180, 1825, 50)  # days


def gbsg2():
    table, outcome = load_gbsg2()
    columns = [table[name] for name in ("age", "tsize", "pnodes", "progrec", "estrec")]
    columns += [table.horTh == "yes", table.menostat == "Post"]
    columns += [table.tgrade == "II", table.tgrade == "III"]
    return np.column_stack(columns).astype(float), outcome["time"], outcome["cens"]


def held_out(model, X, time, event, fold):
    """Each subject's risk and curve, from a fit that never saw that subject's fold."""
    risk, curves = np.empty(len(X)), np.empty((len(X), len(TIMES)))
    for held in (fold == k for k in range(FOLDS)):
        fitted = model().fit(X[~held], time[~held], event[~held])
        risk[held] = fitted.predict_risk(X[held])
        curves[held] = fitted.predict_survival(X[held], TIMES)
    return risk, curves


class Pooled:
    """One Kaplan-Meier curve for everybody."""

    def fit(self, X, time, event):
        self.curve = survival.kaplan_meier(time, event)
        return self

    def predict_risk(self, X):
        return np.zeros(len(X))

    def predict_survival(self, X, times):
        return np.tile(self.curve.at(times), (len(X), 1))


def scores(time, event, fold, risk, curves):
    # Risks from different fits are on different scales, so pairs are compared within a fold.
    folds = (fold == k for k in range(FOLDS))
    c_index = np.mean([survival.concordance(time[f], event[f], risk[f]) for f in folds])
    return c_index, survival.integrated_brier_score(time, event, curves, TIMES)


def with_interval(values, form):
    """The first value is the data's own; the rest are its resamples'."""
    low, high = np.quantile(values[1:], [0.025, 0.975])
    return f"{values[0]:{form}} ({low:{form}} to {high:{form}})"


def main():
    X, time, event = gbsg2()
    rng = np.random.default_rng(0)
    fold = rng.permutation(len(X)) % FOLDS
    samples = [np.arange(len(X)), *rng.integers(len(X), size=(RESAMPLES, len(X)))]

    def resampled(model):
        columns = time, event, fold, *held_out(model, X, time, event, fold)
        return np.transpose([scores(*(column[rows] for column in columns)) for rows in samples])

    def show(name, result):
        against = [with_interval(v, "+.3f") if v.any() else "" for v in result - cox]
        row(name, *(with_interval(v, ".3f") for v in result), *against)

    cox = resampled(survival.Cox)
    head("model", "C-index", "integrated Brier score", "C-index minus Cox's", "Brier minus Cox's")
    show("pooled Kaplan-Meier", resampled(Pooled))
    for name in MODELS:
        try:
            show(f"`{name}`", resampled(getattr(survival, name)))
        except ImportError as error:
            row(f"`{name}`", f"not run: {error}", "", "", "")


if __name__ == "__main__":
    main()
