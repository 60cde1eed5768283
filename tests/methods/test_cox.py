"""Cox and the recurrent-event models, against values that r_values.R computed."""

import json
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from kb.methods import survival
from kb.methods.survival import CollinearColumnsError, Cox, SeparationError

R = json.loads(Path(__file__).with_name("r_values.json").read_text(encoding="utf-8"))
TIED = R["cox"]["tied"]
OUTCOME = TIED["time"], TIED["event"]
BLADDER = pd.DataFrame(R["recurrent"]["rows"]).sample(frac=1, random_state=0)
RECURRENT = {
    "andersen_gill": survival.andersen_gill,
    "pwp": survival.pwp,
    "pwp_gap": partial(survival.pwp, gap=True),
    "wlw": survival.wlw,
}
assert_close = partial(np.testing.assert_allclose, rtol=1e-6, atol=1e-8)
each_tie_rule = pytest.mark.parametrize("ties", ["efron", "breslow"])


def assert_agrees(model, r):
    assert_close(model.coef_, r["coef"])
    assert_close(model.standard_error_, r["se"])
    assert_close(model.robust_standard_error_, r["robust"])
    assert_close(model.log_likelihood_, r["loglik"])


def history(rows):
    return rows.start, rows.stop, rows.event, rows.id


@each_tie_rule
@pytest.mark.parametrize("case", R["cox"].values(), ids=R["cox"])
def test_cox(case, ties):
    options = {name: case.get(name) for name in ("start", "strata", "cluster")}
    model, r = Cox(ties).fit(case["X"], case["time"], case["event"], **options), case[ties]
    assert_agrees(model, r)
    zero, stratum = np.zeros((1, len(r["coef"]))), "b" if "strata" in case else None
    times = np.add(r["times"], 1e-9)  # R's are rounded
    assert_close(model.cumulative_hazard(zero, times, stratum)[0], r["baseline"])
    expected = np.exp(-np.exp(sum(r["coef"])) * np.array(r["baseline"]))
    assert_close(model.predict_survival(zero + 1, times, stratum)[0], expected)


@each_tie_rule
def test_the_baseline_of_given_risks(ties):
    r = TIED[ties]
    baseline = survival.baseline_hazard(*OUTCOME, np.dot(TIED["X"], r["coef"]), ties=ties)
    assert_close(baseline.at(r["times"]), r["baseline"])


@each_tie_rule
@pytest.mark.parametrize("name", RECURRENT)
@pytest.mark.parametrize("split", [False, True])
def test_recurrent_events_in_any_order_and_cut_anywhere(name, ties, split):
    rows = BLADDER
    if split:
        middle = (rows.start + rows.stop) / 2
        rows = pd.concat([rows.assign(start=middle), rows.assign(stop=middle, event=0)])
    model = RECURRENT[name](rows[["rx", "number"]], *history(rows), ties)
    assert_agrees(model, R["recurrent"][name][ties])
    assert model.features_.names == ("rx", "number")


def test_mean_cumulative():
    mean = survival.mean_cumulative(*history(BLADDER))
    assert_close(mean.at(R["recurrent"]["times"]), R["recurrent"]["mean"])


def test_units_and_offsets_do_not_matter():
    model = Cox().fit(np.array(TIED["X"]) * [1e-9, 1] + [0, 1e9], *OUTCOME)
    assert_close(model.coef_ * [1e-9, 1], TIED["efron"]["coef"])


def test_curves_are_steps_and_go_on_past_the_training_data():
    model = Cox().fit(TIED["X"], *OUTCOME)
    curves = model.predict_survival([[0, 0], [1e6, 0]], [0, 1, 1.9, 1e6])
    first, *_, last = TIED["efron"]["baseline"]
    assert_close(curves, [np.exp([0, -first, -first, -last]), [1, 0, 0, 0]])


def test_each_subject_is_conditioned_on_their_own_curve():
    r, X = TIED["efron"], [[0, 0], [1, 0]]
    curves = Cox().fit(TIED["X"], *OUTCOME).predict_curves(X)
    since = np.array(r["baseline"]) - r["baseline"][0]
    expected = np.exp(-np.outer(np.exp(np.dot(X, r["coef"])), since))
    assert_close(survival.conditional_survival(curves, 1, r["times"]), expected)
    halved = np.take(r["times"], np.argmax(expected < 0.5, axis=1))
    assert_close(survival.conditional_median(curves, 1), halved - 1)


@pytest.mark.parametrize(
    ("column", "message"),
    [(lambda X: 0.1, "c is constant"), (lambda X: X.a / 3 - X.b, "c is collinear with a, b")],
)
def test_columns_without_an_estimate_are_named(column, message):
    X = pd.DataFrame(TIED["X"], columns=["a", "b"]).assign(c=column)
    with pytest.raises(CollinearColumnsError, match=message):
        Cox().fit(X, *OUTCOME)


def test_a_column_that_repeats_the_strata_is_named():
    with pytest.raises(CollinearColumnsError, match="column 1 is constant"):
        Cox().fit(TIED["X"], *OUTCOME, strata=np.array(TIED["X"])[:, 1])


@pytest.mark.parametrize("n", [8, 60, 3000])
@pytest.mark.parametrize("kind", ["no events", "all first", "in order"])
def test_separation_is_named(kind, n):
    time, noise = np.arange(n), np.random.default_rng(0).normal(size=n)
    event = time % 3 > 0
    bad = {"no events": ~event, "all first": time < n / 2, "in order": -time}[kind]
    with pytest.raises(SeparationError, match="bad"):
        Cox().fit(pd.DataFrame({"noise": noise, "bad": bad}), time, event)


@each_tie_rule
@pytest.mark.parametrize("slope", [-20, 4, 20])
def test_a_trend_that_everyone_shares_changes_nothing(slope, ties):
    rng = np.random.default_rng(0)
    x = rng.normal(size=200)
    death = rng.exponential(8 * np.exp(-0.7 * x)).round(1) + 0.1
    who, start = np.nonzero(np.arange(20) < death[:, None] - 0.01)
    stop, event = np.minimum(start + 1, death[who]), death[who] < start + 1.01
    flat, steep = (
        Cox(ties).fit((x[who] + b * start)[:, None], stop, event, start=start, cluster=who)
        for b in (0, slope)
    )
    assert_close(steep.summary(), flat.summary(), rtol=1e-5)


def test_a_failed_refit_leaves_the_model_as_it_was():
    model = Cox().fit(TIED["X"], *OUTCOME)
    before = model.predict_survival(TIED["X"], [2, 5])
    with pytest.raises(CollinearColumnsError):
        model.fit(np.array(TIED["X"]) * [100, 0], *OUTCOME)
    with pytest.raises(ValueError, match="cluster"):
        model.fit(np.array(TIED["X"]) * 100, *OUTCOME, cluster=[1])
    assert (model.predict_survival(TIED["X"], [2, 5]) == before).all()
