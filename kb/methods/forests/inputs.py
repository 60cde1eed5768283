"""Rows, class labels and settings are checked here, once, before any tree is grown."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kb.methods.survival.features import Features
from kb.methods.survival.inputs import Floats, Ints, numbers, refuse_categories, same_index


class Labelled(NamedTuple):
    """A training set."""

    X: Floats
    features: Features
    classes: NDArray[Any]  # the distinct labels, sorted
    codes: Ints  # each row's position in `classes`

    @classmethod
    def of(cls, X: ArrayLike, y: ArrayLike) -> Self:
        """Check the rows and their labels against each other."""
        same_index(X=X, y=y)
        matrix, (classes, codes) = table(X), _classes(y)
        if len(codes) != len(matrix):
            raise ValueError(f"y has length {len(codes)}, but X has {len(matrix)} rows")
        return cls(matrix, Features.of(X, len(matrix)), classes, codes)


def table(X: ArrayLike) -> Floats:
    """Finite numbers, rows × features."""
    refuse_categories(X)
    matrix = numbers("X", X)
    if matrix.ndim != 2 or not matrix.size:
        raise ValueError(f"X has shape {matrix.shape}: give rows × features, at least one of each")
    return matrix


def _classes(y: ArrayLike) -> tuple[NDArray[Any], Ints]:
    labels = np.asarray(y)
    if labels.ndim != 1:
        raise ValueError(f"y has shape {labels.shape}: give one label per row")
    try:
        # As objects, because NumPy turns the NaN in a list of text into the label "nan".
        distinct = np.unique(np.asarray(y, object))
    except TypeError:
        raise ValueError("y has missing or mixed labels: give all text or all numbers") from None
    for label in distinct:
        if label is None or (isinstance(label, float) and not label.is_integer()):
            raise ValueError(f"y holds {label}: give class labels, as text or whole numbers")
    return np.unique(labels, return_inverse=True)
