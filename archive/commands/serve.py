"""`kinscribe serve`."""

import os
import socket
from pathlib import Path
from urllib.parse import urlsplit

import click

from archive.commands.installation import data_option, load_django, lock

EVERY_INTERFACE = ("0.0.0.0", "::")


def _origin(_context: click.Context, _option: click.Parameter, url: str | None) -> str | None:
    if url is None:
        return None
    try:
        parts = urlsplit(url.lower())
    except ValueError as error:
        raise click.BadParameter(str(error)) from error
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/"):
        raise click.BadParameter("give an address with no path, like https://index.example.org")
    return f"{parts.scheme}://{parts.netloc}"


@click.command()
@data_option
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. 0.0.0.0 lets in other computers.",
)
@click.option(
    "--public-url",
    callback=_origin,
    envvar="KINSCRIBE_PUBLIC_URL",
    help="The address at which people reach this server. Invitation links use it.",
)
@click.option(
    "--workers",
    type=click.IntRange(0, 256),
    default=1,
    show_default=True,
    help="How many pages to read at once. 0 leaves all background work to `kinscribe worker`.",
)
@click.option(
    "--web-processes",
    type=click.IntRange(1, 64),
    default=1,
    show_default=True,
    help="Each uses one core at most.",
)
def serve(
    data: Path, port: int, host: str, public_url: str | None, workers: int, web_processes: int
) -> None:
    """Run the web application and its workers."""
    with lock(data), _listen(host, port) as listener:
        os.environ["KINSCRIBE_PUBLIC_URL"] = public_url or _own_url(host, listener)
        if host in EVERY_INTERFACE and not public_url:
            os.environ.setdefault("KINSCRIBE_ALLOWED_HOSTS", "*")
        load_django(data)

        from archive.serving import server

        server.serve(listener, workers, web_processes, click.echo)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise click.ClickException(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port or --host."
        ) from error


def _own_url(host: str, listener: socket.socket) -> str:
    name = socket.gethostname() if host in EVERY_INTERFACE else host
    port = listener.getsockname()[1]
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name.lower()}:{port}"
