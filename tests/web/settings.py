"""The real settings, on a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("KINSCRIBE_")]:
    if not name.startswith("KINSCRIBE_TEST_"):
        del os.environ[name]  # never touch a real installation
os.environ["KINSCRIBE_DATA"] = tempfile.mkdtemp(prefix="kinscribe-tests-")
atexit.register(shutil.rmtree, os.environ["KINSCRIBE_DATA"], ignore_errors=True)
if url := os.environ.get("KINSCRIBE_TEST_DATABASE_URL"):
    os.environ["KINSCRIBE_DATABASE_URL"] = url

from archive.settings import *  # noqa: E402, F403
from archive.settings import DATA, DATABASES  # noqa: E402

if not url:
    DATABASES["default"]["TEST"] = {"NAME": DATA / "test.sqlite3"}  # a file, so that threads race
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
