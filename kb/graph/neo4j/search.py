"""Answering a query from the server's copy, if that is the library as it is now."""

from datetime import datetime

from neo4j import Session

from kb.errors import KbError
from kb.graph.elements import declared
from kb.graph.neo4j.comparison import held_sums
from kb.graph.neo4j.projection import Projection
from kb.graph.neo4j.server import Server, read
from kb.index import Index
from kb.index.graph import unused_methods
from kb.query.cypher import Statement
from kb.query.search import (
    Found,
    everything,
    matching_units,
    ranked,
    read_expression,
    wants_methods,
)
from kb.schedule import study_day


class StaleCopy(KbError):
    """The server does not hold the library as it is now. A sync puts that right."""


def search(
    index: Index, expression: tuple[str, ...], now: datetime, server: Server | None = None
) -> list[Found]:
    """The items that `kb.query.search.search` gives, in its order."""
    with (server or Server()).session() as session:
        index.refresh()
        tree, library = read_expression(index, expression), index.settings.id
        today = study_day(now, index.settings.day_starts_at)
        statement = Statement(tree, library, lambda term: matching_units(index, term, today))
        wanted = Projection(declared(index), _holds_history(session, library))
        _check_fresh(session, library, wanted)
        keys = {key for (key,) in read(session, statement.cypher, **statement.parameters)}
        _check_fresh(session, library, wanted)  # another clone may have begun a sync meanwhile
    if wants_methods(tree):  # those that the library does not use are not sent
        keys |= set(matching_units(index, tree, today)).intersection(unused_methods(index))
    items = [item for item in everything(index) if item.unit in keys]
    return ranked(index, tree, items)


def _holds_history(session: Session, library: str) -> bool:
    query = "MATCH (n:Library {id: $library}) RETURN n.history"
    return read(session, query, library=library) == [[True]]


def _check_fresh(session: Session, library: str, wanted: Projection) -> None:
    if not (held := held_sums(session, library)):
        raise StaleCopy("Neo4j holds no copy of this library. Run `kb neo4j sync`.")
    # No query asks about inferred edges, and another clone may infer others.
    ours, theirs = ({n: mark[:2] for n, mark in sums.items()} for sums in (wanted.sums(), held))
    if ours != theirs:
        command = "kb neo4j sync --with-history" if wanted.history else "kb neo4j sync"
        raise StaleCopy(f"Neo4j's copy of this library is out of date. Run `{command}`.")
