"""The servers that `.ci/with-services` starts."""

import os

import pytest

from benchmarks.rig.services import new_installation

PREFIX = "KINSCRIBE_TEST_"


@pytest.fixture
def own_services():
    """The variables for an empty installation on PostgreSQL, Redis and S3."""
    if f"{PREFIX}S3_ENDPOINT" not in os.environ:
        pytest.skip("needs the servers that .ci/with-services starts")
    given = {k.removeprefix(PREFIX): v for k, v in os.environ.items() if k.startswith(PREFIX)}
    return new_installation(given)
