"""Whose a uid is. One card has each, unless a file was copied or git left two versions of it."""

import json
from collections.abc import Iterable
from itertools import groupby
from sqlite3 import Connection
from typing import NamedTuple

from kb.errors import Problem
from kb.library.format_1 import Moves
from kb.model import Item, key
from kb.model.titles import likeness

# A uid in a header beats one that an id implies. Then the card that was graded under its id wins.
CLAIMS = """
SELECT uid, key, path, title, written,
    EXISTS (SELECT 1 FROM events WHERE events.uid = uids.uid AND card = key) AS graded
FROM uids JOIN items USING (key) WHERE uid IN (
    SELECT uid FROM uids WHERE uid IN (SELECT value FROM json_each(?))
    GROUP BY uid HAVING count(*) > 1
) ORDER BY uid, written DESC, graded DESC, position
"""


class Claim(NamedTuple):
    uid: str
    key: str
    path: str
    title: str
    written: bool
    graded: bool


def uid_rows(item: Item, moves: Moves, version: int) -> list[tuple[str, str, bool, bool]]:
    """For the table `uids`. In format 1, `uid` was a key of the user's, so the id counts too."""
    implied = moves.uids(item.id) if item.is_card and (version == 1 or not item.uid) else []
    uids = dict.fromkeys(implied, False) | dict.fromkeys(map(key, item.uid), True)
    return [(uid, key(item.id), written, True) for uid, written in uids.items()]


def settle_uids(db: Connection, uids: Iterable[str]) -> tuple[set[str], list[Problem]]:
    """Decide these again. Returns the cards that have events, and the files that repeat a card."""
    among = [json.dumps(list(uids))]
    listed = "uid IN (SELECT value FROM json_each(?))"
    db.execute(f"UPDATE uids SET owned = 1 WHERE NOT owned AND {listed}", among)
    copies = []
    claims = list(map(Claim._make, db.execute(CLAIMS, among)))
    for uid, (owner, *others) in groupby(claims, lambda claim: claim.uid):
        # Two clones could each move one card in format 1, and both files then had its history.
        for other in others if owner.written else ():
            db.execute("UPDATE uids SET owned = 0 WHERE uid = ? AND key = ?", [uid, other.key])
            if other.written and likeness(other.title, owner.title, loosely=True):
                message = (
                    f"is the card of {owner.path} over again, and is left out. Delete one of the "
                    "files; if this is to be a new card, delete its `uid:` line."
                )
                copies.append(Problem(other.path, 1, message))
    graded = "EXISTS (SELECT 1 FROM events WHERE events.uid = uids.uid)"
    cards = db.execute(f"SELECT key FROM uids WHERE {listed} AND {graded}", among)
    return {name for (name,) in cards}, copies
