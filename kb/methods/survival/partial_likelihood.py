"""Cox's partial likelihood, with its derivatives, from running sums.

Row i has weight wᵢ = exp(riskᵢ). Each event j is set against the rows at risk at its time:

    totalⱼ = Σᵢ cᵢⱼ wᵢ             meanⱼ = Σᵢ cᵢⱼ wᵢ zᵢ / totalⱼ
    log L  = Σⱼ riskⱼ - log totalⱼ

cᵢⱼ is 1 for a row at risk and otherwise 0. Efron's correction makes one change: when j is number
l = 0 … d - 1 of d tied events, each of those d rows has cᵢⱼ = 1 - l / d.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from kb.methods.survival.inputs import Bools, Floats, Ints, entry, labels
from kb.methods.survival.risk_sets import tie_up
from kb.methods.survival.segment_tree import SegmentTree

LARGEST_LOG_WEIGHT = 300  # leaves room for sums above it, and for weights e^1000 times smaller


class Derivatives(NamedTuple):
    """The log likelihood, its gradient and minus its Hessian."""

    value: float
    score: Floats
    information: Floats


# A weight for each event, from its time. The test of proportional hazards needs one.
Emphasis = Callable[[Floats], Floats]


class PartialLikelihood:
    """The sum over the strata, each of which has its own risk sets. Z is rows × features."""

    def __init__(
        self,
        Z: Floats,
        time: Floats,
        event: Bools,
        start: ArrayLike | None,
        strata: ArrayLike | None,
        ties: str,
    ) -> None:
        time, start = tie_up(time, None if start is None else entry(start, time))
        self.rows = _rows_by_stratum(time, strata)
        self.parts = [
            (
                Stratum(time[rows], event[rows], None if start is None else start[rows], ties),
                np.ascontiguousarray(Z.take(rows, axis=0).T),
            )
            for rows in self.rows.values()
        ]

    def derivatives(self, beta: Floats, emphasis: Emphasis = np.ones_like) -> Derivatives:
        """All that Newton's method needs."""
        each = (stratum.derivatives(z, beta, emphasis) for stratum, z in self.parts)
        return Derivatives._make(map(sum, zip(*each, strict=True)))

    def gradient(self, beta: Floats) -> tuple[float, Floats]:
        """The value and the score, in time that is linear in the number of features."""
        values, scores = zip(*(stratum.gradient(z, beta) for stratum, z in self.parts), strict=True)
        return sum(values), np.sum(scores, axis=0)


class Stratum:
    """Rows that share a baseline hazard, ordered by time. Rows run along every last axis."""

    def __init__(self, time: Floats, event: Bools, start: Floats | None, ties: str) -> None:
        if ties not in ("efron", "breslow"):
            raise ValueError(f'ties is {ties!r}: give "efron" or "breslow"')
        self.events = np.flatnonzero(event)
        self.event_time = time[self.events]
        self.time, self.first, self.tied = np.unique(
            self.event_time, return_index=True, return_counts=True
        )
        place = np.arange(len(self.events)) - self.first.repeat(self.tied)
        self.left_out = place / self.tied.repeat(self.tied)
        self.corrects = ties == "efron" and self.left_out.any()
        self.late = None
        if start is None:
            self.gone = np.searchsorted(time, self.event_time)
            self.seen = np.searchsorted(self.event_time, time, "right")
        else:
            first, stop = (self.time.searchsorted(edge, "right") for edge in (start, time))
            self.late = SegmentTree(first, stop, len(self.time))

    def over_rows(self, values: Floats) -> Floats:
        """Σᵢ cᵢⱼ valueᵢ for each event j."""
        if self.late:
            total = self.late.over_rows(values).repeat(self.tied, axis=-1)
        else:
            total = _sums_from(values, self.gone)
        if self.corrects:
            total -= self.left_out * self._over_ties(values.take(self.events, axis=-1))
        return total

    def over_events(self, values: Floats) -> Floats:
        """Σⱼ cᵢⱼ valueⱼ for each row i."""
        if self.late:
            total = self.late.over_times(np.add.reduceat(values, self.first, axis=-1))
        else:
            total = np.insert(values, 0, 0, axis=-1).cumsum(axis=-1).take(self.seen, axis=-1)
        if self.corrects:
            total[..., self.events] -= self._over_ties(self.left_out * values)
        return total

    def gradient(self, Z: Floats, beta: Floats) -> tuple[float, Floats]:
        """The value and the score at risk = beta · Z, where Z is features × rows."""
        weight, total = self._weights(Z, beta)
        unexplained = -weight * self.over_events(1 / total)
        unexplained[self.events] += 1
        return np.log(weight[self.events] / total).sum(), Z @ unexplained

    def derivatives(self, Z: Floats, beta: Floats, emphasis: Emphasis) -> Derivatives:
        """The information too, with each event's term weighed by its emphasis."""
        (weight, total), g = self._weights(Z, beta), emphasis(self.event_time)
        mean = self.over_rows(Z * weight) / total
        return Derivatives(
            float(g @ np.log(weight[self.events] / total)),
            (Z.take(self.events, axis=1) - mean) @ g,
            (Z * (weight * self.over_events(g / total))) @ Z.T - (mean * g) @ mean.T,
        )

    def score_residuals(self, Z: Floats, beta: Floats) -> Floats:
        """Each row's share of the score: features × rows."""
        weight, total = self._weights(Z, beta)
        mean = self.over_rows(Z * weight) / total
        residuals = weight * (self.over_events(mean / total) - Z * self.over_events(1 / total))
        tied_mean = self._over_ties(mean) / self.tied.repeat(self.tied)
        residuals[:, self.events] += Z[:, self.events] - tied_mean
        return residuals

    def cumulative_hazard(self, risk: Floats) -> Floats:
        """Σⱼ 1 / totalⱼ up to each of `self.time`: the cumulative hazard at a risk of 0."""
        return np.cumsum(1 / self.over_rows(np.exp(risk)))[self.first + self.tied - 1]

    def _weights(self, Z: Floats, beta: Floats) -> tuple[Floats, Floats]:
        risk = beta @ Z
        weight = np.exp(risk - max(0, risk.max() - LARGEST_LOG_WEIGHT))
        return weight, self.over_rows(weight)

    def _over_ties(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.first, axis=-1).repeat(self.tied, axis=-1)


def _sums_from(values: Floats, first: Ints) -> Floats:
    """The sum of `values[k:]` for each k in `first`."""
    sums = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
    np.cumsum(values[..., ::-1], axis=-1, out=sums[..., 1:])
    remaining: Ints = values.shape[-1] - first
    return sums.take(remaining, axis=-1)


def _rows_by_stratum(time: Floats, strata: ArrayLike | None) -> dict[object, Ints]:
    """Each stratum's rows, in order of time."""
    if strata is None:
        return {None: np.argsort(time)}
    names, codes = labels("strata", strata, len(time))
    rows = np.split(np.lexsort((time, codes)), np.bincount(codes).cumsum()[:-1])
    return dict(zip(names, rows, strict=True))
