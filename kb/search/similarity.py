"""Inferring from their text which items are alike, and saying why.

Nothing is inferred until a command needs it. After an edit, only the items that changed and those
near them are compared again, and with no edit NumPy is not even loaded.
"""

import json
from array import array
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, groupby
from operator import itemgetter
from typing import TYPE_CHECKING
from zlib import crc32

from kb.index import Index
from kb.index.cache import healing
from kb.search import store
from kb.search.model import active_model
from kb.search.phrases import is_telling, phrases, shared
from kb.search.words import terms

if TYPE_CHECKING:
    from kb.search.nearest import Space

NEIGHBOURS = 6
LONGEST_TEXT = 6000  # characters of an item that are compared; its notes come before its PDF
TITLE_COUNTS = 2  # times
# An edit shifts the weight of every word a little. So all is compared again in a library that is
# SMALL, and in a larger one once this share of it has changed.
SMALL, MOST_DRIFT = 500, 0.1
NO_PHRASE = "alike in subject"


@healing
def update(index: Index, exact: bool = False) -> None:
    """Call this after `Index.refresh`, and before reading SIMILAR_TO edges.

    With `exact`, the edges depend on the files alone, and not on the order of the edits.
    """
    store.update(index, pdfs=None)
    model = active_model()
    method = model.vector_file.name if model else "words"
    last_method, drift, backlog = _state(index)
    if method == last_method and not (backlog or (exact and drift) or _has_news(index)):
        return
    meaning = None
    if model:
        from kb.search.meaning import item_vectors

        meaning = item_vectors(index)
    with index.writing() as db:
        changed = _update_profiles(index)
        rows = index.rows("SELECT key, terms, embedded FROM profiles ORDER BY key")
        keys = [row[0] for row in rows]
        embedded = set(meaning.keys if meaning else ())
        turned = [name for name, _, was in rows if was != (name in embedded)]
        db.executemany("UPDATE profiles SET embedded = NOT embedded WHERE key = ?", zip(turned))
        changed.update(turned)
        drift = _state(index)[1] + len(changed)
        anew = method != last_method or drift > (
            0 if exact or len(keys) < SMALL else MOST_DRIFT * len(keys)
        )
        if anew:
            db.execute("DELETE FROM similar")
        if keys and (anew or changed):
            from kb.search.nearest import Space

            space, row_of = Space([row[1] for row in rows]), {k: n for n, k in enumerate(keys)}
            if meaning and (known := [n for n, name in enumerate(meaning.keys) if name in row_of]):
                space.add_meaning([row_of[meaning.keys[n]] for n in known], meaning.matrix[known])
            if anew:
                _save_weights(index, space)
            _link(index, space, keys, row_of, None if anew else changed)
        state = [method, 0 if anew else drift, meaning.waiting if meaning else 0]
        db.execute("REPLACE INTO meta VALUES ('similarity', ?)", [json.dumps(state)])


def state(index: Index) -> str:
    """Differs once any item has been indexed again, or the same items may have other edges."""
    return f"{store.version(index)} {_state(index)}"


def waiting(index: Index) -> int:
    """How many passages had no vector yet when the edges were last inferred."""
    return _state(index)[2]


def _state(index: Index) -> tuple[str, int, int]:
    """How items were compared, how many have changed since all were, and how many vectors wait."""
    saved = index.column("SELECT value FROM meta WHERE name = 'similarity'")
    method, drift, waiting = json.loads(saved[0]) if saved else ("", 0, 0)
    return method, drift, waiting


def _has_news(index: Index) -> bool:
    return bool(index.rows("SELECT 1 FROM uncompared LIMIT 1"))


def texts(
    index: Index, keys: list[str], longest: int = LONGEST_TEXT
) -> Iterator[tuple[str, str, str]]:
    """The key, title and prose of each of these items. An id that stands for a title is none."""
    rows = index.db.execute(
        "SELECT items.key, iif(title = items.id, '', title), kind, text FROM json_each(?) AS wanted"
        " CROSS JOIN items ON items.key = wanted.value CROSS JOIN sections USING (n)"
        " CROSS JOIN passages ON section = sections.id"
        " WHERE kind != 'paper' OR page = 1",  # a paper's first page says what it is about
        [json.dumps(keys)],
    )
    for (name, title), passages in groupby(rows, itemgetter(0, 1)):
        prose = "\n".join(text for _, _, kind, text in passages if kind != "code")
        yield name, title, prose if len(prose) <= longest else prose[:longest].rsplit(" ", 1)[0]


