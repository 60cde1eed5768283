"""Who is at risk at which event times, under late entry, as sums that never subtract.

A running sum that adds each row as it enters and subtracts it as it leaves is ruined by rounding
once the rows' weights differ by many orders of magnitude, as they do when a covariate trends with
time. A segment tree only adds: its nodes are runs of 1, 2, 4 … event times, each row's time at
risk is made of a few nodes, and each event time lies in one node of each length.
"""

import numpy as np

from kb.methods.survival.inputs import Floats, Ints


class SegmentTree:
    """Row i is at risk at the times numbered first[i] ≤ j < stop[i], of `times` in all."""

    def __init__(self, first: Ints, stop: Ints, times: int) -> None:
        from scipy.sparse import coo_array

        # Node 1 is the root, node k has the children 2k and 2k + 1, and the leaves come last.
        self.leaves, self.times = 1 << times.bit_length(), times
        row, low, high = np.arange(len(first)), first + self.leaves, stop + self.leaves
        rows, nodes = [], []
        while row.size:
            left, right = (low % 2 == 1) & (low < high), (high % 2 == 1) & (low < high)
            rows += [row[left], row[right]]
            nodes += [low[left], high[right] - 1]
            low, high = (low + 1) // 2, high // 2
            row, low, high = (part[low < high] for part in (row, low, high))
        places = np.concatenate(rows), np.concatenate(nodes)
        shape = len(first), 2 * self.leaves
        self.made_of = coo_array((np.ones(len(places[0])), places), shape).tocsr()

    def over_rows(self, values: Floats) -> Floats:
        """For each time, the sum of the values of the rows at risk."""
        nodes = values @ self.made_of
        total = nodes[..., 1:2]
        while (width := 2 * total.shape[-1]) <= self.leaves:
            total = total.repeat(2, axis=-1) + nodes[..., width : 2 * width]
        return np.asarray(total[..., : self.times])

    def over_times(self, values: Floats) -> Floats:
        """For each row, the sum of the values of the times at which it is at risk."""
        nodes = np.zeros((*values.shape[:-1], 2 * self.leaves))
        nodes[..., self.leaves : self.leaves + self.times] = values
        width = self.leaves
        while width := width // 2:
            children = nodes[..., 2 * width : 4 * width]
            nodes[..., width : 2 * width] = children[..., ::2] + children[..., 1::2]
        return np.asarray((self.made_of @ nodes.T).T)
