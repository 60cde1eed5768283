"""What every survival model can do, so that one piece of code compares them all."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import copy
from functools import wraps
from typing import Any, Self, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from kb.methods.survival.features import Features
from kb.methods.survival.inputs import Bools, Floats, horizons, outcome
from kb.methods.survival.step import Curves

Fit = TypeVar("Fit", bound=Callable[..., Any])


def all_or_nothing(fit: Fit) -> Fit:
    """Fit a copy first, so that a fit that fails leaves the model as it was."""

    @wraps(fit)
    def guarded(model: object, *args: object, **options: object) -> object:
        vars(model).update(vars(fit(copy(model), *args, **options)))
        return model

    return cast(Fit, guarded)


class SurvivalModel(ABC):
    """Checks and standardises the input; a subclass sees only Z, the standardised features."""

    features_: Features

    @abstractmethod
    def fit(self, X: ArrayLike, time: ArrayLike, event: ArrayLike) -> Self:
        """Learn from features (subjects × columns) and outcomes."""

    def predict_survival(self, X: ArrayLike, times: ArrayLike) -> Floats:
        """Each subject's chance of outliving each time: subjects × times."""
        return self.predict_curves(X).at(np.atleast_1d(horizons(times)))

    def predict_curves(self, X: ArrayLike) -> Curves:
        """Each subject's whole survival curve."""
        return self._curves(self._standardise(X))

    def predict_risk(self, X: ArrayLike) -> Floats:
        """One number per subject; higher means an earlier event."""
        return self._risk(self._standardise(X))

    @abstractmethod
    def _curves(self, Z: Floats) -> Curves:
        """One survival curve per row."""

    @abstractmethod
    def _risk(self, Z: Floats) -> Floats:
        """One number per row."""

    def _training_data(
        self, X: ArrayLike, time: ArrayLike, event: ArrayLike, **beside: object
    ) -> tuple[Floats, Floats, Bools]:
        time, event = outcome(time, event, X=X, **beside)
        self.features_ = Features.of(X, len(time))
        return self.features_.standardise(X), time, event

    def _standardise(self, X: ArrayLike) -> Floats:
        return self._fitted().standardise(X)

    def _fitted(self) -> Features:
        if not hasattr(self, "features_"):
            raise ValueError(f"this {type(self).__name__} is not fitted: call fit(X, time, event)")
        return self.features_
