"""Time-dependent concordance: Harrell's C for predictions whose order changes with time.

When curves cross, no single risk score orders the subjects. So each pair is judged at the time of
its earlier event, on the predicted incidence F, which for a single cause is 1 - S:

    C = P(F(Tᵢ | xᵢ) > F(Tᵢ | xⱼ))    given that i had the cause at Tᵢ and j was still followed

Ties count a half, and another cause ends follow-up as censoring does. An event is judged at the
first of `times` at or after it, and events after the last are left out.

Antolini, Boracchi and Biganzoli (2005), A time-dependent discrimination index for survival data,
Statistics in Medicine 24, 3927-3944. doi:10.1002/sim.2427

```python
from kb.methods.survival import concordance, time_dependent_concordance

time, event = [1, 2, 3], [1, 1, 0]  # made up
incidence = [[0.5, 0.5], [0.1, 0.8], [0.2, 0.6]]  # at the times 1 and 2

c = time_dependent_concordance(time, event, incidence, [1, 2])
fixed = [concordance(time, event, column) for column in zip(*incidence)]
print(f"time-dependent {c:.2f}; by time 1 alone {fixed[0]:.2f}, by time 2 {fixed[1]:.2f}")
assert c == 1 and fixed == [2 / 3, 1 / 3]
```
"""

import numpy as np
from numpy.typing import ArrayLike

from kb.methods.survival.concordance import concordance
from kb.methods.survival.errors import NoComparablePairsError
from kb.methods.survival.inputs import cause_codes, outcome, per_subject, same_index
from kb.methods.survival.predictions import on_grid
from kb.methods.survival.risk_sets import risk_sets


def time_dependent_concordance(
    time: ArrayLike, cause: ArrayLike, incidence: ArrayLike, times: ArrayLike, of: int = 1
) -> float:
    """Antolini's C for the cause `of`, from its predicted incidence as subjects × times."""
    same_index(time=time, cause=cause, incidence=incidence)
    time = per_subject("time", time)
    cause = cause_codes("cause", cause, len(time))
    if of < 1:
        raise ValueError(f"of is {of!r}: give a cause, 1 or more")
    time, event = outcome(time, cause == of)
    incidence, times = on_grid("incidence", incidence, len(time), times)

    column = np.searchsorted(times, time)
    credit, pairs = 0.0, 0
    for k in range(len(times)):
        judged = event & (column == k)
        table = risk_sets(time, judged)
        if comparable := int(table.events @ (table.at_risk - table.events)):
            credit += comparable * concordance(time, judged, incidence[:, k])
            pairs += comparable
    if not pairs:
        raise NoComparablePairsError(
            f"no pair of subjects is comparable: concordance needs an event of cause {of}, by the "
            "last of times, that another subject is known to outlast"
        )
    return credit / pairs
