"""How the server's copy differs from the library.

The server adds up the digests and edges of the nodes that it really holds. No record is kept of
what was sent, so there is none for a wipe, an interruption or another clone to make false.
"""

from typing import NamedTuple

from neo4j import Session

from kb.graph.neo4j.projection import RELATIONS, Mark, Projection
from kb.graph.neo4j.server import read

OURS = "|".join(RELATIONS)
NODES = "MATCH (n:Kb {library: $library})"
MARK = (
    "coalesce(n.digest, 1)",  # a node that has no digest yet must still show in the sum
    f"COUNT {{ (n)-[:{OURS}]->() }}",
    "coalesce(n.inferred_digest, 0)",
    "COUNT { (n)-[:SIMILAR_TO]->() }",
)


class Difference(NamedTuple):
    """Keys of nodes."""

    added: list[str]
    changed: list[str]
    removed: list[str]


def held_sums(session: Session, library: str) -> dict[int, Mark]:
    """The mark of each of the library's buckets on the server."""
    sums = ", ".join(f"sum({part})" for part in MARK)
    query = f"{NODES} WHERE n.bucket IS NOT NULL RETURN n.bucket, {sums}"
    rows = read(session, query, library=library)
    return {number: tuple(mark) for number, *mark in rows}


def difference(
    session: Session, library: str, wanted: Projection, held: dict[int, Mark]
) -> Difference:
    """Compare node by node, in those buckets alone whose sums differ."""
    sums = wanted.sums()
    buckets = {number for number, _ in sums.items() ^ held.items()}
    query = f"{NODES} WHERE n.bucket IN $buckets RETURN n.key, {', '.join(MARK)}"
    rows = read(session, query, library=library, buckets=list(buckets))
    theirs = {key: tuple(mark) for key, *mark in rows}
    ours = sorted(key for number in buckets for key in wanted.buckets.get(number, ()))
    return Difference(
        added=[key for key in ours if key not in theirs],
        changed=[key for key in ours if key in theirs and theirs[key] != wanted.marks[key]],
        removed=[key for key in theirs if key not in wanted.nodes],
    )
