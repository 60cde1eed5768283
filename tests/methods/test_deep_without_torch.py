"""What goes with the neural models but needs no PyTorch: their scores and the install message."""

import subprocess
import sys

import numpy as np
import pytest

from kb.methods import survival


def test_a_missing_torch_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "kb.methods.survival.drsa", raising=False)
    with pytest.raises(ModuleNotFoundError, match=r'pip install "\.\[deep\]"') as caught:
        _ = survival.DRSA
    assert caught.value.name == "torch"
    assert not hasattr(survival, "NoSuchModel")


def test_import_star_leaves_out_the_networks():
    code = (
        "import sys; sys.modules['torch'] = None; from kb.methods.survival import *; print(dir())"
    )
    names = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "'Cox'" in names and "'DRSA'" not in names


@pytest.mark.parametrize("of", [1, 2])
def test_time_dependent_concordance_against_every_pair(of):
    rng = np.random.default_rng(0)
    time, cause, F = rng.integers(0, 8, 80), rng.integers(0, 3, 80), rng.random((80, 6)).round(1)
    credits = [
        (np.sign(F[i, time[i]] - F[j, time[i]]) + 1) / 2
        for i in np.flatnonzero((cause == of) & (time < 6))
        for j in np.flatnonzero((time > time[i]) | (time == time[i]) & (cause != of))
    ]
    ours = survival.time_dependent_concordance(time, cause, F, range(6), of=of)
    assert ours == pytest.approx(np.mean(credits))


def test_no_comparable_pairs():
    with pytest.raises(survival.NoComparablePairsError):
        survival.time_dependent_concordance([1, 2], [2, 1], [[0.1], [0.2]], [2])


def test_likelihood_scores_by_hand():
    data = [0.5, 2, 9, 0, 1.5, 2], [1, 1, 1, 0, 0, 0], [[0.9, 0.6]] * 6, [1, 2]
    logs = np.log([0.1, 0.3, 0.6, 1, 0.9, 0.6])
    assert survival.anlp(*data) == pytest.approx(-logs[:3].mean())
    assert survival.censored_log_likelihood(*data) == pytest.approx(logs.mean())
    assert survival.anlp([1], [1], [[1]], [1]) == np.inf


@pytest.mark.parametrize(
    ("event", "curve", "times", "message"),
    [
        (0, [0.9, 0.6], [1, 2], "at least one event"),
        (1, [0.6, 0.9], [1, 2], "cannot rise"),
        (1, [0.9, 0.6], [2, 1], "must increase"),
        (1, [0.9], [1, 2], "shape"),
    ],
)
def test_anlp_names_bad_input(event, curve, times, message):
    with pytest.raises(ValueError, match=message):
        survival.anlp([1], [event], [curve], times)
