"""Outgoing mail, which only resets passwords. With no host there is none."""

import os
from urllib.parse import urlsplit

from archive.settings.place import PUBLIC_URL

EMAIL_HOST = os.environ.get("KINSCRIBE_MAIL_HOST", "")
EMAIL_PORT = int(os.environ.get("KINSCRIBE_MAIL_PORT") or 587)
EMAIL_HOST_USER = os.environ.get("KINSCRIBE_MAIL_USER", "")
EMAIL_HOST_PASSWORD = os.environ.get("KINSCRIBE_MAIL_PASSWORD", "")
EMAIL_USE_SSL = EMAIL_PORT == 465
EMAIL_USE_TLS = not EMAIL_USE_SSL and os.environ.get("KINSCRIBE_MAIL_TLS") != "off"
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = (
    os.environ.get("KINSCRIBE_MAIL_FROM") or f"kinscribe@{urlsplit(PUBLIC_URL).hostname}"
)
