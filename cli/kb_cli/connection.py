"""The options that name a Neo4j server."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from kb.api import neo4j_server

if TYPE_CHECKING:
    from kb.api.types import Server

Uri = Annotated[
    str | None,
    typer.Option(
        "--uri", metavar="URI", help="Neo4j's address. Else NEO4J_URI, else bolt://127.0.0.1:7687."
    ),
]
Username = Annotated[
    str | None,
    typer.Option("--username", metavar="NAME", help="Else NEO4J_USERNAME, else neo4j."),
]
Password = Annotated[
    str | None,
    typer.Option(
        "--password",
        metavar="TEXT",
        help="Else NEO4J_PASSWORD, which stays out of your shell's history.",
    ),
]


def server(uri: str | None, username: str | None, password: str | None) -> "Server":
    # The driver loads these if it can, which is most of its start-up. No command sends it arrays.
    hidden = {"numpy", "pandas", "pyarrow"} - sys.modules.keys()
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        return neo4j_server(uri, username, password)
    finally:
        for name in hidden:
            del sys.modules[name]
