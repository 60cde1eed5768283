"""How much an edge says about its two ends."""

import math
from collections.abc import Callable

from kb.model import HUBS


def is_hub(key: str) -> bool:
    """Whether a node is one that items merely share: a tag, author, method or concept."""
    return key.startswith(HUBS)


def strength(start: str, end: str, degree: Callable[[str], int]) -> float:
    """1 between items. To a hub, 1 / log2(1 + its edges): what everything shares says little."""
    crowd = max((degree(key) for key in (start, end) if is_hub(key)), default=1)
    return 1 / math.log2(1 + crowd)
