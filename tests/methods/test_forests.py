"""The classification forests against definitions, scikit-learn and bad input."""

import numpy as np
import pytest

from kb.methods.forests import (
    LifelongForest,
    LumberJack,
    RandomForest,
    classical_mds,
    forest_kernel,
    gaussian_xor,
    proximity,
    trunk,
)
from kb.methods.forests.classifier import Sample
from kb.methods.forests.inputs import Labelled
from kb.methods.forests.lumberjack import sparse_projections

each_forest = pytest.mark.parametrize("forest", [RandomForest, LumberJack])
X4, Y4 = [[0], [1], [2], [3]], [0, 0, 1, 1]


def test_the_gain_is_the_fall_in_weighted_gini_impurity():
    rng = np.random.default_rng(0)
    y, weight = rng.integers(3, size=30), rng.integers(1, 4, 30)
    rows, order = np.arange(5, 25), np.array([rng.permutation(20) for _ in range(3)])

    def impurity(part):
        counts = np.bincount(y[part], weight[part])
        return counts.sum() * (1 - ((counts / counts.sum()) ** 2).sum())

    expected = [
        [impurity(rows) - impurity(rows[o[:k]]) - impurity(rows[o[k:]]) for k in range(1, 20)]
        for o in order
    ]
    gain = Sample.of(Labelled.of(np.zeros((30, 1)), y), weight).gini(rows, order)
    assert np.allclose(gain, expected)


def test_probabilities_are_close_to_those_of_scikit_learn():
    ensemble = pytest.importorskip("sklearn.ensemble")
    (X, y), (new, _) = trunk(200, features=4), trunk(500, features=4, seed=1)
    theirs = ensemble.RandomForestClassifier(300, random_state=0).fit(X, y).predict_proba(new)
    assert abs(RandomForest(300).fit(X, y).predict_proba(new) - theirs).mean() < 0.025


def test_projections_are_sparse_signed_and_skip_constant_columns():
    rng = np.random.default_rng(0)
    drawn = sparse_projections(5000, 3)(np.c_[np.ones(5), rng.random((5, 20))], rng)
    assert set(drawn.flat) == {-1, 0, 1}
    assert drawn.any(axis=1).all()
    assert not drawn[:, 0].any()
    assert abs(drawn).sum(axis=1).mean() == pytest.approx(3, abs=0.1)


@each_forest
def test_units_and_origins_do_not_matter(forest):
    (X, y), (new, _) = trunk(100, features=3), trunk(300, features=3, seed=1)
    scale = np.array([1e-6, 1, 1e6])
    moved = forest(10).fit((X + 50) * scale, y).predict_proba((new + 50) * scale)
    assert np.allclose(moved, forest(10).fit(X, y).predict_proba(new))


@each_forest
def test_text_labels_and_repeated_rows(forest):
    X = np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], 20, axis=0)
    y = np.repeat(["c", "a", "b", "c"], 20)
    assert (forest(20).fit(X, y).predict(X) == y).all()


@each_forest
def test_constant_columns_leave_the_class_shares(forest):
    shares = forest(200).fit(np.ones((40, 2)), [0] * 30 + [1] * 10).predict_proba([[5, 5]])
    assert np.allclose(shares, [[0.75, 0.25]], atol=0.02)


def test_proximity_by_hand():
    leaves = [[1, 1, 3, 2], [1, 2, 3, 2], [2, 2, 4, 1]]
    assert proximity(leaves).tolist() == [[1, 0.75, 0], [0.75, 1, 0.25], [0, 0.25, 1]]


def test_mds_of_euclidean_distances_gives_the_principal_components():
    X = np.random.default_rng(0).normal(size=(30, 4))
    U, s, _ = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    found = classical_mds(np.linalg.norm(X[:, None] - X, axis=2), 3)
    assert np.allclose(found * np.sign(found[0]), (U * s * np.sign(U[0]))[:, :3])


def test_a_later_task_has_its_own_classes_and_may_use_a_column_that_was_constant():
    X, _ = gaussian_xor(300)
    forest = LifelongForest().add_task("first", X * [1, 0], X[:, 0] > 0)
    labels = np.where(X[:, 1] > 0, "up", "down")
    assert (forest.add_task("second", X, labels).predict("second", X) == labels).mean() > 0.95
    assert (forest.predict("first", X * [1, 0]) == (X[:, 0] > 0)).mean() > 0.95


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: RandomForest(trees=0), "trees is 0"),
        (lambda: LumberJack(nonzeros=0.5), "nonzeros is 0.5"),
        (lambda: LumberJack().predict(X4), "call fit first"),
        (lambda: LumberJack().fit(X4, [0, 1]), "y has length 2, but X has 4"),
        (lambda: LumberJack().fit(X4, [0, 1, 1, np.nan]), "y holds nan"),
        (lambda: LumberJack().fit(X4, [0, 1, 1, 0.5]), "y holds 0.5"),
        (lambda: LumberJack().fit(X4, ["a", "b", "a", np.nan]), "y has missing"),
        (lambda: LumberJack().fit([[0], [np.nan]], [0, 1]), "missing and infinite"),
        (lambda: LumberJack(1).fit(X4, Y4).predict([[0, 1]]), "X has 2 columns"),
        (lambda: forest_kernel(X4), "lower min_leaf"),
        (lambda: forest_kernel(np.zeros((10_001, 1))), "at most 10,000"),
        (lambda: classical_mds(np.eye(3)), "0 on the diagonal"),
        (lambda: classical_mds(X4), "square"),
        (lambda: LifelongForest().predict("a", X4), "not among those added"),
        (lambda: LifelongForest().add_task(1, X4, Y4).add_task(1, X4, Y4), "already learned"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_oblique_trees_carry_a_slanted_boundary_to_the_next_task():
    units = 10.0 ** np.arange(10)
    (X, y), (few, labels), (new, truth) = trunk(200), trunk(40, seed=1), trunk(2000, seed=2)

    def error(oblique):
        forest = LifelongForest(trees=30, oblique=oblique).add_task("first", X * units, y)
        forest.add_task("swapped", few * units, 1 - labels)
        return (forest.predict("swapped", new * units) == truth).mean()

    assert error(oblique=True) < 0.85 * error(oblique=False)
