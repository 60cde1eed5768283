import os
import select
import socket
import socketserver
import ssl
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml

from kb.graph.neo4j.server import Server

pytestmark = pytest.mark.slow

COMMANDS = [("neo4j", "sync"), ("query", "--backend", "neo4j"), ("cypher", "RETURN 1")]
SECRET = "s3cret-word"


def one_line(desk, *arguments, **environment):
    done = desk(*arguments, status=1, **{"NEO4J_PASSWORD": SECRET} | environment)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert SECRET not in done.stderr
    return done.stderr


@pytest.fixture
def port():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        yield ours


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(("scheme", "silent"), [("bolt", False), ("neo4j", False), ("neo4j", True)])
def test_a_server_that_is_down(desk, port, command, scheme, silent):
    if silent:
        port.listen()
    address = f"127.0.0.1:{port.getsockname()[1]}"
    said = one_line(desk, *command, NEO4J_URI=f"{scheme}://{address}", NEO4J_TIMEOUT="0.5")
    assert f"{address} {'did not answer in 0.5 s' if silent else 'does not answer. Start'}" in said


@contextmanager
def serving(handle):
    """The address of a loopback server that passes each connection to `handle`."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError):
                handle(self.request)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


@pytest.mark.parametrize(
    ("scheme", "advice"), [("bolt", "use bolt+s://"), ("neo4j+s", "use neo4j+ssc://")]
)
def test_a_server_with_a_certificate_of_its_own(desk, tmp_path, scheme, advice):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost".split()
    subprocess.run([*make, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with serving(lambda peer: context.wrap_socket(peer, server_side=True).close()) as address:
        assert advice in one_line(desk, "neo4j", "sync", NEO4J_URI=f"{scheme}://{address}")


def test_tls_to_a_server_without_it(ask, desk):
    uri = os.environ["NEO4J_URI"].replace("bolt", "bolt+s")
    assert "does not speak TLS" in one_line(desk, "neo4j", "sync", NEO4J_URI=uri)


def test_a_distant_server(ask, desk):
    real = urlsplit(os.environ["NEO4J_URI"])

    def slowly(peer):
        with socket.create_connection((real.hostname, real.port)) as server:
            time.sleep(2.5)
            while True:
                for source in select.select([peer, server], [], [])[0]:
                    if not (data := source.recv(65536)):
                        return
                    (server if source is peer else peer).sendall(data)

    with serving(slowly) as address:
        asked = "cypher", "RETURN 1 AS n", "--uri", f"bolt://{address}"
        assert desk.json(*asked) == [{"n": 1}]
        said = desk(*asked, status=1, NEO4J_TIMEOUT="1").stderr
        assert "did not answer in 1 s" in said


@pytest.mark.parametrize(
    "uri",
    [
        "bolt://neo4j:{secret}@{address}",
        "bolt://neo4j:a/{secret}@{address}",
        "bolt://127.0.0.1:{secret}",
        "bolt://{address}?password={secret}",
        "http://{address}/{secret}",
        "{address}",
    ],
)
def test_a_bad_address_is_not_quoted(desk, port, uri):
    uri = uri.format(secret=SECRET, address=f"127.0.0.1:{port.getsockname()[1]}")
    assert "address" in one_line(desk, "neo4j", "sync", "--uri", uri)
    assert SECRET not in repr(Server(uri, "neo4j", SECRET))


def test_a_wrong_or_missing_password(ask, desk):
    assert "refused the user or password" in one_line(desk, "neo4j", "sync")
    assert "Set NEO4J_PASSWORD" in one_line(desk, "neo4j", "sync", NEO4J_PASSWORD="")


def test_flags_come_first_and_the_password_is_not_stored(ask, shelf, scratch_home):
    password, uri = os.environ["NEO4J_PASSWORD"], os.environ["NEO4J_URI"].replace("bolt", "neo4j")
    flags = "--uri", uri, "--username", "neo4j", "--password", password
    shelf("neo4j", "sync", *flags, NEO4J_URI="x", NEO4J_USERNAME="x", NEO4J_PASSWORD="x")
    for file in (*shelf.root.rglob("*"), *scratch_home.rglob("*")):
        assert file.is_dir() or password.encode() not in file.read_bytes()


def test_compose_stays_on_loopback_and_has_no_password_of_its_own():
    text = (Path(__file__).parents[2] / "docker-compose.yml").read_text()
    service = yaml.safe_load(text)["services"]["neo4j"]
    assert {port.split(":")[0] for port in service["ports"]} == {"127.0.0.1"}
    assert service["environment"]["NEO4J_AUTH"].startswith("neo4j/${NEO4J_PASSWORD:?")
