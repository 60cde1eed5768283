"""Informer: sparse attention for long time series, and the baselines to judge it by."""

from typing import TYPE_CHECKING

from kb.methods.attention.baselines import baseline_forecasts
from kb.methods.attention.series import simulated_traffic, windows
from kb.methods.lazy import lazy_exports

__all__ = [
    "Distil",
    "Informer",
    "baseline_forecasts",
    "prob_sparse_attention",
    "simulated_traffic",
    "windows",
]

if TYPE_CHECKING:
    from kb.methods.attention.informer import Distil, Informer
    from kb.methods.attention.prob_sparse import prob_sparse_attention
else:
    __getattr__ = lazy_exports(
        __name__,
        {"Distil": "informer", "Informer": "informer", "prob_sparse_attention": "prob_sparse"},
    )
