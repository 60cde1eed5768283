"""What the methods accept, and what they say about the rest."""

import re

import numpy as np
import pandas as pd
import pytest

from kb.methods import forests, survival, tabular
from kb.methods.survival import MTLR, brier_score, concordance, integrated_brier_score, kaplan_meier

TWO = [1, 2], [1, 1]


def refuses(message):
    return pytest.raises(ValueError, match=re.escape(message))


@pytest.mark.parametrize(
    "method",
    [
        kaplan_meier,
        lambda time, event: brier_score(time, event, [0.5, 0.5], 1),
        lambda time, event: concordance(time, event, [1, 2]),
        lambda time, event: MTLR().fit([[1], [2]], time, event),
    ],
    ids=["kaplan_meier", "brier_score", "concordance", "mtlr"],
)
@pytest.mark.parametrize(
    ("time", "event", "message"),
    [
        ([1, np.nan], [1, 1], "time[1] is NaN"),
        ([1, None], [1, 1], "time[1] is NaN"),
        ([np.inf, 1], [1, 1], "time[0] is inf"),
        ([-1, 2], [1, 1], "time[0] is -1: a time cannot be negative"),
        ([1, 2], [1, 2], "event[1] is 2: use 1 for an event"),
        ([1, 2], [0.5, 1], "event[0] is 0.5"),
        ([1, 2], [1], "event has length 1, but time has length 2"),
        ([], [], "time is empty"),
        ([[1, 2]], [1, 1], "time has shape (1, 2)"),
        ([1, 2], ["dead", "alive"], "event must be plain numbers"),
        ([1, 2], pd.Series([True, None], dtype="boolean"), "event must be plain numbers"),
        (pd.to_timedelta([1, 2], unit="D"), [1, 1], "it holds timedelta64"),
    ],
)
def test_a_bad_outcome_is_named(method, time, event, message):
    with refuses(message):
        method(time, event)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: kaplan_meier(*TWO).at([1, np.nan]), "times[1] is NaN"),
        (lambda: kaplan_meier(*TWO).at(-1), "times is -1"),
        (lambda: kaplan_meier(*TWO).interval(1, level=95), "level is 95"),
        (lambda: concordance(*TWO, [1, np.nan]), "risk[1] is NaN"),
        (lambda: concordance(*TWO, [1]), "risk has length 1"),
        (lambda: brier_score(*TWO, np.ones((3, 2)), [0, 1, 2]), "shape (3, 2), not (2, 3)"),
        (lambda: brier_score(*TWO, [1, 1], [0, 1]), "shape (2,), not (2, 2)"),
        (lambda: brier_score(*TWO, [[1], [80]], [1]), "survival[1, 0] is 80"),
        (lambda: integrated_brier_score(*TWO, [1, 1], [1]), "at least two"),
        (lambda: integrated_brier_score(*TWO, np.ones((2, 2)), [2, 1]), "times must increase"),
        (lambda: MTLR(bins=0), "bins is 0"),
        (lambda: MTLR(penalty=0), "penalty is 0"),
        (lambda: MTLR().predict_risk([[1]]), "not fitted"),
        (lambda: MTLR().fit([1, 2], *TWO), "X has shape (2,)"),
        (lambda: MTLR().fit([[1]], *TWO), "X has length 1"),
        (lambda: MTLR().fit([[1], [np.nan]], *TWO), "X[1, 0] is NaN"),
        (lambda: MTLR().fit([[1], [2]], *TWO).predict_risk([[1, 2]]), "X has 2 columns"),
    ],
)
def test_other_bad_input_is_named(call, message):
    with refuses(message):
        call()


def test_reordered_columns_are_refused():
    X = pd.DataFrame({"age": [50, 60], "size": [2, 1]})
    with refuses("give those of the fit, ['age', 'size']"):
        MTLR().fit(X, *TWO).predict_risk(X[["size", "age"]])


def test_pandas_objects_are_read_by_position():
    time = pd.Series([3, 1, 2], index=[2, 0, 7], dtype="Int64")
    event = pd.Series([False, True, True], index=time.index, dtype="boolean")
    assert kaplan_meier(time, event).at([1, 3]) == pytest.approx([2 / 3, 1 / 3])
    assert concordance(time, event, -time) == 1


ROWS = pd.DataFrame({"x": [1, 0, 1, 0], "time": [1, 2, 3, 4], "event": [1, 1, 0, 1], "zero": 0})
BACK = ROWS[::-1]


@pytest.mark.parametrize(
    "call",
    [
        lambda: kaplan_meier(ROWS.time, BACK.event),
        lambda: kaplan_meier(ROWS.time, ROWS.event, weight=BACK.x),
        lambda: concordance(ROWS.time, ROWS.event, BACK.x),
        lambda: brier_score(ROWS.time, ROWS.event, BACK.x, 2),
        lambda: survival.cumulative_auc(ROWS.time, ROWS.event, BACK.x, 2),
        lambda: survival.log_rank(ROWS.time, ROWS.event, BACK.x),
        lambda: survival.aalen_johansen(ROWS.time, BACK.event),
        lambda: survival.anlp(ROWS.time, ROWS.event, BACK.x, 2),
        lambda: survival.time_dependent_concordance(ROWS.time, ROWS.event, BACK.x, 2),
        lambda: MTLR().fit(BACK[["x"]], ROWS.time, list(ROWS.event)),
        lambda: survival.Cox().fit(ROWS[["x"]], ROWS.time, ROWS.event, strata=BACK.x),
        lambda: survival.pwp(BACK[["x"]], ROWS.zero, ROWS.time, ROWS.event, ROWS.time),
        lambda: forests.RandomForest().fit(BACK[["x"]], ROWS.event),
        lambda: tabular.cross_fit(BACK.x, ROWS.event),
        lambda: tabular.TargetEncoding().fit(BACK.x, ROWS.event),
    ],
)
def test_unequal_indexes_are_refused(call):
    with pytest.raises(ValueError, match=r"different pandas indexes.*\.loc\[.*to_numpy"):
        call()


def test_a_categorical_is_not_fitted_as_a_slope():
    with refuses("categorical columns ['x']: give each level a column with pandas.get_dummies"):
        survival.Cox().fit(ROWS[["x"]].astype("category"), ROWS.time, ROWS.event)
