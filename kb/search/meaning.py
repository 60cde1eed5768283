"""The vectors of a library's passages, kept current.

Importing this loads NumPy, so ask `model.active_model` first whether meaning is on.
"""

import json
import os
import time
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kb.index import Index
from kb.search import store, vectors
from kb.search.model import Model, active_model
from kb.search.passages import WEIGHTS

PATIENCE = 0.5  # seconds that a command gives to a backlog
SAVE_EVERY = 1.0  # seconds

# Passes the steps on, and may show a bar meanwhile. It is given their label and their number.
Track = Callable[[Iterable[int], str, int], Iterable[int]]


class Vectors(NamedTuple):
    """A row for each passage that has a vector. An item's rows lie together."""

    passages: NDArray[np.int64]
    items: NDArray[np.int64]  # the `n` of each row's item
    weights: NDArray[np.float32]  # of each row's kind
    matrix: NDArray[np.float32]
    waiting: list[int]  # the passages that have none yet, the user's notes first


class ItemVectors(NamedTuple):
    keys: list[str]
    matrix: NDArray[np.float32]  # a row of length 1 for each key
    waiting: int  # passages that have no vector yet; an item with none at all has no row


def current(index: Index, model: Model, seconds: float = PATIENCE) -> Vectors:
    """The vectors, after working for at most so long on those that are missing."""
    store.update(index)
    found = _vectors(index, model)
    if not (found.waiting and seconds):
        return found
    end = time.monotonic() + seconds
    with closing(_embedding(index, model, found.waiting)) as steps:
        any(time.monotonic() > end for _ in steps)
    return _vectors(index, model)


def embed_all(index: Index, model: Model, track: Track | None = None) -> tuple[int, int]:
    """Work off the whole backlog. Returns how many passages waited, and how many there are."""
    model.vector("")  # a model that does not run must not turn meaning on
    vectors.save(model.vector_file, {})
    found = current(index, model, seconds=0)
    with closing(_embedding(index, model, found.waiting)) as steps:
        done = sum(1 for _ in (track(steps, "Embedding", len(found.waiting)) if track else steps))
    return done, done + len(found.passages)


def item_vectors(index: Index, seconds: float = PATIENCE) -> ItemVectors | None:
    """Each item's vector, which is the mean of its passages'; None while meaning is off."""
    if not (model := active_model()):
        return None
    found = current(index, model, seconds)
    numbers, starts = np.unique(found.items, return_index=True)
    sums = np.add.reduceat(found.matrix, starts)
    keys = dict(index.rows("SELECT n, key FROM items"))
    sums /= np.linalg.norm(sums, axis=1, keepdims=True)
    return ItemVectors([keys[n] for n in numbers.tolist()], sums, len(found.waiting))


def _vectors(index: Index, model: Model) -> Vectors:
    file = model.vector_file.stat()
    return _read(index, model, store.version(index), file.st_mtime_ns, file.st_size)


@lru_cache(maxsize=1)
def _read(index: Index, model: Model, *_stamps: object) -> Vectors:
    rows = index.rows("SELECT id, n, kind, digest FROM passages WHERE digest ORDER BY n, id")
    known = vectors.load(model.vector_file, {row[3] for row in rows})
    waiting = sorted((row for row in rows if row[3] not in known), key=lambda r: -WEIGHTS[r[2]])
    rows = [row for row in rows if row[3] in known]
    return Vectors(
        np.array([row[0] for row in rows], np.int64),
        np.array([row[1] for row in rows], np.int64),
        np.array([WEIGHTS[row[2]] for row in rows], np.float32),
        vectors.as_matrix([known[row[3]] for row in rows]) if rows else np.ones((0, 1), np.float32),
        [row[0] for row in waiting],
    )


def _embedding(index: Index, model: Model, passages: list[int]) -> Generator[int, None, None]:
    """Embed these passages on every core, yielding once for each. What is done is kept."""
    done: dict[int, bytes] = {}
    saved = time.monotonic()
    model.vector("")  # loads it, before the threads would each try to
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        for start in range(0, len(passages), 512):
            rows = index.rows(
                "SELECT digest, words.title, text FROM json_each(?) AS wanted JOIN passages"
                " ON passages.id = wanted.value JOIN words ON words.rowid = n WHERE digest",
                [json.dumps(passages[start : start + 512])],
            )
            texts = (store.embedded_text(title, text) for _, title, text in rows)
            for (digest, *_), vector in zip(rows, pool.map(model.vector, texts), strict=True):
                done[digest] = vectors.as_bytes(vector)
                if time.monotonic() > saved + SAVE_EVERY:
                    vectors.save(model.vector_file, done)
                    done, saved = {}, time.monotonic()
                yield digest
    finally:
        pool.shutdown(cancel_futures=True)
        vectors.save(model.vector_file, done)
