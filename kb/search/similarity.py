"""Inferring from their text which items are alike, and saying why.

Nothing is inferred until a command needs it. After an edit, only the items that changed and those
near them are compared again, and with no edit NumPy is not even loaded. A comparison reads a
snapshot of the index, and locks it only to store the result, so that no grade waits for it.
"""

import json
from array import array
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, groupby
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from kb.index import Index
from kb.index.cache import healing
from kb.library.files import Lock
from kb.search import store
from kb.search.model import active_model
from kb.search.phrases import is_telling, phrases, shared
from kb.search.words import terms

if TYPE_CHECKING:
    from kb.search.meaning import ItemVectors
    from kb.search.nearest import Space

NEIGHBOURS = 6
LONGEST_TEXT = 6000  # characters of an item that are compared; its notes come before its PDF
TITLE_COUNTS = 2  # times
# An edit shifts the weight of every word a little. So all is compared again in a library that is
# SMALL, and in a larger one once this share of it has changed.
SMALL, MOST_DRIFT = 500, 0.1
NO_PHRASE = "alike in subject"
UNLISTED_RARITY = 8.0  # of a term that is in one item, or is new

Writes = list[tuple[str, list[tuple[object, ...]]]]  # statements, each with its rows of parameters


class Profile(NamedTuple):
    """A row of `profiles`."""

    key: str
    n: int
    digest: int
    embedded: bool
    terms: bytes


@healing
def update(index: Index, exact: bool = False) -> None:
    """Call this after `Index.refresh`, and before reading SIMILAR_TO edges.

    With `exact`, the edges depend on the files alone, and not on the order of the edits.
    """
    store.update(index, pdfs=None)
    model = active_model()
    method = model.vector_file.name if model else "words"
    if _is_current(index, method, exact):
        return
    with Lock().on(index.library.cache / "comparison-lock"):
        if _is_current(index, method, exact):  # whoever held the lock did it
            return
        meaning = None
        if model:
            from kb.search.meaning import item_vectors

            meaning = item_vectors(index)
        with index.db as snapshot:
            snapshot.execute("BEGIN")
            version, writes = store.version(index), _compare(index, method, meaning, exact)
        with index.writing() as db:
            for sql, rows in writes:
                db.executemany(sql, rows)
            if store.version(index) == version:  # or else some have changed again meanwhile
                db.execute("DELETE FROM uncompared")


def _is_current(index: Index, method: str, exact: bool) -> bool:
    last_method, drift, backlog = _state(index)
    return method == last_method and not (backlog or (exact and drift) or _has_news(index))


def _compare(index: Index, method: str, meaning: "ItemVectors | None", exact: bool) -> Writes:
    """What brings the profiles, the weights and the edges up to date."""
    before = {row[0]: Profile(*row) for row in index.db.execute("SELECT * FROM profiles")}
    profiles, embedded = _profiles(index, before), set(meaning.keys if meaning else ())
    changed = before.keys() - profiles.keys()
    writes: Writes = [("DELETE FROM profiles WHERE key = ?", list(zip(changed)))]
    for name, new in profiles.items():
        if new.embedded != (name in embedded):
            new = profiles[name] = new._replace(embedded=name in embedded)
        if not (old := before.get(name)) or (old.digest, old.embedded) != (
            new.digest,
            new.embedded,
        ):
            changed.add(name)
    renewed = [new for name, new in profiles.items() if new != before.get(name)]
    writes.append(("REPLACE INTO profiles VALUES (?, ?, ?, ?, ?)", [*renewed]))
    keys, (last_method, drift, _) = sorted(profiles), _state(index)
    drift += len(changed)
    anew = method != last_method or drift > (
        0 if exact or len(keys) < SMALL else MOST_DRIFT * len(keys)
    )
    if anew:
        writes += ("DELETE FROM similar", [()]), ("DELETE FROM rarities", [()])
    if keys and (anew or changed):
        from kb.search.nearest import Space

        space, row_of = Space([profiles[k].terms for k in keys]), {k: n for n, k in enumerate(keys)}
        if meaning and (known := [n for n, name in enumerate(meaning.keys) if name in row_of]):
            space.add_meaning([row_of[meaning.keys[n]] for n in known], meaning.matrix[known])
        writes += _links(index, space, keys, row_of, None if anew else changed)
    state = json.dumps([method, 0 if anew else drift, meaning.waiting if meaning else 0])
    return [*writes, ("REPLACE INTO meta VALUES ('similarity', ?)", [(state,)])]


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


