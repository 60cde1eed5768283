"""Newton's method for a concave log likelihood, naming the columns that have no estimate."""

from collections.abc import Callable

import numpy as np

from kb.methods.survival.errors import CollinearColumnsError, SeparationError
from kb.methods.survival.inputs import Floats
from kb.methods.survival.partial_likelihood import Derivatives

Likelihood = Callable[[Floats], Derivatives]


def maximise(
    likelihood: Likelihood, names: list[str], spread: Floats
) -> tuple[Floats, Derivatives]:
    """The best coefficients and the derivatives there. `spread` is each column's range."""
    beta = np.zeros(len(names))
    here = likelihood(beta)
    _require_independent(here.information, names)
    for _ in range(100):
        step = np.linalg.solve(here.information, here.score).astype(np.float64)
        gain, moves = step @ here.score, np.abs(step) * spread
        if gain < 1e-16 and moves.max() < 1e-3:
            return beta, here
        # Near a maximum the steps vanish with the gain. Towards infinity they keep their length.
        if gain < 1e-10 and moves.max() > 0.5:
            break
        if not (better := _halve(likelihood, beta, step, here.value)):
            break
        beta, here = better
    growing = [name for name, move in zip(names, moves, strict=True) if move > moves.max() / 100]
    raise SeparationError(
        f"separation: the likelihood keeps rising as the coefficient of {', '.join(growing)} "
        "grows, as when a group has no events. Drop the column, or merge its rare values"
    )


def _halve(
    likelihood: Likelihood, beta: Floats, step: Floats, value: float
) -> tuple[Floats, Derivatives] | None:
    """The first of step, step / 2, step / 4 … that does no harm beyond rounding."""
    for halvings in range(40):
        trial = beta + step / 2**halvings
        with np.errstate(all="ignore"):
            there = likelihood(trial)
        usable = all(np.isfinite(part).all() for part in there)
        rises = usable and there.value >= value - 1e-12 * (1 + abs(value))
        if rises and _curves_every_way(there.information):
            return trial, there
    return None


def _curves_every_way(information: Floats) -> bool:
    """Whether it is positive definite beyond rounding, so that a step can be solved for."""
    values = np.linalg.eigvalsh(information)
    return bool(values[0] > 1e-15 * values[-1])


def _require_independent(information: Floats, names: list[str]) -> None:
    """Regress each column on those before it, within the risk sets."""
    tolerance = 1e-11 * max(1, information.diagonal().max())
    for k, name in enumerate(names):
        weights = np.linalg.solve(information[:k, :k], information[:k, k])
        if information[k, k] - weights @ information[:k, k] < tolerance:
            others = ", ".join(names[j] for j in np.flatnonzero(np.abs(weights) > 1e-6))
            fault = f"collinear with {others}" if others else "constant"
            raise CollinearColumnsError(f"{name} is {fault} among those at risk: drop it from X")
