"""A web process. Several can share one listening socket."""

import gc
import socket
import threading
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db import DatabaseError, connection
from django.urls import resolve
from waitress.server import create_server

from archive.wsgi import application

FORM_OVERHEAD_BYTES = 1024**2
THREADS = 8
YOUNG_OBJECTS = 20_000  # between collections: most of a request's are gone by then
CONNECTIONS = 500  # a browser keeps several open, and Windows can watch 512


def serve(listener: socket.socket) -> None:
    """Returns after a KeyboardInterrupt."""
    server = create_server(
        application,
        sockets=[listener],
        threads=THREADS,
        connection_limit=CONNECTIONS,
        asyncore_use_poll=True,
        ident="Kinscribe",
        max_request_body_size=settings.MAX_UPLOAD_BYTES + FORM_OVERHEAD_BYTES,
        url_scheme=urlsplit(settings.PUBLIC_URL).scheme,
        **_proxy(),
    )
    resolve("/")  # which imports the views
    threading.Thread(target=warm_up, daemon=True).start()
    server.run()


def _proxy() -> dict[str, Any]:
    """Then REMOTE_ADDR is the address that the proxy saw, whatever the visitor claims."""
    if not settings.TRUSTED_PROXY:
        return {}
    return {"trusted_proxy": settings.TRUSTED_PROXY, "trusted_proxy_headers": "x-forwarded-for"}


def warm_up() -> None:
    from archive.search.spellings import spellings  # Django is not set up when this module loads

    with suppress(DatabaseError):  # the first search will do it instead
        spellings.update()
    connection.close()
    gc.set_threshold(YOUNG_OBJECTS)
    gc.freeze()  # or each full collection would go through all that was loaded, in some request
