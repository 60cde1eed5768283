"""Survival analysis: estimators, scores and models for right-censored times."""

from typing import TYPE_CHECKING

from kb.methods.lazy import lazy_exports
from kb.methods.survival.aalen_johansen import aalen_johansen
from kb.methods.survival.anlp import anlp, censored_log_likelihood
from kb.methods.survival.auc import cumulative_auc
from kb.methods.survival.baseline import baseline_hazard
from kb.methods.survival.brier import brier_score, integrated_brier_score
from kb.methods.survival.censoring import censoring_survival, censoring_weights
from kb.methods.survival.cohorts import comorbid_cohort, linear_cohort
from kb.methods.survival.concordance import concordance
from kb.methods.survival.conditional import conditional_median, conditional_survival
from kb.methods.survival.cox import Cox
from kb.methods.survival.discrete_time import DiscreteTime, person_period
from kb.methods.survival.errors import (
    CollinearColumnsError,
    ConvergenceError,
    NoComparablePairsError,
    SeparationError,
    ZeroCensoringSurvivalError,
)
from kb.methods.survival.forest import RandomSurvivalForest
from kb.methods.survival.kaplan_meier import KaplanMeier, kaplan_meier
from kb.methods.survival.log_rank import log_rank
from kb.methods.survival.model import SurvivalModel
from kb.methods.survival.mtlr import MTLR
from kb.methods.survival.nelson_aalen import nelson_aalen
from kb.methods.survival.proportional_hazards import proportional_hazards_test
from kb.methods.survival.recurrent import andersen_gill, mean_cumulative, pwp, wlw
from kb.methods.survival.time_dependent_concordance import time_dependent_concordance
from kb.methods.survival.uno import uno_concordance
from kb.methods.survival.weibull import Weibull

__all__ = [
    "DRSA",
    "MTLR",
    "BranchedDeepSurv",
    "CollinearColumnsError",
    "ConvergenceError",
    "Cox",
    "DeepHit",
    "DeepSurv",
    "DiscreteTime",
    "KaplanMeier",
    "NeuralMTLR",
    "NoComparablePairsError",
    "RandomSurvivalForest",
    "SeparationError",
    "SurvivalModel",
    "Weibull",
    "ZeroCensoringSurvivalError",
    "aalen_johansen",
    "andersen_gill",
    "anlp",
    "baseline_hazard",
    "brier_score",
    "censored_log_likelihood",
    "censoring_survival",
    "censoring_weights",
    "comorbid_cohort",
    "concordance",
    "conditional_median",
    "conditional_survival",
    "cumulative_auc",
    "integrated_brier_score",
    "kaplan_meier",
    "linear_cohort",
    "log_rank",
    "mean_cumulative",
    "nelson_aalen",
    "person_period",
    "proportional_hazards_test",
    "pwp",
    "time_dependent_concordance",
    "uno_concordance",
    "wlw",
]

if TYPE_CHECKING:
    from kb.methods.survival.branched_deepsurv import BranchedDeepSurv
    from kb.methods.survival.deephit import DeepHit
    from kb.methods.survival.deepsurv import DeepSurv
    from kb.methods.survival.drsa import DRSA
    from kb.methods.survival.neural_mtlr import NeuralMTLR
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "DRSA": "drsa",
            "BranchedDeepSurv": "branched_deepsurv",
            "DeepHit": "deephit",
            "DeepSurv": "deepsurv",
            "NeuralMTLR": "neural_mtlr",
        },
    )
