"""Hosts, cookies and signing in."""

import os
from urllib.parse import urlsplit

from archive import data_folder
from archive.settings.place import DATA, PUBLIC_URL

DEBUG = False
SECRET_KEY = data_folder.secret_key(DATA)
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    urlsplit(PUBLIC_URL).hostname or "",
    *os.environ.get("KINSCRIBE_ALLOWED_HOSTS", "").split(),
]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
CSRF_COOKIE_NAME = "kinscribe_csrf"
SESSION_COOKIE_NAME = "kinscribe_session"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https:")

AUTH_USER_MODEL = "archive.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword")
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