def _profiles(index: Index, before: dict[str, Profile]) -> dict[str, Profile]:
    """Every item's profile. The terms are counted only where the text has changed."""
    stale = set(index.column("SELECT n FROM uncompared"))
    profiles = {name: old for name, old in before.items() if old.n not in stale}
    numbers = dict(
        index.rows("SELECT key, n FROM items WHERE n IN uncompared AND type != 'method'")
    )
    for name, title, prose in texts(index, list(numbers)):
        digest = crc32(f"{title}\n{prose}".encode())
        if name in before and before[name].digest == digest:
            profiles[name] = before[name]._replace(n=numbers[name])
            continue
        counts = Counter(filter(None, map(_code, terms(title) * TITLE_COUNTS + terms(prose))))
        packed = array("I", chain.from_iterable(counts.items())).tobytes()
        profiles[name] = Profile(name, numbers[name], digest, False, packed)
    return profiles


@lru_cache(maxsize=2**17)
def _code(term: str) -> int:
    """A number for the term; 0 if it tells nothing."""
    return crc32(term.encode()) if is_telling(term) else 0


def _links(
    index: Index, space: "Space", keys: list[str], row_of: dict[str, int], changed: set[str] | None
) -> Writes:
    """The neighbours of all items, or of those that the `changed` ones may bear on."""
    writes: Writes
    if changed is None:
        rows, common = list(range(len(keys))), space.holders > 1
        weights = dict(
            zip(space.codes[common].tolist(), space.rarity[common].tolist(), strict=True)
        )
        writes = [("INSERT INTO rarities VALUES (?, ?)", [*weights.items()])]
    else:
        sql = "SELECT start FROM similar WHERE end IN (SELECT value FROM json_each(?))"
        again = changed.union(index.column(sql, [json.dumps(list(changed))]))
        present = [row_of[name] for name in changed if name in row_of]
        again.update(keys[other] for _, other, _ in space.nearest(present, 5 * NEIGHBOURS))
        rows, weights = sorted(row_of[name] for name in again if name in row_of), None
        writes = [("DELETE FROM similar WHERE start = ?", list(zip(again)))]
    found = [(keys[a], keys[b], score) for a, b, score in space.nearest(rows, NEIGHBOURS)]
    names = [name for pair in found for name in pair[:2]]
    why = Reasons(index, names, titles_only=True, weights=weights)
    edges = [(start, end, score, why(start, end)) for start, end, score in found]
    return [*writes, ("INSERT INTO similar VALUES (?, ?, ?, ?)", [*edges])]


class Reasons:
    """Why two of these items are alike. One for sharing is made from `titles_only`.

    `weights` are rarities, by code, that the index does not hold yet.
    """

    def __init__(
        self,
        index: Index,
        keys: list[str],
        titles_only: bool = False,
        weights: dict[int, float] | None = None,
    ) -> None:
        found = texts(index, list(set(keys)), 0 if titles_only else LONGEST_TEXT)
        self._texts = {name: f"{title}\n{prose}" for name, title, prose in found}
        self._phrases = lru_cache(maxsize=2**17 if titles_only else 2**10)(phrases)
        self._rarity = lru_cache(maxsize=None)(
            lambda term: (
                rarity(index, term)
                if weights is None
                else weights.get(_code(term), UNLISTED_RARITY)
            )
        )

    def __call__(self, ours: str, theirs: str) -> str:
        first, second = (self._phrases(self._texts.get(name, "")) for name in (ours, theirs))
        subject = shared(first, second, self._rarity)
        return f"both on {subject}" if subject else NO_PHRASE


def rarity(index: Index, term: str) -> float:
    """The term's inverse document frequency."""
    sql = "SELECT rarity FROM rarities WHERE code = ?"
    return float(next(iter(index.column(sql, [_code(term)])), UNLISTED_RARITY))
