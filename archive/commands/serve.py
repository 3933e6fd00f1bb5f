"""`kinscribe serve`."""

import os
import socket
from contextlib import AbstractContextManager
from pathlib import Path
from urllib.parse import urlsplit

import click

from archive import DEFAULT_DATA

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
@click.option(
    "--data",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default=DEFAULT_DATA,
    envvar="KINSCRIBE_DATA",
    show_default=True,
    help="The folder for the database and the scans.",
)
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
    with _lock(data), _listen(host, port) as listener:
        # The settings are read from the environment, here and in the worker.
        os.environ["DJANGO_SETTINGS_MODULE"] = "archive.settings"
        os.environ["KINSCRIBE_DATA"] = str(data)
        os.environ["KINSCRIBE_PUBLIC_URL"] = public_url or _own_url(host, listener)
        if host in EVERY_INTERFACE and not public_url:
            os.environ.setdefault("KINSCRIBE_ALLOWED_HOSTS", "*")

        import django

        django.setup()

        from archive.serving import server

        server.serve(listener, workers, web_processes, click.echo)


def _lock(data: Path) -> AbstractContextManager[object]:
    from filelock import FileLock, Timeout

    from archive.data_folder import secret_key

    try:
        secret_key(data)
        return FileLock(data / "serve.lock").acquire(timeout=0)
    except Timeout as error:
        raise click.ClickException(f"Kinscribe is already running on {data}") from error
    except OSError as error:
        raise click.ClickException(f"Cannot keep data in {data}: {error.strerror}") from error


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
