"""Fetching an address that a user gave, without letting it reach the server's own network."""

import http.client
import ipaddress
import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import IO
from urllib.parse import SplitResult, quote, urljoin, urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from recognition.errors import InputError

PORTS = {"http": 80, "https": 443}
REDIRECTS = (301, 302, 303, 307, 308)
BUSY = (429, 502, 503, 504)
MAX_REDIRECTS = 5
SILENCE_SECONDS = 30
WHOLE_SECONDS = 300
HEADERS = {"User-Agent": "Kinscribe", "Accept": "*/*"}
_NAT64 = ipaddress.IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = ipaddress.IPv6Network("2000::/3")


class Unanswered(InputError):
    """It may go better later."""


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv4Address):
        return ip.is_global and not ip.is_multicast
    if ip in _NAT64:
        return is_public(str(ipaddress.IPv4Address(ip.packed[-4:])))
    return ip in _GLOBAL_UNICAST and ip.is_global and not (ip.sixtofour or ip.teredo)


def parsed(url: str) -> SplitResult:
    with suppress(ValueError):
        parts = urlsplit(url.strip())
        if parts.scheme in PORTS and parts.hostname and parts.port != 0 and not parts.username:
            return parts
    raise InputError(_("it is not a plain http or https address"))


def fetch(url: str, into: IO[bytes], most_bytes: int) -> None:
    for _hop in range(MAX_REDIRECTS + 1):
        with _response(parsed(url)) as response:
            if response.status == http.client.OK:
                return _copy(response, into, most_bytes)
            if response.status not in REDIRECTS:
                kind = Unanswered if response.status in BUSY else InputError
                raise kind(_("the server answered with error %d") % response.status)
            url = urljoin(url, response.getheader("Location", ""))
    raise InputError(_("it is redirected more than %d times") % MAX_REDIRECTS)


@contextmanager
def _response(url: SplitResult) -> Iterator[http.client.HTTPResponse]:
    host, port = str(url.hostname), url.port or PORTS[url.scheme]
    target = quote(url.path or "/", "%/:@!$&'()*+,;=^")
    target += url.query and "?" + quote(url.query, "%/:@!$&'()*+,;=?")
    try:
        with closing(_connect(host, port)) as link, _cut_off_in_time(link):
            connection = http.client.HTTPConnection(host, port)
            connection.default_port = PORTS[url.scheme]
            connection.sock = _secured(link, host) if url.scheme == "https" else link
            with closing(connection):
                connection.request("GET", target, headers=HEADERS)
                with connection.getresponse() as response:
                    yield response
    except InputError:
        raise
    except ssl.SSLCertVerificationError as error:
        raise InputError(_("the certificate of %s is not trusted") % host) from error
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise Unanswered(_("%s could not be reached, or broke off") % host) from error


def _connect(host: str, port: int) -> socket.socket:
    """To the very address that was judged: a second look-up could give another."""
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    addresses = [str(address[0]) for *_kind, address in found]
    named = {host, f"{host}:{port}"} & set(settings.IIIF_HOSTS)
    if not (named or all(map(is_public, addresses))):
        raise InputError(_("%s is not on the public internet, so it is off limits") % host)
    for address in addresses[:-1]:
        with suppress(OSError):
            return socket.create_connection((address, port), SILENCE_SECONDS)
    return socket.create_connection((addresses[-1], port), SILENCE_SECONDS)


def _secured(link: socket.socket, host: str) -> socket.socket:
    return ssl.create_default_context().wrap_socket(link, server_hostname=host)


@contextmanager
def _cut_off_in_time(link: socket.socket) -> Iterator[None]:
    """A server that drips a byte at a time never trips the socket's own timeout."""
    late = threading.Event()

    def cut() -> None:
        late.set()
        with suppress(OSError):
            handle.shutdown(socket.SHUT_RDWR)

    with closing(link.dup()) as handle:
        timer = threading.Timer(WHOLE_SECONDS, cut)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            if late.is_set():
                raise InputError(_("it took longer than the limit of %g seconds") % WHOLE_SECONDS)


def _copy(response: http.client.HTTPResponse, into: IO[bytes], most_bytes: int) -> None:
    into.seek(0)
    into.truncate()
    while (response.length or 0) + into.tell() <= most_bytes:
        if chunk := response.read(1 << 16):
            into.write(chunk)
        elif response.length:
            raise http.client.IncompleteRead(b"")
        else:
            into.seek(0)
            return
    raise InputError(_("it is over the limit of %g MB") % (most_bytes / 1024**2))
