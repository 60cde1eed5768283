"""What the models of notes share: a label, a weight and a classifier for each horizon t.

    label 1, weight 1/G(t)     still followed after t
    label 0, weight 1/G(T-)    died at T ≤ t
    left out                   censored by t, so that the label is unknown

G is the Kaplan-Meier chance of remaining uncensored, as in the Brier score. The weights assume
that censoring depends neither on the note nor on the time of death.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from kb.methods.survival.censoring import censoring_weights
from kb.methods.survival.inputs import Bools, Floats, outcome
from kb.methods.survival.inputs import horizons as checked_horizons

Classifier = Callable[[list[str]], Floats]  # each note's chance of outliving one horizon


class PerHorizon(ABC):
    """A subclass says how one classifier is fitted."""

    def __init__(self, horizons: ArrayLike) -> None:
        self.horizons = np.atleast_1d(checked_horizons(horizons))
        if not self.horizons.size:
            raise ValueError("horizons is empty: give at least one time")
        self._classifiers: list[Classifier] = []

    def fit(self, notes: Iterable[str], time: ArrayLike, event: ArrayLike) -> Self:
        """One note for each subject."""
        texts = _texts(notes)
        time, event = outcome(time, event, notes=notes)
        if len(texts) != len(time):
            raise ValueError(f"notes has length {len(texts)}, but time has length {len(time)}")
        if not any(map(words, texts)):
            raise ValueError("notes holds no words: there is nothing to learn from")
        tasks = []
        for t, weight in zip(
            self.horizons, censoring_weights(time, event, self.horizons).T, strict=True
        ):
            known = np.flatnonzero(weight)
            alive, weight = time[known] > t, weight[known]
            if alive.all() or not alive.any():
                raise ValueError(f"horizon {t:g} needs both a death by then and a survivor")
            tasks.append(([texts[i] for i in known], alive, weight / weight.mean()))
        self._classifiers = [self._fit_one(*task) for task in tasks]
        return self

    def predict_survival(self, notes: Iterable[str]) -> Floats:
        """Subjects × horizons. The classifiers are separate, so a row need not fall."""
        if not self._classifiers:
            raise ValueError(f"this {type(self).__name__} is not fitted: call fit first")
        texts = _texts(notes)
        return np.column_stack([classify(texts) for classify in self._classifiers])

    @abstractmethod
    def _fit_one(self, notes: list[str], alive: Bools, weight: Floats) -> Classifier: ...


def words(note: str) -> list[str]:
    """Runs of letters and digits, in lower case. Short ones stay: "no" and "4" matter."""
    return re.findall(r"\w+", note.casefold())


def _texts(notes: Iterable[str]) -> list[str]:
    # Iterating over a string, a dict or a DataFrame would give letters, keys or column names.
    if isinstance(notes, str | Mapping) or getattr(notes, "ndim", 1) != 1:
        raise ValueError("notes must be a list or one column of texts, one for each subject")
    texts = list(notes)
    if not texts:
        raise ValueError("notes is empty: there must be at least one subject")
    for i, text in enumerate(texts):
        if not isinstance(text, str):
            raise ValueError(f"notes[{i}] is not text: drop or fill in missing notes")
    return texts
