"""The person-period table by hand, and the model against R, Kaplan-Meier and a known truth."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from kb.methods.survival import DiscreteTime, kaplan_meier, person_period
from kb.methods.survival.logistic import Logistic


class Shares:
    """The share of ones among identical rows."""

    def fit(self, X, y):
        self.X, self.y = X, y

    def predict_proba(self, X):
        share = np.array([self.y[(row == self.X).all(axis=1)].mean() for row in X])
        return np.column_stack([1 - share, share])


def simulate(rows):
    rng = np.random.default_rng(0)
    true_time, censor = rng.exponential(1, rows), rng.exponential(1, rows)
    return np.zeros((rows, 1)), np.minimum(true_time, censor), true_time <= censor


def test_the_table_by_hand():
    # Kaplan-Meier's second hazard is 1/3, so one of the two censored in it counts as surviving.
    table = person_period([2, 3, 0, 2.5, 3.5, 9], [1, 1, 0, 0, 0, 1], cuts=[2, 4])
    labels = [table.event[table.subject == i].tolist() for i in range(6)]
    assert labels == [[1], [0, 1], [], [0], [0, 0], [0, 0]]
    assert table.interval.tolist() == [0, 0, 1, 0, 0, 1, 0, 1]


def test_the_default_classifier_is_r_glm():
    x, y = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3], [0, 0, 1, 1, 0, 1, 0, 1, 1, 0]
    # Repeating the rows leaves the optimum of glm(y ~ x, binomial) alone, and swamps the penalty.
    fit = Logistic().fit(np.tile(np.column_stack([np.ones(10), x]), (1000, 1)), np.tile(y, 1000))
    assert_allclose(fit.coef_, [-1.96225068, 0.51924384], atol=1e-4)


def test_any_classifier_will_do_and_a_cut_at_each_event_is_kaplan_meier():
    X, time, event = simulate(80)
    time, given = time.round(1), Shares()
    model = DiscreteTime(given, bins=80).fit(X, time, event)
    times = np.linspace(0, 4, 33)
    assert_allclose(model.predict_survival([[0]], times), [kaplan_meier(time, event).at(times)])
    assert not vars(given)


def test_wide_intervals_are_not_biased_by_censoring():
    model = DiscreteTime(bins=4).fit(*simulate(40_000))
    cuts = model.cuts_[:-1]
    assert_allclose(model.predict_survival([[0]], cuts), [np.exp(-cuts)], atol=0.01)


def test_tuning_rejects_too_few_intervals():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(500, 1))
    model = DiscreteTime(bins=[1, 2, 12]).fit(
        x, rng.exponential(np.exp(-2 * x[:, 0])), np.ones(500)
    )
    assert model.scores_[1] > model.scores_[2] > model.scores_[12]
    assert model.bins_ == len(model.cuts_) == 12


@pytest.mark.parametrize(
    ("time", "event", "expected"),
    [
        ([1, 2, 3], [0, 0, 0], [1, 1]),
        ([2], [1], [1, 0]),
        ([0, 2, 2], [0, 1, 1], [1, 0]),
        ([1, 2, 3, 4, 5], [1, 1, 1, 1, 1], [0.8, 0.6]),
    ],
)
def test_awkward_outcomes(time, event, expected):
    model = DiscreteTime().fit(np.ones((len(time), 1)), time, event)
    assert_allclose(model.predict_survival([[1]], [1, 2]), [expected], atol=0.01)


def test_bad_arguments_are_named():
    for bins in (0, 2.5, [], "ten"):
        with pytest.raises(ValueError, match="bins"):
            DiscreteTime(bins=bins)
    with pytest.raises(ValueError, match="classifier"):
        DiscreteTime(20)
    with pytest.raises(ValueError, match="cuts"):
        person_period([1], [1], [2, 1])


@pytest.mark.parametrize("output", [[0.5], [[-1, 2]], [[np.nan, np.nan]]])
def test_a_classifier_that_returns_no_chances_is_named(output, monkeypatch):
    monkeypatch.setattr(Shares, "predict_proba", lambda self, X: output)
    with pytest.raises(ValueError, match="predict_proba"):
        DiscreteTime(Shares(), bins=3).fit(*simulate(30)).predict_risk([[0]])