def _update_profiles(index: Index) -> set[str]:
    """Count the terms of the items that were indexed again. Returns those whose text changed."""
    db = index.db
    before = dict(db.execute("SELECT key, digest FROM profiles WHERE n IN uncompared"))
    numbers = dict(
        db.execute("SELECT key, n FROM items WHERE n IN uncompared AND type != 'method'")
    )
    changed = before.keys() - numbers.keys()
    db.executemany("DELETE FROM profiles WHERE key = ?", zip(changed))
    for name, title, prose in texts(index, list(numbers)):
        if before.get(name) == (digest := crc32(f"{title}\n{prose}".encode())):
            db.execute("UPDATE profiles SET n = ? WHERE key = ?", [numbers[name], name])
            continue
        counts = Counter(filter(None, map(_code, terms(title) * TITLE_COUNTS + terms(prose))))
        profile = array("I", chain.from_iterable(counts.items())).tobytes()
        row = [name, numbers[name], digest, profile]
        db.execute("REPLACE INTO profiles VALUES (?, ?, ?, 0, ?)", row)
        changed.add(name)
    db.execute("DELETE FROM uncompared")
    return changed


@lru_cache(maxsize=2**17)
def _code(term: str) -> int:
    """A number for the term; 0 if it tells nothing."""
    return crc32(term.encode()) if is_telling(term) else 0


def _save_weights(index: Index, space: "Space") -> None:
    common = space.holders > 1
    weights = zip(space.codes[common].tolist(), space.rarity[common].tolist(), strict=True)
    index.db.execute("DELETE FROM rarities")
    index.db.executemany("INSERT INTO rarities VALUES (?, ?)", weights)


def _link(
    index: Index, space: "Space", keys: list[str], row_of: dict[str, int], changed: set[str] | None
) -> None:
    """Find the neighbours of all items, or of those that the `changed` ones may bear on."""
    db, rows = index.db, list(range(len(keys)))
    if changed is not None:
        sql = "SELECT start FROM similar WHERE end IN (SELECT value FROM json_each(?))"
        again = changed.union(index.column(sql, [json.dumps(list(changed))]))
        present = [row_of[name] for name in changed if name in row_of]
        again.update(keys[other] for _, other, _ in space.nearest(present, 5 * NEIGHBOURS))
        db.executemany("DELETE FROM similar WHERE start = ?", zip(again))
        rows = sorted(row_of[name] for name in again if name in row_of)
    found = [(keys[a], keys[b], score) for a, b, score in space.nearest(rows, NEIGHBOURS)]
    why = Reasons(index, [name for pair in found for name in pair[:2]], titles_only=True)
    db.executemany(
        "INSERT INTO similar VALUES (?, ?, ?, ?)",
        ((start, end, score, why(start, end)) for start, end, score in found),
    )


class Reasons:
    """Why two of these items are alike. One for sharing is made from `titles_only`."""

    def __init__(self, index: Index, keys: list[str], titles_only: bool = False) -> None:
        found = texts(index, list(set(keys)), 0 if titles_only else LONGEST_TEXT)
        self._texts = {name: f"{title}\n{prose}" for name, title, prose in found}
        self._phrases = lru_cache(maxsize=2**17 if titles_only else 2**10)(phrases)
        self._rarity = lru_cache(maxsize=None)(lambda term: rarity(index, term))

    def __call__(self, ours: str, theirs: str) -> str:
        first, second = (self._phrases(self._texts.get(name, "")) for name in (ours, theirs))
        subject = shared(first, second, self._rarity)
        return f"both on {subject}" if subject else NO_PHRASE


def rarity(index: Index, term: str) -> float:
    """The term's inverse document frequency. One that is not listed is in one item, or is new."""
    sql = "SELECT rarity FROM rarities WHERE code = ?"
    return float(next(iter(index.column(sql, [_code(term)])), 8.0))
