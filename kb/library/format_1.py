"""Reading a history that was written in format 1, where a card had no uid.

An event then named an id and a `generation`: how many cards had left that id before. A change of
id was an event too. Those lines stay as they are, so that clones which upgrade apart still merge.
Each id and generation reads as a uid, and a card that declares none has all that its moves join.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from kb.model import key


def uid_of(card_id: str, generation: int) -> str:
    return f"{key(card_id)}~{generation}" if generation else key(card_id)


class Moves:
    """What these lines of a history say. In a library begun in format 2 there are none."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._joined: dict[str, set[str]] = defaultdict(set)
        self._generations: dict[str, int] = defaultdict(int)
        self._arrivals: set[str] = set()
        for move in map(json.loads, lines):
            with suppress(KeyError, TypeError):
                name, generation = key(move["card"]), move.get("generation", 0)
                old, new = (
                    uid_of(name, generation),
                    uid_of(move["to"], move.get("to_generation", 0)),
                )
                self._joined[old].add(new)
                self._joined[new].add(old)
                self._arrivals.add(new)
                self._generations[name] = max(self._generations[name], generation + 1)

    def uids(self, card_id: str) -> list[str]:
        """Those of the card with this id, if its header gives none. Its first name leads."""
        found = [uid_of(card_id, self._generations.get(key(card_id), 0))]
        for uid in found:
            found += self._joined.get(uid, set()).difference(found)
        return sorted(found, key=lambda uid: (uid in self._arrivals, uid))
