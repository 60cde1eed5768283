"""The severity pipeline learns from training rows alone, and finds a simulation's truth."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from kb.methods import tabular

metrics = pytest.importorskip("sklearn.metrics")
pytest.importorskip("xgboost")

X, Y, PERIOD, _ = tabular.simulated_admissions(400, seed=0)


def test_preparation_by_hand():
    train = pd.DataFrame(
        {
            "sodium": [130, 140, 144] + [None] * 17,  # exactly 15%
            "rare": [1, 2] + [None] * 18,
            "ferritin": [900] * 10 + [None] * 10,
            "payer": ["a"] * 10 + ["b"] * 6 + [None] * 4,
        }
    )
    fitted = tabular.Preparation({"ferritin": 100}).fit(train)
    new = pd.DataFrame({"payer": ["b", "new"], "ferritin": None, "sodium": [None, 1], "rare": 5})
    assert fitted.encode(new).to_dict("list") == {
        "sodium": [140, 1],
        "ferritin": [100, 100],
        "payer=b": [1, 0],
        "payer=(missing)": [0, 0],
    }
    assert fitted.transform(new).ferritin.tolist() == [-1, -1]  # mean 500, deviation 400


def test_the_split_is_stratified():
    y = np.arange(1000) < 100
    train, test = tabular.hold_out(y)
    assert (train ^ test).all() and (test.sum(), y[test].sum()) == (300, 30)


def test_every_fit_sees_only_its_own_training_rows(monkeypatch):
    seen, fit = [], tabular.Preparation.fit

    def spy(self, X, y=None):
        seen.append(set(X.index))
        return fit(self, X, y)

    monkeypatch.setattr(tabular.Preparation, "fit", spy)
    train, test = tabular.hold_out(Y)
    model = tabular.tune(X[train], Y[train], "logistic")
    tabular.evaluate(model, X[test], Y[test])
    rows = X.index[train]
    assert seen == [set(rows[inside]) for inside, _ in model.cv.split(rows, Y[train])] + [set(rows)]


@pytest.mark.parametrize("name", tabular.MODELS)
def test_held_out_rows_cannot_change_what_a_fold_learns(name):
    def search(table):
        model = tabular.tune(table, Y, name, grid={})
        model.set_params(scoring=lambda fitted, *_: fingerprint(fitted), refit=False)
        return model.fit(table, Y)

    def fingerprint(fitted):
        return float(getattr(fitted, "decision_function", fitted.predict)(X).sum())

    clean = search(X)
    _, held = next(clean.cv.split(X, Y))
    poisoned = X.copy()
    poisoned.loc[held, ["urea", "ferritin", "il6", "payer"]] = [1e6, 1e6, 1e6, "new"]
    before, after = (
        [model.cv_results_[f"split{k}_test_score"][0] for k in range(5)]
        for model in (clean, search(poisoned))
    )
    assert before[0] == after[0] and before[1:] != after[1:]


def test_scores_by_hand():
    risk = np.array([0.9, 0.4, 0.3, 0.6, 0.2, 0.1])
    model = SimpleNamespace(predict=lambda _: risk > 0.5, decision_function=lambda _: risk)
    scores = tabular.evaluate(model, X[:6], [1, 1, 1, 0, 0, 0], list("aaaabb"))
    assert scores.loc["all"].tolist() == pytest.approx([6, 7 / 9, 1 / 2, 1 / 3, 2 / 3, 2 / 5])
    assert scores.auroc["a"] == pytest.approx(1 / 3)
    assert scores.loc["b"].dropna().to_dict() == {"n": 2, "specificity": 1}


def test_labels_that_xgboost_forbids_in_names():
    table = X.assign(band=np.where(X.spo2 < 89, "<89", "[89, 100]"))
    assert "band=<89" in tabular.importances(tabular.tune(table, Y, "xgboost", grid={}))


def test_pca_equals_the_singular_vectors_of_the_training_rows():
    table = X[["age", "spo2", "breathing"]]
    z = ((table - table[:300].mean()) / table[:300].std(ddof=0)).to_numpy()
    expected = z[300:] @ np.linalg.svd(z[:300])[2][:2].T
    assert np.allclose(abs(tabular.embed(table[:300]).transform(table[300:])), abs(expected))


@pytest.mark.parametrize(
    ("table", "y", "options", "message"),
    [
        (X, Y + 1, {}, "use 1 for severe"),
        (X, Y[1:], {}, "y has shape"),
        (X, Y * 0, {}, "each outcome"),
        (X.to_numpy(), Y, {}, "DataFrame"),
        (X.assign(died=Y), pd.Series(Y, name="died"), {}, "holds the outcome"),
        (X.assign(age=np.inf), Y, {}, "'age'.*infinite"),
        (X.astype({"age": str}), Y, {}, "'age'.*as text"),
        (X.assign(day=pd.Timestamp("2020-03-01")), Y, {}, "'day'.*times"),
        (X, Y, {"normal": {"feritin": 1}}, "feritin"),
        (X, Y, {"present": 15}, "present"),
    ],
)
def test_bad_input_is_named(table, y, options, message):
    with pytest.raises(ValueError, match=message):
        tabular.tune(table, y, "l2", **options)


@pytest.mark.slow
@pytest.mark.parametrize("name", tabular.MODELS)
def test_each_model_nears_the_true_risk(name):
    gaps = []
    for seed in range(3):
        table, y, _, risk = tabular.simulated_admissions(2000, seed)
        train, test = tabular.hold_out(y, seed=seed)
        model = tabular.tune(table[train], y[train], name, seed=seed)
        found = tabular.evaluate(model, table[test], y[test]).auroc["all"]
        gaps.append(metrics.roc_auc_score(y[test], risk[test]) - found)
    # A line cannot follow the U-shaped effect of blood pressure.
    assert 0 < np.mean(gaps) < (0.09 if name in ("logistic", "l1", "l2") else 0.06)


@pytest.mark.slow
def test_umap_places_new_rows_in_their_cluster():
    pytest.importorskip("umap")
    group = np.arange(200) % 2
    table = pd.DataFrame(np.random.default_rng(0).normal(6 * group[:, None], size=(200, 5)))
    fitted = tabular.embed(table[:150], "umap", dimensions=3)
    old, new = fitted.transform(table[:150]), fitted.transform(table[150:])
    nearest = np.linalg.norm(new[:, None] - old, axis=2).argmin(axis=1)
    assert new.shape == (50, 3) and (group[nearest] == group[150:]).all()


@pytest.mark.parametrize("name", ["logistic", "svm"])
def test_the_roc_curve_counts_the_patients_above_each_threshold(name):
    model = tabular.tune(X, Y, name, grid={})
    curve = tabular.roc_curve(model, X, Y)
    risk = model.decision_function(X) if name == "svm" else model.predict_proba(X)[:, 1]
    called = risk[:, None] >= curve.threshold.to_numpy()
    assert list(curve.true_positive_rate) == pytest.approx(called[Y == 1].mean(axis=0))
    assert list(curve.false_positive_rate) == pytest.approx(called[Y == 0].mean(axis=0))
    area = np.trapezoid(curve.true_positive_rate, curve.false_positive_rate)
    assert area == pytest.approx(tabular.evaluate(model, X, Y).auroc["all"])


def test_forward_selection_agrees_with_scikit_learn():
    from sklearn import feature_selection, linear_model, model_selection

    numbers = X[["systolic", "age", "breathing", "spo2"]]
    theirs = feature_selection.SequentialFeatureSelector(
        linear_model.LogisticRegression(C=np.inf),
        tol=0.005,
        scoring="roc_auc",
        cv=model_selection.StratifiedKFold(5, shuffle=True, random_state=0),
    ).fit((numbers - numbers.mean()) / numbers.std(), Y)
    ours = tabular.forward_selection(numbers.assign(constant="a", empty=np.nan), Y)
    assert set(ours.index) == set(theirs.get_feature_names_out())
    assert ours.is_monotonic_increasing


def test_outcomes_in_another_order_are_refused():
    with pytest.raises(ValueError, match="different pandas indexes"):
        tabular.tune(X, pd.Series(Y)[::-1], "logistic")
