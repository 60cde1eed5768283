"""What the neural survival models share: settings, tensors, and a likelihood over intervals."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Self

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from kb.methods.counts import require_count
from kb.methods.survival.inputs import Floats, Ints
from kb.methods.survival.model import SurvivalModel, all_or_nothing
from kb.methods.survival.time_bins import BinnedCurves, Bins, checked_cuts, earliest_interval
from kb.methods.training import Training, train, with_dropout


class IntervalScores(nn.Module):
    """Interval k scores `start`[k] + Σ ψⱼ over j ≥ k, against 0 for the open interval.

    A last layer could give the scores directly, but it trains worse: with the sums, one small
    change to every ψⱼ moves the whole curve.
    """

    def __init__(self, start: Tensor) -> None:
        super().__init__()
        self.start = start

    def forward(self, psi: Tensor) -> Tensor:
        return self.start + psi.flip(1).cumsum(dim=1).flip(1)


class NetworkModel(SurvivalModel):
    """A survival model around one network, which reads the standardised features."""

    network_: nn.Module
    validation_loss_: list[float]  # after each epoch

    def __init__(
        self,
        hidden: Sequence[int] = (25, 25),
        training: Training | None = None,
        *,
        dropout: float = 0,
    ) -> None:
        if np.ndim(hidden) != 1 or not len(hidden):
            raise ValueError(f"hidden is {hidden!r}: give each layer's width, such as [25, 25]")
        if not 0 <= dropout < 1:
            raise ValueError(f"dropout is {dropout!r}: give a share from 0 to under 1")
        self.hidden, self.training, self.dropout = tuple(hidden), training or Training(), dropout

    @abstractmethod
    def _build(self, features: int) -> nn.Module:
        """The untrained network."""

    def _train(self, loss: Callable[..., Tensor], Z: Floats, *outcomes: ArrayLike) -> None:
        """Minimise `loss(network's output, *outcomes)`."""
        if not Z.shape[1]:
            raise ValueError("X has no columns: a network needs at least one feature")
        self.network_, self.validation_loss_ = train(
            lambda: with_dropout(self._build(Z.shape[1]), self.dropout),
            lambda network, z, *rest: loss(network(z), *rest),
            [torch.tensor(Z, dtype=torch.float32), *map(torch.tensor, outcomes)],
            self.training,
        )
        # In single precision, a row's prediction would depend on the rows predicted with it.
        self.network_.double()

    def _output(self, Z: Floats) -> Floats:
        with torch.no_grad():
            return np.asarray(self.network_(torch.tensor(Z)).numpy())


class IntervalNetwork(NetworkModel):
    """A network that gives log P(cell | x), on the intervals of MTLR.

    The cells are the closed intervals for cause 1, the same for each further cause, and last the
    open interval after the final cut.
    """

    cuts_: Floats
    causes = 1

    def __init__(
        self,
        bins: int = 20,
        hidden: Sequence[int] = (32, 32),
        training: Training | None = None,
        *,
        cuts: ArrayLike | None = None,
        dropout: float = 0,
    ) -> None:
        super().__init__(hidden, training, dropout=dropout)
        require_count("bins", bins)
        self.bins, self.cuts = bins, None if cuts is None else checked_cuts(cuts)

    @all_or_nothing
    def fit(self, X: ArrayLike, time: ArrayLike, event: ArrayLike) -> Self:
        """Train until the loss of the held-out subjects stops falling."""
        Z, time, event = self._training_data(X, time, event)
        return self._fit_intervals(Z, time, event.astype(np.intp))

    def _fit_intervals(self, Z: Floats, time: Floats, cause: Ints) -> Self:
        self._bins = Bins.of(time, cause > 0, self.bins, self.cuts)
        self.cuts_ = self._bins.cuts
        if len(self.cuts_):  # with no event there is nothing to learn: every curve stays at 1
            earliest = earliest_interval(time, cause > 0, self.cuts_)
            # An event after the last cut is in the open interval, which has no causes.
            cause = cause * (earliest < len(self.cuts_))
            self._pooled = self._pooled_cells(earliest, cause)
            self._train(self._loss, Z, earliest, cause)
        return self

    def _pooled_cells(self, earliest: Ints, cause: Ints) -> Tensor:
        """log P(cell) with no features, where training starts.

        Few subjects bear on the last cells, so early stopping would leave those half learnt.
        """
        m = len(self.cuts_)
        events = np.bincount(cause * (m + 1) + earliest, minlength=(self.causes + 1) * (m + 1))
        counted = len(cause) - np.bincount(earliest + (cause > 0), minlength=m).cumsum()[:m]
        hazard = events.reshape(-1, m + 1)[1:, :m] / counted
        reached = np.append(1, np.cumprod(1 - hazard.sum(axis=0)))
        cells = np.append(hazard * reached[:-1], reached[-1])
        return torch.tensor(np.log(np.maximum(cells, 0.01 / len(cause))), dtype=torch.float32)

    def _loss(self, log_p: Tensor, earliest: Tensor, cause: Tensor) -> Tensor:
        """Minus the mean log of the probability of the cells in which the event may lie."""
        m = len(self.cuts_)
        cell = torch.arange(log_p.shape[1])
        interval = torch.where(cell < self.causes * m, cell % m, m)
        observed = cell == ((cause - 1) * m + earliest)[:, None]
        possible = torch.where(cause[:, None] > 0, observed, interval >= earliest[:, None])
        return -log_p.masked_fill(~possible, -torch.inf).logsumexp(dim=1).mean()

    def _incidence(self, Z: Floats) -> Floats:
        """The chance of each cause by each cut: subjects × causes × cuts."""
        closed = np.exp(self._output(Z)[:, :-1]) if len(self.cuts_) else np.empty(0)
        return closed.reshape(len(Z), self.causes, len(self.cuts_)).cumsum(axis=2)

    def _curves(self, Z: Floats) -> BinnedCurves:
        return self._bins.curves(np.maximum(1 - self._incidence(Z).sum(axis=1), 0))

    def _risk(self, Z: Floats) -> Floats:
        """Minus the mean survival time, restricted to the last cut."""
        return -self._curves(Z).area()
