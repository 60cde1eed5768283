"""Reaching a server, and saying in one line why that failed."""

import logging
import os
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import neo4j
from neo4j import exceptions

from kb.errors import KbError

DEFAULT_URI = "bolt://127.0.0.1:7687"
SCHEMES = ("bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc")
CONNECT_SECONDS = 20.0  # for the handshake, routing and login; NEO4J_TIMEOUT sets another
RETRY_SECONDS = 15.0
URI_ADVICE = f"Set NEO4J_URI or --uri to one like {DEFAULT_URI}."

# Without a handler, Python prints the driver's warnings on standard error.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Server:
    """Where Neo4j is. What is not given comes from NEO4J_URI, NEO4J_USERNAME and NEO4J_PASSWORD."""

    uri: str | None = field(default=None, repr=False)
    username: str | None = None
    password: str | None = field(default=None, repr=False)

    @contextmanager
    def session(self) -> Iterator[neo4j.Session]:
        """A session on a server that has answered. Whatever the driver raises is a KbError."""
        uri = (self.uri or os.environ.get("NEO4J_URI") or DEFAULT_URI).strip()
        place = f"Neo4j at {_address(uri)}"
        username = self.username or os.environ.get("NEO4J_USERNAME") or "neo4j"
        if not (password := self.password or os.environ.get("NEO4J_PASSWORD")):
            raise KbError(f"{place} needs a password. Set NEO4J_PASSWORD.")
        seconds = _connect_seconds()
        try:
            with _driver(uri, username, password, seconds) as driver:
                # Transactions retry a server that is down; this does not.
                driver.verify_connectivity()
                with driver.session() as session:
                    yield session
        except (exceptions.Neo4jError, exceptions.DriverError, UnicodeError) as error:
            raise KbError(_explained(error, place, uri.partition(":")[0], seconds)) from None


def read(session: neo4j.Session, query: str, **parameters: Any) -> list[list[Any]]:
    """The rows of a query, which is tried again after a transient error."""
    return session.execute_read(lambda transaction: transaction.run(query, parameters).values())


def write(session: neo4j.Session, query: str, **parameters: Any) -> None:
    """One transaction. It may be tried again, so the query must be safe to repeat."""
    session.execute_write(lambda transaction: transaction.run(query, parameters).consume())


def _address(uri: str) -> str:
    """Host and port. No message quotes the rest of a URI, which may hold a password."""
    if "@" in uri:
        raise KbError(
            "Neo4j's address cannot hold a user or a password."
            " Put them in NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    try:
        parts = urlsplit(uri)
        if parts.scheme in SCHEMES and parts.hostname and parts.port != 0 and not parts.query:
            return parts.netloc
    except ValueError:
        pass
    raise KbError(f"Neo4j's address is not valid. {URI_ADVICE}")


def _connect_seconds() -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(os.environ.get("NEO4J_TIMEOUT") or CONNECT_SECONDS)) <= 3600:
            return seconds
    raise KbError("NEO4J_TIMEOUT is a number of seconds, over 0 and at most 3600.")


def _driver(uri: str, username: str, password: str, seconds: float) -> neo4j.Driver:
    return neo4j.GraphDatabase.driver(
        uri,
        auth=(username, password),
        connection_timeout=seconds,
        # Only this one covers a port that accepts the connection and then says nothing.
        connection_acquisition_timeout=seconds,
        max_transaction_retry_time=RETRY_SECONDS,
        notifications_min_severity="OFF",
        telemetry_disabled=True,
    )


def _explained(error: Exception, place: str, scheme: str, seconds: float) -> str:
    if isinstance(error, exceptions.AuthError):
        return f"{place} refused the user or password. Check NEO4J_USERNAME and NEO4J_PASSWORD."
    if isinstance(error, exceptions.Neo4jError):
        message = (error.message or str(error.code)).strip().partition("\n")[0]
        return f"{place} says: {message[:500]}"
    if isinstance(error, exceptions.ConfigurationError):
        return f"Neo4j's address is not valid. {URI_ADVICE}"
    if isinstance(error, UnicodeError):
        return f"{place} takes only UTF-8 text. Check the query, address, user and password."
    plain, causes = scheme.lower().partition("+")[0], list(_causes(error))

    def caused_by(*kinds: type) -> bool:
        return any(isinstance(cause, kinds) for cause in causes)

    if caused_by(TimeoutError) or any(str(cause).endswith("(timeout)") for cause in causes):
        return f"{place} did not answer in {seconds:g} s. If it is slow, raise NEO4J_TIMEOUT."
    if caused_by(ssl.SSLCertVerificationError):
        advice = f"If you signed it yourself, use {plain}+ssc://."
        return f"{place} has a TLS certificate that cannot be verified. {advice}"
    if caused_by(ssl.SSLError) or ("+" in scheme and caused_by(ConnectionResetError)):
        return f"{place} does not speak TLS. Turn it on there, or use {plain}:// without it."
    if caused_by(ConnectionResetError) or not caused_by(OSError, ValueError):
        advice = "" if "+" in scheme else f", and if it needs TLS, use {plain}+s://"
        return f"{place} closed the connection. Check that this is its Bolt port{advice}."
    return f"{place} does not answer. Start it, or check NEO4J_URI."


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """The driver gives one error for every failure to connect, and the reason lies beneath it."""
    if error:
        yield error
        for cause in (*getattr(error, "exceptions", ()), error.__cause__ or error.__context__):
            yield from _causes(cause)
