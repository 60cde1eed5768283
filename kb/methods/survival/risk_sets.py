"""Who is at risk, who has the event and who is censored, at each distinct time."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kb.methods.survival.inputs import Bools, Floats, require

ROUNDING = float(np.sqrt(np.finfo(float).eps))
Counts = NDArray[Any]  # whole numbers, unless the subjects have weights


class RiskSets(NamedTuple):
    """One row per distinct time, ascending. A subject censored at t is still at risk at t."""

    time: Floats
    at_risk: Counts
    events: Counts
    censored: Counts


def risk_sets(time: Floats, event: Bools, *, exact: bool = False) -> RiskSets:
    """Count checked outcomes. Times that differ only by rounding are tied, unless `exact`."""
    ordered = np.sort(time)
    first = np.flatnonzero(np.diff(ordered, prepend=-np.inf))
    if not exact:
        first = first[_stands_apart(ordered[first])]
    distinct = ordered[first]
    earlier_events = np.searchsorted(np.sort(time[event]), distinct)
    events = np.diff(earlier_events, append=np.count_nonzero(event))
    leaving = np.diff(first, append=len(time))
    return RiskSets(distinct, len(time) - first, events, leaving - events)


def weighted_risk_sets(
    time: Floats, event: Bools, start: Floats | None, weight: Counts
) -> RiskSets:
    """The same, where each row counts `weight` times and is at risk only after its `start`."""
    distinct, row = np.unique(time, return_inverse=True)
    events, censored = (np.bincount(row, weight * kind) for kind in (event, ~event))
    at_risk = np.cumsum((events + censored)[::-1])[::-1]
    if start is not None:
        entering = np.bincount(distinct.searchsorted(start, "right"), weight, len(distinct) + 1)
        at_risk = np.maximum(at_risk - np.cumsum(entering[::-1])[-2::-1], events + censored)
    return RiskSets(distinct, *(n.astype(weight.dtype) for n in (at_risk, events, censored)))


def tie_up(time: Floats, start: Floats | None = None) -> tuple[Floats, Floats | None]:
    """Both again, with values that differ only by rounding moved to the earliest of them."""
    pooled = time if start is None else np.concatenate([time, start])
    distinct, index = np.unique(pooled, return_inverse=True)
    tied = np.maximum.accumulate(np.where(_stands_apart(distinct), distinct, 0))[index]
    if start is None:
        return tied, None
    time, tied_start = np.split(tied, 2)
    require("start", start, tied_start < time, "a row must start before its time, beyond rounding")
    return time, tied_start


def _stands_apart(distinct: Floats) -> Bools:
    """False for a time within rounding of the one before it, as 0.1 + 0.2 is of 0.3."""
    mean = distinct.mean()
    # R's aeqSurv scales by max(1, mean). The cap keeps times in a tiny unit from all being tied.
    scale = min(max(1, mean), 1000 * mean)
    return np.diff(distinct, prepend=-np.inf) > ROUNDING * scale
