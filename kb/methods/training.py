"""The one training loop for every network: gradient steps on shuffled batches, stopped early.

Some rows are held out. After each pass over the rest their loss is measured, and the weights
that are kept are those of the pass at which it was lowest. This module needs PyTorch.
"""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import pairwise
from math import inf, isfinite
from typing import TypeVar

import torch
from torch import Tensor, nn

from kb.methods.counts import require_count

Network = TypeVar("Network", bound=nn.Module)

# AdamW shrinks the weights apart from the gradient, while SGD adds an L2 penalty to the loss.
WEIGHT_DECAY = {"adamw": 1.0, "sgd": 0.01}
MOMENTUM = 0.9


@dataclass(frozen=True)
class Training:
    """How to train. On one machine, the same settings and data give the same weights."""

    epochs: int = 200  # at most
    patience: int = 10  # epochs without a new lowest validation loss
    batch_size: int = 256
    learning_rate: float = 0.005
    weight_decay: float | None = None  # of weights, not biases; by default as in WEIGHT_DECAY
    validation: float = 0.15  # the share held out; if that is no row, the training loss decides
    shuffle_split: bool = True  # False holds out the last rows, as a time series needs
    seed: int = 0
    optimiser: str = "adamw"  # or "sgd", with Nesterov momentum

    def __post_init__(self) -> None:
        for name in ("epochs", "patience", "batch_size"):
            require_count(name, getattr(self, name))
        require_count("seed", self.seed, least=0)
        if not 0 < self.learning_rate < inf:
            raise ValueError(f"learning_rate is {self.learning_rate!r}: give a number above 0")
        if self.optimiser not in WEIGHT_DECAY:
            raise ValueError(f'optimiser is {self.optimiser!r}: give "adamw" or "sgd"')
        if self.weight_decay is not None and not 0 <= self.weight_decay < inf:
            raise ValueError(f"weight_decay is {self.weight_decay!r}: give a number, 0 or more")
        if not 0 <= self.validation < 1:
            raise ValueError(f"validation is {self.validation!r}: give a share from 0 to under 1")


def train(
    build: Callable[[], Network],
    loss: Callable[..., Tensor],
    data: Sequence[Tensor],
    settings: Training,
) -> tuple[Network, list[float]]:
    """The best network, in evaluation mode, and the validation loss after each epoch.

    Each tensor of `data` has one row per example, and `loss(network, *batch)` is a mean over the
    batch. `build` is called here so that the seed also decides the starting weights.
    """
    with torch.random.fork_rng(devices=[]), torch.enable_grad():
        torch.default_generator.manual_seed(int(settings.seed))
        network = build()
        fitted, held_out = _split(len(data[0]), settings)
        optimiser = _optimiser(network, settings)

        def loss_of(rows: Tensor) -> Tensor:
            return loss(network, *(tensor[rows] for tensor in data))

        history: list[float] = []
        for epoch in range(settings.epochs):
            network.train()
            for rows in _batches(fitted[torch.randperm(len(fitted))], settings.batch_size):
                optimiser.zero_grad()
                torch.autograd.backward(loss_of(rows))
                optimiser.step()
            network.eval()
            history.append(_mean_loss(loss_of, held_out, settings.batch_size))
            best_epoch = history.index(min(history))
            if best_epoch == epoch:
                best = deepcopy(network.state_dict())
            elif epoch - best_epoch >= settings.patience:
                break
    network.load_state_dict(best)
    return network, history


def perceptron(inputs: int, hidden: Sequence[int], outputs: int | None = None) -> nn.Sequential:
    """A ReLU layer for each hidden width, then a linear layer if there are `outputs`."""
    for width in hidden:
        require_count("a width in hidden", width)
    widths = [inputs, *hidden]
    layers = nn.Sequential()
    for before, after in pairwise(widths):
        layers.extend([nn.Linear(before, after), nn.ReLU()])
    return layers if outputs is None else layers.append(nn.Linear(widths[-1], outputs))


def with_dropout(network: Network, share: float) -> Network:
    """The same network, which while it trains drops this share of each ReLU layer's units."""
    for layers in [module for module in network.modules() if isinstance(module, nn.Sequential)]:
        for k, layer in enumerate(layers):
            if share and isinstance(layer, nn.ReLU):
                layers[k] = nn.Sequential(layer, nn.Dropout(share))
    return network


def _optimiser(network: nn.Module, settings: Training) -> torch.optim.Optimizer:
    """Biases carry the base rates, which decay would pull towards an even split."""
    groups: list[dict[str, object]] = [
        {"params": [p for p in network.parameters() if p.ndim > 1]},
        {"params": [p for p in network.parameters() if p.ndim <= 1], "weight_decay": 0},
    ]
    rate, decay = settings.learning_rate, settings.weight_decay
    decay = WEIGHT_DECAY[settings.optimiser] if decay is None else decay
    if settings.optimiser == "sgd":
        return torch.optim.SGD(groups, rate, MOMENTUM, weight_decay=decay, nesterov=True)
    return torch.optim.AdamW(groups, rate, weight_decay=decay)


def _split(examples: int, settings: Training) -> tuple[Tensor, Tensor]:
    rows = torch.randperm(examples) if settings.shuffle_split else torch.arange(examples)
    fitted = examples - int(examples * settings.validation)
    return rows[:fitted], rows[fitted:] if fitted < examples else rows


def _batches(rows: Tensor, size: int) -> Sequence[Tensor]:
    """Of near-equal sizes: a last batch of two or three rows would take a wild step."""
    return rows.tensor_split(-(-len(rows) // size))


def _mean_loss(loss_of: Callable[[Tensor], Tensor], rows: Tensor, size: int) -> float:
    with torch.no_grad():
        total = sum(float(loss_of(batch)) * len(batch) for batch in _batches(rows, size))
    if not isfinite(total):
        raise ValueError(f"training diverged, to a loss of {total}: lower learning_rate")
    return total / len(rows)
