"""Lists, arrays and pandas objects become checked arrays here, once, before any calculation."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]


def outcome(time: ArrayLike, event: ArrayLike, **beside: object) -> tuple[Floats, Bools]:
    """Each subject's time, and whether it ended in the event rather than in censoring.

    `beside` names the caller's other arguments that have a row for each subject.
    """
    same_index(time=time, event=event, **beside)
    time = per_subject("time", time)
    if not time.size:
        raise ValueError("time is empty: there must be at least one subject")
    require("time", time, time >= 0, "a time cannot be negative")
    code = per_subject("event", event, len(time))
    require("event", code, (code == 0) | (code == 1), "use 1 for an event and 0 for censoring")
    return time, code == 1


def same_index(**arguments: object) -> None:
    """Rows are paired by position, so pandas objects must list the same rows in the same order."""
    indexes = {name: getattr(value, "index", None) for name, value in arguments.items()}
    labelled: list[tuple[str, Any]] = [p for p in indexes.items() if hasattr(p[1], "equals")]
    for (first, one), (second, other) in pairwise(labelled):
        if len(one) == len(other) and not one.equals(other):
            raise ValueError(
                f"{first} and {second} have different pandas indexes: pair the rows by label with "
                f"{second}.loc[{first}.index], or by position with {second}.to_numpy()"
            )


def refuse_categories(X: object) -> None:
    """NumPy would read a Categorical's levels as amounts, and a model would fit them a slope."""
    dtypes = getattr(X, "dtypes", None)
    columns = dtypes.items() if dtypes is not None and hasattr(dtypes, "items") else ()
    if names := [name for name, dtype in columns if dtype.name == "category"]:
        raise ValueError(
            f"X has the categorical columns {names}: give each level a column with pandas."
            "get_dummies(X, drop_first=True), or use astype(float) if the levels are amounts"
        )


def cause_codes(name: str, values: ArrayLike, subjects: int | None = None) -> Floats:
    """How each subject's time ended: 0 for censoring, or else the number of a cause."""
    cause = per_subject(name, values, subjects)
    require(name, cause, (cause >= 0) & (cause % 1 == 0), "use 0 for censoring, or a cause: 1, 2 …")
    return cause


def per_subject(name: str, values: ArrayLike, subjects: int | None = None) -> Floats:
    """One finite number for each subject."""
    array = numbers(name, values)
    if array.ndim != 1:
        raise ValueError(f"{name} has shape {array.shape}: give one value per subject")
    if subjects is not None and len(array) != subjects:
        raise ValueError(f"{name} has length {len(array)}, but time has length {subjects}")
    return array


def horizons(times: ArrayLike) -> Floats:
    """The time, or the list of times, at which to read a curve or a score."""
    array = numbers("times", times)
    if array.ndim > 1:
        raise ValueError(f"times has shape {array.shape}: give one time or a flat list of them")
    require("times", array, array >= 0, "a time cannot be negative")
    return array


def numbers(name: str, values: ArrayLike) -> Floats:
    """Finite floats, of any shape."""
    try:
        array = np.asarray(values)
        # NumPy would cast these in silence: dates to a count of some unit, NaT to -9e18.
        if array.dtype.kind in "mMc":
            raise TypeError(f"it holds {array.dtype}")
        floats = array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be plain numbers, none missing: {error}") from None
    require(name, floats, np.isfinite(floats), "drop or fill in missing and infinite values")
    return floats


def require(name: str, values: Floats, valid: Bools, advice: str) -> None:
    """Raise a ValueError that points at the first value that is not valid."""
    if not valid.all():
        index = np.unravel_index(np.argmin(valid), valid.shape)
        place = f"[{', '.join(map(str, index))}]" if index else ""
        value = "NaN" if np.isnan(values[index]) else f"{values[index]:.15g}"
        raise ValueError(f"{name}{place} is {value}: {advice}")


def labels(name: str, values: ArrayLike, subjects: int) -> tuple[list[object], Ints]:
    """The distinct labels, numbers or text, in order, and which of them each subject has."""
    array = np.asarray(values)
    if array.shape != (subjects,):
        raise ValueError(f"{name} has shape {array.shape}: give {subjects} labels, one per row")
    if array.dtype.kind == "U":
        array = np.asarray(values, dtype=object)  # or a NaN among text would become "nan"
    try:
        distinct, codes = np.unique(array, return_inverse=True)
        complete = all(label is not None and label == label for label in distinct.tolist())
    except TypeError:
        complete = False
    if not complete:
        raise ValueError(f"{name} must be all numbers or all text, none missing")
    return distinct.tolist(), codes


def entry(start: ArrayLike, time: Floats) -> Floats:
    """When each row comes under observation: it is at risk in (start, time]."""
    start = per_subject("start", start, len(time))
    require("start", start, start >= 0, "a time cannot be negative")
    require("start", start, start < time, "a row must start before its time")
    return start
