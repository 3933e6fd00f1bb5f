"""The real settings, on a data folder that is thrown away.

Under `.ci/with-services` the database is PostgreSQL and the broker Redis. Files go to its bucket as
well if KINSCRIBE_TEST_IN_BUCKET is set.
"""

import atexit
import os
import secrets
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("KINSCRIBE_")]:
    if not name.startswith("KINSCRIBE_TEST_"):
        del os.environ[name]  # never touch a real installation
os.environ["KINSCRIBE_DATA"] = tempfile.mkdtemp(prefix="kinscribe-tests-")
atexit.register(shutil.rmtree, os.environ["KINSCRIBE_DATA"], ignore_errors=True)

_own = secrets.token_hex(6)  # apart from the tests in other processes
os.environ["KINSCRIBE_BROKER_PREFIX"] = os.environ["KINSCRIBE_S3_PREFIX"] = _own
_wanted = ("DATABASE_URL", "BROKER_URL")
if os.environ.get("KINSCRIBE_TEST_IN_BUCKET"):
    _wanted += ("S3_",)
    os.environ["KINSCRIBE_SECRET_KEY"] = secrets.token_urlsafe(50)
for name, value in list(os.environ.items()):
    if name.startswith(tuple(f"KINSCRIBE_TEST_{start}" for start in _wanted)):
        os.environ[name.replace("_TEST", "")] = value

from archive.settings import *  # noqa: E402, F403
from archive.settings import DATA, DATABASES  # noqa: E402

if "KINSCRIBE_DATABASE_URL" not in os.environ:
    DATABASES["default"]["TEST"] = {"NAME": DATA / "test.sqlite3"}  # a file, so that threads race
DATABASES["default"]["CONN_MAX_AGE"] = 0  # a test's threads must not keep the database open
# Clearing a Redis cache would empty the whole server, under the other processes' feet.
CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
