"""Which addresses to listen on."""

import errno
import socket
from contextlib import ExitStack
from ipaddress import IPv4Address

from kb.errors import KbError, UsageError

LOOPBACK = "127.0.0.1"
PORTS = range(8642, 8662)  # the same one each time, so that bookmarks work


def lan_addresses(chosen: str = "") -> list[str]:
    """This computer's addresses on private networks, those of home routers first."""
    if chosen:
        try:
            address = IPv4Address(chosen)
        except ValueError:
            raise UsageError(f'"{chosen}" is no address. Write it like 192.168.1.20.') from None
        if address.is_unspecified or chosen == LOOPBACK:
            raise UsageError(f"Another device cannot reach {chosen}. Give this computer's address.")
        return [chosen]
    import ifaddr

    found = {
        IPv4Address(own.ip)
        for adapter in ifaddr.get_adapters()
        if not adapter.name.startswith(("docker", "br-", "virbr", "veth"))  # no phone is on these
        for own in adapter.ips
        if own.is_IPv4
    }
    private = [ip for ip in found if ip.is_private and not (ip.is_loopback or ip.is_link_local)]
    return [str(ip) for ip in sorted(private, reverse=True)]


def listen(port: int | None, lan: list[str]) -> list[socket.socket]:
    """A socket on loopback, then one for each of `lan`, all on one port."""
    for candidate in PORTS if port is None else [port]:
        with ExitStack() as opened:
            sockets = []
            try:
                for address in (LOOPBACK, *lan):
                    sockets.append(opened.enter_context(socket.create_server((address, candidate))))
                    sockets[-1].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                    candidate = sockets[0].getsockname()[1]
            except OSError as error:
                if error.errno != errno.EADDRINUSE:
                    raise KbError(f"kb cannot listen there: {error.strerror}.") from None
            else:
                opened.pop_all()
                return sockets
    raise KbError(f"Port {candidate} is in use. Choose another with --port.")
