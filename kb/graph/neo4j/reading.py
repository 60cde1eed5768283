"""Running a user's Cypher, if all it does is read."""

import re
from collections.abc import Iterator
from concurrent.futures import Future
from threading import Event, Thread
from typing import Any, NamedTuple

from neo4j import ManagedTransaction, Session, unit_of_work
from neo4j.exceptions import CypherSyntaxError, Neo4jError

from kb.errors import KbError, UsageError
from kb.graph.neo4j.results import plain
from kb.graph.neo4j.server import Server
from kb.library.folder import Library
from kb.library.settings import read_settings

LONGEST_WAIT = 10**6
STOP_SECONDS = 2.0  # that the server has to stop a query
OTHER_PROCEDURES = "SHOW PROCEDURES YIELD name, mode, admin WHERE mode <> 'READ' OR admin"
REFUSAL = "This query writes or administers, and kb runs only those that read. Nothing was run."


class Rows(NamedTuple):
    """The names of a result's columns, and its rows as plain data."""

    columns: list[str]
    rows: list[dict[str, Any]]


class TimeLimit(KbError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"The query took over {seconds:g} s. Narrow it, or raise --timeout.")


def run_cypher(
    library: Library, query: str, server: Server | None = None, *, timeout: float = 30.0
) -> Rows:
    """The result of a query in which `$library` is the library's id."""
    if not query.strip():
        raise UsageError("The query is empty.")
    if not 0 < timeout <= LONGEST_WAIT:
        raise UsageError(f"A time limit is over 0 and at most {LONGEST_WAIT:,} seconds.")
    parameters = {"library": read_settings(library).id}
    outcome: Future[Rows] = Future()
    begun = Event()

    def work() -> None:
        try:
            with (server or Server()).session() as session:
                begun.set()
                outcome.set_result(_run(session, query, parameters, timeout))
        except BaseException as error:
            if not outcome.done():
                outcome.set_exception(error)
            begun.set()

    # The server applies its limit between rows, and not at all if it hangs. So kb keeps one too.
    Thread(target=work, daemon=True).start()
    begun.wait()  # connecting has a limit of its own
    try:
        return outcome.result(timeout + STOP_SECONDS)
    except TimeoutError:
        raise TimeLimit(timeout) from None


def _run(session: Session, query: str, parameters: dict[str, Any], timeout: float) -> Rows:
    @unit_of_work(timeout=timeout)
    def checked(transaction: ManagedTransaction) -> Rows:
        _check_reads(transaction, query, parameters)
        result = transaction.run(query, parameters)
        rows = [dict(zip(result.keys(), plain(record), strict=True)) for record in result]
        return Rows(list(result.keys()), rows)

    try:
        return session.execute_read(checked)
    except CypherSyntaxError as error:
        raise KbError(f"Neo4j cannot read the query: {_without_explain(error)}") from None
    except Neo4jError as error:
        if "TransactionTimedOut" in str(error.code):
            raise TimeLimit(timeout) from None
        raise


def _check_reads(transaction: ManagedTransaction, query: str, parameters: dict[str, Any]) -> None:
    """A read transaction stops writes to the graph, but not commands that act on the server."""
    summary = transaction.run(f"EXPLAIN\n{query}", parameters).consume()
    if summary.query_type != "r" or not summary.plan:
        raise KbError(REFUSAL)
    plan = "\n".join(_operators(summary.plan))
    calls = [f"{name}(" for name in transaction.run(OTHER_PROCEDURES).value("name")]
    if any(mark in plan for mark in ("TerminateTransactions@", *calls)):
        raise KbError(REFUSAL)


def _operators(plan: dict[str, Any]) -> Iterator[str]:
    """With their details, since a call inside an expression is no operator of its own."""
    yield f"{plan['operatorType']} {plan['args'].get('Details', '')}"
    for child in plan.get("children", ()):
        yield from _operators(child)


def _without_explain(error: Neo4jError) -> str:
    """The message's first line, with the place counted as the user typed the query."""
    message = str(error.message).partition("\n")[0]
    place = r"\(line (\d+), column (\d+) \(offset: \d+\)\)"
    return re.sub(place, lambda at: f"(line {int(at[1]) - 1}, column {at[2]})", message)
