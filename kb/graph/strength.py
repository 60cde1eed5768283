"""How much an edge says about its two ends."""

import math
from collections.abc import Callable

from kb.model import HUBS

INFERRED = 0.25  # what two items with the same text count for, where the user's own link is 1


def is_hub(key: str) -> bool:
    """Whether a node is one that items merely share: a tag, author, method or concept."""
    return key.startswith(HUBS)


def strength(start: str, end: str, degree: Callable[[str], int]) -> float:
    """1 between items. To a hub, 1 / log2(1 + its edges): what everything shares says little."""
    crowd = max(degree(start) if is_hub(start) else 1, degree(end) if is_hub(end) else 1)
    return 1 / math.log2(1 + crowd)
