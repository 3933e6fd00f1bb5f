import pytest
from click.testing import CliRunner

from archive.commands import main


@pytest.fixture(scope="session")
def kinscribe():
    def run(*arguments):
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)

    return run
