"""The columns that a model was fitted on, and how to put new rows on the same scale."""

from itertools import compress
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from kb.methods.survival.inputs import Floats, numbers, refuse_categories


class Features(NamedTuple):
    """The name, mean and standard deviation of each column of the training data."""

    names: tuple[str, ...] | None  # None unless X was a DataFrame
    mean: Floats
    scale: Floats  # infinite for a constant column, which therefore always standardises to 0

    @classmethod
    def of(cls, X: ArrayLike, subjects: int) -> Self:
        """Measure the training data."""
        matrix = _matrix(X)
        if len(matrix) != subjects:
            raise ValueError(f"X has length {len(matrix)}, but time has length {subjects}")
        # Rounding leaves the deviation of a constant column near 0 rather than at it.
        varies = np.ptp(matrix, axis=0) > 1e-14 * np.abs(matrix[0])
        return cls(_names(X), matrix.mean(axis=0), np.where(varies, matrix.std(axis=0), np.inf))

    @property
    def labels(self) -> list[str]:
        """Every column, by name or else by position."""
        return list(self.names or (f"column {k}" for k in range(len(self.mean))))

    @property
    def constant(self) -> list[str]:
        """The columns that never varied, by name or else by position."""
        return list(compress(self.labels, np.isinf(self.scale)))

    def standardise(self, X: ArrayLike) -> Floats:
        """X, in standard deviations from the training mean."""
        matrix, names = _matrix(X), _names(X)
        if names and self.names and names != self.names:
            raise ValueError(
                f"X has the columns {list(names)}: give those of the fit, {list(self.names)}, "
                "in that order"
            )
        if matrix.shape[1] != len(self.mean):
            raise ValueError(f"X has {matrix.shape[1]} columns, but the fit had {len(self.mean)}")
        return (matrix - self.mean) / self.scale


def _matrix(X: ArrayLike) -> Floats:
    refuse_categories(X)
    matrix = numbers("X", X)
    if matrix.ndim != 2:
        raise ValueError(
            f"X has shape {matrix.shape}: give one row per subject and one column per feature"
        )
    return matrix


def _names(X: ArrayLike) -> tuple[str, ...] | None:
    columns = getattr(X, "columns", None)
    return None if columns is None else tuple(map(str, columns))
