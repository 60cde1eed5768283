"""Every binned model under heavy dropout, against Kaplan-Meier and a known truth."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from kb.methods import survival


@pytest.fixture(params=["MTLR", "DiscreteTime", "NeuralMTLR", "DeepHit", "DRSA"])
def model(request):
    if request.param not in ("MTLR", "DiscreteTime"):
        pytest.importorskip("torch")
    return getattr(survival, request.param)


def simulate(rows, effect=0, seed=1):
    """Most subjects drop out long before their event."""
    rng = np.random.default_rng(seed)
    x = rng.integers(0, 2, (rows, 1))
    true_time, dropout = rng.exponential(20 / (1 + effect * x[:, 0])), rng.uniform(0, 10, rows)
    return x, np.minimum(true_time, dropout), true_time <= dropout


def test_wide_intervals_give_kaplan_meier_at_and_between_the_cuts(model):
    x, time, event = simulate(3000)
    times = np.linspace(0, 11, 45)
    (curve,) = model(bins=3).fit(0 * x, time, event).predict_survival([[0]], times)
    assert_allclose(curve, survival.kaplan_meier(time, event).at(times), atol=0.03)


def test_each_group_gets_its_own_tail():
    times = np.array([2, 5, 7, 9])
    fitted = survival.MTLR().fit(*simulate(40_000, effect=2))
    truth = np.exp([-times / 20, -3 * times / 20])
    assert_allclose(fitted.predict_survival([[0], [1]], times), truth, atol=0.02)


def test_given_cuts_are_kept_unless_no_event_leads_up_to_them(model):
    x, time, event = simulate(3000)
    fitted = model(cuts=[0, 2, 6]).fit(0 * x, time, event)
    assert fitted.cuts_.tolist() == [2, 6]
    expected = survival.kaplan_meier(time, event).at([2, 6, 6])
    assert_allclose(fitted.predict_survival([[0]], [2, 6, 9]), [expected], atol=0.03)


@pytest.mark.parametrize("cuts", [[], [2, 1], [-1, 2], [[1, 2]], [1, np.nan]])
def test_bad_cuts_are_named(cuts):
    with pytest.raises(ValueError, match="cuts"):
        survival.MTLR(cuts=cuts)


def test_the_order_of_the_rows_does_not_decide_between_tied_censorings():
    x, time, event = simulate(500, effect=2)
    forward, backward = (
        survival.MTLR(bins=3).fit(x[::step], np.ceil(time)[::step], event[::step]).weights_
        for step in (1, -1)
    )
    assert_allclose(forward, backward, atol=1e-4)


@pytest.mark.parametrize("times", [[5, 9.5], [5, 9.5, 40], np.arange(1, 11)])
def test_the_truth_has_the_best_likelihood(times):
    _, time, event = simulate(50_000)

    def score(rate):
        curves = np.tile(np.exp(-rate * np.array(times) / 20), (len(time), 1))
        return survival.censored_log_likelihood(time, event, curves, times)

    assert max([0.95, 1, 1.05], key=score) == 1
