"""The training loop and the neural models, on small inputs with known answers."""

from functools import partial

import numpy as np
import pytest

from kb.methods import survival

torch = pytest.importorskip("torch")
from kb.methods.survival.deephit import ranking_loss  # noqa: E402
from kb.methods.survival.deepsurv import partial_likelihood_loss  # noqa: E402
from kb.methods.survival.drsa import chain_rule  # noqa: E402
from kb.methods.training import Training, perceptron, train  # noqa: E402

MODELS = [survival.DeepSurv, survival.NeuralMTLR, survival.DeepHit, survival.DRSA]
each_model = pytest.mark.parametrize("model", MODELS)
BRIEF = Training(epochs=3)
X, TIME, EVENT, _ = survival.linear_cohort(200)


def squared_error(network, x, y):
    return ((network(x) - y) ** 2).mean()


def test_training_stops_early_and_keeps_the_best_epoch():
    # The held-out rows contradict the rest, so every epoch is worse than the one before.
    x, y = torch.ones(10, 1), torch.tensor([[9.0]] * 8 + [[-9.0]] * 2)
    settings = Training(patience=4, validation=0.2, shuffle_split=False)
    network, history = train(lambda: perceptron(1, [], 1), squared_error, [x, y], settings)
    assert len(history) == 5
    assert squared_error(network, x[8:], y[8:]).item() == history[0] < history[-1]


def test_sgd_takes_a_nesterov_step_with_an_l2_penalty():
    def start():
        network = torch.nn.Linear(1, 1, bias=False)
        torch.nn.init.ones_(network.weight)
        return network

    settings = Training(epochs=1, learning_rate=0.1, validation=0, optimiser="sgd")
    network, _ = train(start, squared_error, [torch.ones(1, 1), torch.zeros(1, 1)], settings)
    assert network.weight.item() == pytest.approx(1 - 0.1 * (1 + 0.9) * (2 + 0.01))


@pytest.mark.parametrize("model", [*MODELS, partial(survival.BranchedDeepSurv, 5)])
def test_dropout_acts_in_training_and_not_in_prediction(model):
    plain, dropped = (model(training=BRIEF, dropout=p).fit(X, TIME, EVENT) for p in (0, 0.5))
    assert (dropped.predict_risk(X) == dropped.predict_risk(X)).all()
    assert (dropped.predict_risk(X) != plain.predict_risk(X)).any()


def test_divergence_is_reported():
    data = [torch.ones(4, 1), torch.full((4, 1), 1e30)]
    with pytest.raises(ValueError, match="diverged"):
        train(lambda: perceptron(1, [], 1), squared_error, data, BRIEF)


@each_model
def test_the_seed_alone_decides_and_global_state_is_untouched(model):
    def risk(seed):
        return model(training=Training(epochs=2, seed=seed)).fit(X, TIME, EVENT).predict_risk(X)

    before, first = torch.get_rng_state(), risk(0)
    assert torch.equal(before, torch.get_rng_state())
    torch.rand(1)
    assert (risk(0) == first).all()
    assert (risk(1) != first).any()


@pytest.mark.parametrize(("features", "parameters"), [(10, 951), (25, 1326)])
def test_deepsurv_parameter_counts(features, parameters):
    model = survival.DeepSurv([25, 25], BRIEF).fit(
        np.eye(features), range(features), [1] * features
    )
    assert sum(p.numel() for p in model.network_.parameters()) == parameters


def test_partial_likelihood_by_hand_with_a_tie():
    g = torch.tensor([[3.0], [1], [4], [2]]).log()
    loss = partial_likelihood_loss(g, torch.tensor([2, 1, 3, 2]), torch.tensor([1, 1, 0, 1]))
    assert loss.item() == pytest.approx(-np.log(1 / 10 * 3 / 9 * 2 / 9) / 4)


def test_chain_rule_by_hand():
    probability = chain_rule(torch.tensor([[0.2, 0.5]]).logit()).exp()
    assert probability[0].tolist() == pytest.approx([0.2, 0.4, 0.4])


def test_ranking_loss_by_hand():
    incidence = torch.tensor(
        [[[0.1, 0.2], [0.5, 0.6]], [[0.3, 0.7], [0.2, 0.3]], [[0.1, 0.3], [0.4, 0.5]]]
    )
    loss = ranking_loss(incidence, torch.tensor([0, 1, 2]), torch.tensor([2, 1, 0]), sigma=0.1)
    assert loss.item() == pytest.approx(np.exp([-3, -1, -4]).mean(), rel=1e-5)


@pytest.mark.parametrize("model", MODELS[1:])
def test_without_information_curves_reach_kaplan_meier(model):
    time, event = [1, 1, 2, 2, 3, 3], [1, 0, 1, 0, 1, 0]
    exact = Training(validation=0, epochs=300, learning_rate=0.02)
    fitted = model(training=exact).fit(np.ones((6, 1)), time, event)
    curve = fitted.predict_survival([[1]], [0.5, 1, 1.9, 2, 9])[0]
    assert curve == pytest.approx([1, 5 / 6, 5 / 6, 5 / 8, 5 / 16], abs=0.01)


@each_model
def test_all_censored_survive(model):
    fitted = model(training=BRIEF).fit(X, TIME, np.zeros(200))
    assert (fitted.predict_survival(X, [0, 1e6]) == 1).all()
    assert np.isfinite(fitted.predict_risk(X)).all()


@each_model
def test_one_subject(model):
    curve = model().fit([[1]], [5], [1]).predict_survival([[1]], [4, 5])[0]
    after = np.exp(-1) if model is survival.DeepSurv else 0  # Breslow's curve is exp(-H)
    assert curve == pytest.approx([1, after], abs=0.02)


@each_model
def test_units_reversed_views_and_censoring_at_zero(model):
    time, event = np.append(TIME[1:], 0)[::-1], np.append(EVENT[1:], False)[::-1]
    plain = model(training=BRIEF).fit(X, time, event).predict_survival(X, [1, 4])
    scaled = model(training=BRIEF).fit(X * 1e6, time * 1e9, event)
    assert scaled.predict_survival(X * 1e6, [1e9, 4e9]) == pytest.approx(plain, abs=1e-4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: survival.DeepHit().fit([[0], [1]], [1, 2], [1, 2]), r"event\[1\] is 2.*causes="),
        (lambda: survival.DeepHit().predict_incidence(X, 1, of=2), "of is 2"),
        (lambda: survival.DeepSurv().predict_risk(X), "not fitted"),
        (lambda: survival.DeepSurv(hidden=25), "hidden is 25"),
        (lambda: survival.DeepSurv(hidden=[0]).fit(X, TIME, EVENT), "hidden is 0"),
        (lambda: survival.DRSA(bins=0), "bins is 0"),
        (lambda: survival.DRSA().fit(X[:, :0], TIME, EVENT), "no columns"),
        (lambda: survival.BranchedDeepSurv(5, "sum"), "join is 'sum'"),
        (lambda: survival.BranchedDeepSurv(10).fit(X, TIME, EVENT), "demographics is 10"),
        (lambda: Training(optimiser="adam"), "optimiser is 'adam'"),
        (lambda: survival.DRSA(dropout=1), "dropout is 1"),
        (lambda: Training(validation=1), "validation is 1"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
