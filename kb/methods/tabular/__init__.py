"""Prediction from tables: a clinical severity pipeline, and target encoding."""

from typing import TYPE_CHECKING

from kb.methods.lazy import lazy_exports
from kb.methods.tabular.target_encoding import TargetEncoding, cross_fit

__all__ = [
    "MODELS",
    "Preparation",
    "TargetEncoding",
    "cross_fit",
    "embed",
    "evaluate",
    "forward_selection",
    "hold_out",
    "importances",
    "roc_curve",
    "simulated_admissions",
    "tune",
    "worst_first_day",
]

if TYPE_CHECKING:
    from kb.methods.tabular.admissions import simulated_admissions
    from kb.methods.tabular.embedding import embed
    from kb.methods.tabular.evaluation import evaluate, importances, roc_curve
    from kb.methods.tabular.first_day import worst_first_day
    from kb.methods.tabular.preparation import Preparation
    from kb.methods.tabular.selection import forward_selection
    from kb.methods.tabular.severity import MODELS, hold_out, tune
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "MODELS": "severity",
            "Preparation": "preparation",
            "embed": "embedding",
            "evaluate": "evaluation",
            "forward_selection": "selection",
            "hold_out": "severity",
            "importances": "evaluation",
            "roc_curve": "evaluation",
            "simulated_admissions": "admissions",
            "tune": "severity",
            "worst_first_day": "first_day",
        },
    )
