"""Which addresses a stranger's URL may lead to."""

import errno
import ipaddress
import socket
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from yarl import URL

PRIVATE = "a private, loopback or link-local address"
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def is_public(address: str) -> bool:
    """False for anything that is not plainly an address on the open internet, such as `2130706433`."""
    try:
        ip = ipaddress.ip_address(address)
    except ValueError:
        return False
    if ip.version == 6:
        inner = ip.ipv4_mapped or ip.sixtofour or (ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None)
        if inner:
            return is_public(str(inner))
        if ip.is_site_local:
            return False
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


class Guard:
    """Makes every socket, so it judges the very address that is connected to, after any redirect or DNS answer.

    The hosts of `trusted` URLs, which the user typed, may be private.
    """

    def __init__(self, allow_private: bool, trusted: Iterable[URL] = ()) -> None:
        self._allow_private = allow_private
        self._trusted: set[tuple[Any, ...]] = set()
        for url in trusted:
            with suppress(OSError, UnicodeError):
                answers = socket.getaddrinfo(url.raw_host, url.port, type=socket.SOCK_STREAM)
                self._trusted.update(answer[4][:2] for answer in answers)

    def permits(self, address: str, port: int) -> bool:
        return self._allow_private or is_public(address) or (address, port) in self._trusted

    def __call__(self, address_info: tuple[Any, ...]) -> socket.socket:
        family, kind, protocol, _, address = address_info
        if not self.permits(*address[:2]):
            raise PermissionError(errno.EACCES, PRIVATE)
        return socket.socket(family, kind, protocol)
