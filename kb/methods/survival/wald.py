"""Intervals and p-values for estimates that are close to normally distributed."""

from typing import TYPE_CHECKING

import numpy as np

from kb.methods.survival.inputs import Floats

if TYPE_CHECKING:
    import pandas as pd


def normal_quantile(level: float) -> float:
    """How many standard errors a two-sided interval reaches to each side: 1.96 for 0.95."""
    from statistics import NormalDist

    if not 0 < level < 1:
        raise ValueError(f"level is {level}: give a fraction between 0 and 1, such as 0.95")
    return NormalDist().inv_cdf((1 + level) / 2)


def hazard_ratios(names: list[str], coef: Floats, error: Floats, level: float) -> "pd.DataFrame":
    """A row for each coefficient. `lower` and `upper` bound the hazard ratio."""
    import pandas as pd
    from scipy.special import ndtr

    reach = normal_quantile(level) * error
    with np.errstate(over="ignore"):  # a column in tiny units has a vast ratio per unit
        columns = {
            "coef": coef,
            "hazard_ratio": np.exp(coef),
            "standard_error": error,
            "lower": np.exp(coef - reach),
            "upper": np.exp(coef + reach),
            "p": 2 * ndtr(-np.abs(coef) / error),
        }
    return pd.DataFrame(columns, index=names)
