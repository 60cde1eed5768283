"""Lifelong forest: each task adds trees, and every tree votes on every task.

A tree is a partition, fixed once grown. For each task it has a table of the class shares, in each
leaf, of that task's own rows:

    P(y | x, task) ∝ Σ over the trees of all tasks, of the share of y in the leaf of x

New rows fill the old trees (forward transfer), and old rows, which are kept, fill the new trees
(backward transfer). No table is ever overwritten. A tree grows on two thirds of its task's rows
and votes on that task with the other third. A leaf that holds none of a task's rows abstains.

    transfer = error with the task's own data alone / error with the other task's too

With `oblique=True` the trees are LumberJack's, which is the forest that the slides Lifelong
Learning Forests set out to extend. They state the aim but no algorithm. This is the
representation ensembling of Vogelstein et al., arXiv:2004.12908, with no finite-sample correction
of the shares.

```python
import numpy as np

from kb.methods.forests import LifelongForest, gaussian_xor

# Simulated: XNOR has the clusters of XOR with the labels swapped.
new, truth = gaussian_xor(2000, xnor=True, seed=99)
errors = []
for seed in range(10):
    few = gaussian_xor(25, xnor=True, seed=seed)
    alone = LifelongForest(seed=seed).add_task("xnor", *few)
    both = LifelongForest(seed=seed).add_task("xor", *gaussian_xor(750, seed=50 + seed))
    both.add_task("xnor", *few)
    errors.append([(f.predict("xnor", new) != truth).mean() for f in (alone, both)])
alone, both = np.mean(errors, axis=0)
print(f"error on XNOR from 25 rows: {alone:.3f} alone, {both:.3f} after XOR")
assert alone / both > 1.5
```
"""

from collections.abc import Hashable
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kb.methods.counts import require_counts
from kb.methods.forests.classifier import Sample, vote
from kb.methods.forests.inputs import Labelled
from kb.methods.forests.lumberjack import CANDIDATES, NONZEROS, sparse_projections
from kb.methods.survival.features import Features
from kb.methods.survival.inputs import Floats
from kb.methods.trees import Tree, grow, random_axes


class _Task(NamedTuple):
    data: Labelled
    Z: Floats
    voters: list[tuple[Tree, Floats]]  # each tree, with this task's class shares in its leaves

    def enrol(self, tree: Tree, voting: ArrayLike = True) -> None:
        self.voters.append((tree, Sample.of(self.data, voting).shares(tree, self.Z)))


class LifelongForest:
    """`trees` are added for each task. Tasks share their columns, but not their classes."""

    _features: Features  # of the first task, so that a threshold means the same in all

    def __init__(
        self, trees: int = 10, min_leaf: int = 1, seed: int = 0, *, oblique: bool = False
    ) -> None:
        require_counts(trees=trees, min_leaf=min_leaf)
        self.trees, self.min_leaf, self.oblique = trees, min_leaf, oblique
        self._rng = np.random.default_rng(seed)
        self._tasks: dict[Hashable, _Task] = {}
        self._grown: list[Tree] = []

    def add_task(self, task: Hashable, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn a task under a new name."""
        if task in self._tasks:
            raise ValueError(f"task {task!r} is already learned: give a new name")
        data = Labelled.of(X, y)
        if not self._tasks:
            # A column that is constant in this task may vary in the next, so it keeps its units.
            self._features = data.features._replace(
                scale=np.nan_to_num(data.features.scale, posinf=1)
            )
        new = _Task(data, self._features.standardise(X), [])
        for tree in self._grown:
            new.enrol(tree)
        for _ in range(self.trees):
            self._add_tree(new)
        self._tasks[task] = new
        return self

    def predict_proba(self, task: Hashable, X: ArrayLike) -> Floats:
        """Rows × the task's classes, in sorted order."""
        if task not in self._tasks:
            raise ValueError(f"task {task!r} is not among those added: {list(self._tasks)}")
        Z, voters = self._features.standardise(X), self._tasks[task].voters
        return vote(np.asarray(sum(shares[tree.leaves(Z)] for tree, shares in voters)))

    def predict(self, task: Hashable, X: ArrayLike) -> NDArray[Any]:
        """The likeliest class of each row, among the classes of `task`."""
        best = self.predict_proba(task, X).argmax(axis=1)
        return np.asarray(self._tasks[task].data.classes[best])

    def _add_tree(self, new: _Task) -> None:
        rows, columns = new.Z.shape
        voting = self._rng.permutation(rows) % 3 == 0
        rule, axes = Sample.of(new.data, ~voting).gini, random_axes(int(np.sqrt(columns)))
        directions = sparse_projections(CANDIDATES, NONZEROS) if self.oblique else axes
        tree = grow(new.Z, np.flatnonzero(~voting), rule, directions, self._rng, self.min_leaf)
        new.enrol(tree, voting)
        for old in self._tasks.values():
            old.enrol(tree)
        self._grown.append(tree)
